//! The `planlab` command: parses its arguments, runs one command, and sets the exit status.

mod commands;
mod console;
mod flags;
mod input;
mod lab;
mod progress;
mod rows;
mod stand_in;
mod status;

use std::process::ExitCode;
use std::thread;

use clap::{Parser, Subcommand};

use commands::{calibrate, compare, completions, explain, list, render, report};
use status::Status;

/// The engine's limits on nesting assume this much. Only the pages that are touched cost memory.
const STACK_BYTES: usize = 512 << 20;

const EXAMPLES: &str = "\
Examples:
  planlab compare base plan                      the quick set in Chrome, at throttle 8
  planlab compare before/dist after/dist         two builds that set the marks :start and :done
  planlab explain counter.hbs                    a template's instructions and update plan
  planlab report shard-*/run.json                one report from several runs

Exit status: 0 done, 1 a row is surely worse than --fail-above, 2 bad usage or input, or no row
could be measured, 3 a measurement failed, 4 a row was not shown to be within --fail-above,
130 interrupted.";

/// Is my change faster, and at what cost in memory?
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Compare(compare::Args),
    Calibrate(calibrate::Args),
    Report(report::Args),
    Explain(explain::Args),
    Render(render::Args),
    List(list::Args),
    Completions(completions::Args),
}

fn run(command: Command) -> anyhow::Result<Status> {
    match command {
        Command::Compare(args) => compare::run(args),
        Command::Calibrate(args) => calibrate::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Render(args) => render::run(&args),
        Command::List(args) => list::run(&args),
        Command::Completions(args) => completions::run(&args),
    }
}

fn main() -> ExitCode {
    let Cli { command } = Cli::parse();
    let worker = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(|| run(command));
    let status = match worker.map(thread::JoinHandle::join) {
        Ok(Ok(Ok(status))) => status,
        Ok(Ok(Err(error))) => status::explain(&error),
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        Err(error) => status::explain(&error.into()),
    };
    ExitCode::from(status as u8)
}
