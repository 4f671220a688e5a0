//! `index.html`: one file with no script and nothing to fetch.

use minijinja::value::Serde;
use minijinja::{Environment, context};

use super::Document;
use crate::error::Error;
use crate::plot::Plots;

pub(crate) fn render(document: &Document, plots: &Plots) -> Result<String, Error> {
    let context = context! {
        document => Serde(document),
        plots => Serde(plots),
        style => include_str!("index.css"),
    };
    // The name's extension is what turns on escaping.
    Environment::new()
        .render_named_str("index.html", include_str!("index.html"), context)
        .map_err(|error| Error::Draw(error.to_string()))
}
