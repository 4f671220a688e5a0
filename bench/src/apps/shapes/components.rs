//! Rows of two small components, one of which is yielded to the other.

use alloc::format;
use alloc::string::String;

use planlab_runtime::{Error, Renderer};

use super::{Shape, Sizes, counts_scattered, holding, list, rows_with, scattered_writes};
use crate::apps::App;

pub const SHAPE: Shape = Shape {
    name: "components",
    description: |size, steps| format!("{steps} writes among {size} small components"),
    sizes: Sizes::USUAL,
    steps: |_| 100,
    clicks: None,
    app,
    expected_html,
};

fn app(size: usize, _: &mut dyn Renderer) -> Result<App, Error> {
    let rows = rows_with("count", size, |_| 0.0.into());
    Ok(counts_scattered(holding(&rows), rows, size))
}

fn expected_html(size: usize, steps: usize) -> String {
    list(scattered_writes(size, steps), |row, count| {
        format!("<p class=\"card\"><b>{row}</b><span class=\"badge\">{count}</span></p>")
    })
}
