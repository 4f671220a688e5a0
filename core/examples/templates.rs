//! The Rust half of `scripts/oracle/compare.mjs`.
//!
//! Reads a JSON array of template sources from standard input, and prints one line for each: its
//! wire format, or its error as a JSON string.

use std::error::Error;
use std::io::{BufWriter, Write, stdin, stdout};

use planlab_core::syntax::precompile;
use planlab_core::wire::Template;

fn main() -> Result<(), Box<dyn Error>> {
    let sources: Vec<String> = serde_json::from_reader(stdin().lock())?;
    let mut out = BufWriter::new(stdout().lock());
    for source in &sources {
        match precompile(source) {
            Ok(template) => {
                let json = template.to_json();
                assert_eq!(
                    Template::from_json(&json).as_ref(),
                    Ok(&template),
                    "the reader changed {source:?}"
                );
                writeln!(out, "{json}")?;
            }
            Err(error) => writeln!(
                out,
                "{}",
                serde_json::to_string(&error.render("template", source))?
            )?,
        }
    }
    Ok(out.flush()?)
}
