//! What may follow `cargo bench --`.

use std::path::PathBuf;

/// Measures every variant against base. Paths are relative to the workspace's root.
#[derive(clap::Parser)]
#[command(
    bin_name = "cargo bench --",
    after_help = "Exit status: 0 done, 1 a row is surely worse than --fail-above, \
                  2 bad usage or input, 3 a measurement failed, \
                  4 a row was not shown to be within --fail-above."
)]
pub struct Flags {
    /// A part of an id, a glob such as 'table/*', shape/NAME@SIZE, or a scenario file
    #[arg(value_name = "FILTER")]
    pub filters: Vec<String>,
    /// Print the rows and stop
    #[arg(long)]
    pub list: bool,
    /// Take no timings
    #[arg(long)]
    pub counts_only: bool,
    /// The most time for one row's mirrored blocks
    #[arg(long, value_name = "SECONDS", value_parser = not_negative)]
    pub budget: Option<f64>,
    /// Compare each variant's instructions and allocations with those of a saved run
    #[arg(long, value_name = "RUN.json")]
    pub against: Option<PathBuf>,
    /// Exit with 0 only if every row is shown to be no more than this much worse than the saved
    /// run, or else than base
    #[arg(long, value_name = "PERCENT", value_parser = not_negative)]
    pub fail_above: Option<f64>,
    /// Where the report goes [default: target/planlab/micro]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    pub bench: bool,
}

fn not_negative(text: &str) -> Result<f64, &'static str> {
    let number = text
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or("give a number that is 0 or more")
}
