//! The Rust half of `compare.mjs` and `bench.mjs` in `scripts/oracle`.
//!
//! Reads a JSON array of template sources from standard input, and prints one line for each: its
//! wire format, or its error as a JSON string. With `--time PASSES` it takes them all from source
//! to plan that many times, and prints the milliseconds of each pass.

use std::error::Error;
use std::hint::black_box;
use std::io::{BufWriter, Write, stdin, stdout};
use std::time::Instant;

use planlab_core::Variant;
use planlab_core::compiler::compile;
use planlab_core::syntax::precompile;
use planlab_core::wire::Template;

type Result = std::result::Result<(), Box<dyn Error>>;

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let sources = || serde_json::from_reader::<_, Vec<String>>(stdin().lock());
    let mut out = BufWriter::new(stdout().lock());
    match &arguments[..] {
        [] => print_wire(&sources()?, &mut out)?,
        [flag, passes] if flag == "--time" => time(&sources()?, passes.parse()?, &mut out)?,
        _ => return Err("usage: templates [--time PASSES] < sources.json".into()),
    }
    Ok(out.flush()?)
}

fn print_wire(sources: &[String], out: &mut impl Write) -> Result {
    for source in sources {
        let line = match precompile(source) {
            Ok(template) => {
                let json = template.to_json();
                assert_eq!(
                    Template::from_json(&json),
                    Ok(template),
                    "the reader changed {source:?}"
                );
                json
            }
            Err(error) => serde_json::to_string(&error.render("template", source))?,
        };
        writeln!(out, "{line}")?;
    }
    Ok(())
}

fn time(sources: &[String], passes: usize, out: &mut impl Write) -> Result {
    let no_components: &[(&str, Template)] = &[];
    for _ in 0..passes {
        let start = Instant::now();
        for source in sources {
            black_box(compile(
                &precompile(black_box(source))?,
                no_components,
                Variant::Plan,
            )?);
        }
        writeln!(out, "{}", start.elapsed().as_secs_f64() * 1000.0)?;
    }
    Ok(())
}
