//! `planlab report`: merges run files and redraws their report.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use planlab_reports::Report;
use planlab_rounds::Run;

use crate::status::Status;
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
    /// Exit with 1 if a row is surely worse by more than this, and with 3 if one failed or is missing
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

    if args.fail_above.is_none() {
        return Ok(Status::Done);
    }
    let status = Status::of(&report, args.fail_above);
    if report.has_gaps() {
        console::note("error: a shard or a row is missing, so the gate cannot pass");
        return Ok(Status::MeasurementFailed);
    }
    Ok(status)
}

fn against(runs: &[Run], path: &Path) -> anyhow::Result<Vec<Run>> {
    let saved = planlab_rounds::load(path)?;
    let pairs = runs
        .iter()
        .flat_map(|run| saved.iter().map(|saved| run.against(saved)));
    let compared: Vec<Run> = pairs.filter(|run| !run.rows.is_empty()).collect();
    ensure!(
        !compared.is_empty(),
        "{} has no exact figure in common with these runs: save the run.json of `cargo bench`",
        path.display()
    );
    Ok(compared)
}
