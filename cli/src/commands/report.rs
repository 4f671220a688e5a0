//! `planlab report`: merges run files and redraws their report.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use planlab_reports::Report;
use planlab_rounds::{Decision, Results, Run, Verdict};

use crate::status::{self, Status};
use crate::{console, flags};

const EXAMPLES: &str = "\
Examples:
  planlab report planlab-report/run.json
  planlab report shard-*/run.json --fail-above 3 --out merged
  planlab report planlab-report target/planlab/micro --out both
  planlab report target/planlab/micro --against saved.json --fail-above 1 --out gate";

/// Merge runs and redraw their report; takes no measurement
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Run files, or the folders that hold them
    #[arg(value_name = "RUN.json", required = true)]
    runs: Vec<PathBuf>,
    /// Where the report goes; an earlier one there moves into previous/
    #[arg(short, long, value_name = "DIR", default_value = flags::DEFAULT_OUT)]
    out: PathBuf,
    /// Compare each target's exact figures (instructions, allocations, heap, size) with its own
    /// in a saved run
    #[arg(long, value_name = "SAVED.json")]
    against: Option<PathBuf>,
    /// Exit with 0 only if every row is shown to be no more than this much worse: with 1 if one is
    /// surely worse, with 3 if one failed or is missing, and with 4 if one stays in doubt
    #[arg(long, value_name = "PERCENT", value_parser = flags::percent, allow_negative_numbers = true)]
    fail_above: Option<f64>,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let mut runs = Vec::new();
    for path in &args.runs {
        runs.extend(planlab_rounds::load(path)?);
    }
    if let Some(saved) = &args.against {
        runs = against(&runs, saved)?;
    }
    let report = Report::new(runs);
    let directory = planlab_rounds::write_report(&args.out, report.runs(), &report.files()?)?;
    console::note(format_args!("The report is in {}\n", directory.display()));
    console::print(&report.terminal(console::wants_colour()))?;
    Ok(status::announce(Decision::of_stored(
        &report,
        args.fail_above,
    )))
}

fn against(runs: &[Run], path: &Path) -> anyhow::Result<Vec<Run>> {
    let compared = planlab_rounds::against(runs, &planlab_rounds::load(path)?, |_, _| true);
    let results = Results::new(compared.clone());
    ensure!(
        results
            .comparisons()
            .any(|it| it.verdict != Verdict::Skipped),
        "{} has no exact figure in common with these runs: save the run.json of `cargo bench`",
        path.display()
    );
    Ok(compared)
}
