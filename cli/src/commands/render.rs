//! `planlab render`: plays scenarios and prints their frames.

use std::path::{Path, PathBuf};

use planlab_core::Variant;
use planlab_core::scenario::{self, Expectation, Scenario};
use serde_json::json;

use crate::flags::{self, Chrome};
use crate::status::{self, Status};
use crate::{console, input};

const EXAMPLES: &str = "\
Examples:
  planlab render scenario.json
  planlab render scenarios/*.json --updater base --browser";

/// Play scenarios, and print a line of JSON for each: its frames, or its error
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(value_name = "SCENARIO.json", required = true)]
    files: Vec<PathBuf>,
    /// The variant that renders
    #[arg(long, value_name = "NAME", default_value = "plan", value_parser = flags::variant())]
    updater: Variant,
    /// Render on Chrome's DOM, not on the in-memory one
    #[arg(long)]
    browser: bool,
    #[command(flatten)]
    chrome: Chrome,
}

/// A file's line of JSON.
type Line = anyhow::Result<String>;

pub fn run(args: &Args) -> anyhow::Result<Status> {
    if args.browser {
        print(in_browser(args)?)
    } else {
        print(args.files.iter().map(|path| natively(path, args.updater)))
    }
}

fn print(lines: impl IntoIterator<Item = Line>) -> anyhow::Result<Status> {
    let mut status = Status::Done;
    for line in lines {
        let line = line.unwrap_or_else(|error| {
            status = status::explain(&error);
            json!({ "error": console::describe(&error) }).to_string()
        });
        console::print(&(line + "\n"))?;
    }
    Ok(status)
}

fn read(path: &Path) -> anyhow::Result<Scenario> {
    input::scenario(path, &input::read(path)?)
}

fn natively(path: &Path, variant: Variant) -> Line {
    let scenario = read(path)?;
    let frames =
        scenario::play(&scenario, variant).map_err(|it| input::play_error(it, path, &scenario))?;
    Ok(serde_json::to_string(&Expectation::Frames(frames))?)
}

/// All that compile are played in one load.
fn in_browser(args: &Args) -> anyhow::Result<Vec<Line>> {
    let mut scenarios = Vec::new();
    let accept = |path: &PathBuf| {
        let scenario = read(path)?;
        scenario
            .compile(args.updater)
            .map_err(|error| input::play_error(error, path, &scenario))?;
        scenarios.push(scenario);
        Ok(())
    };
    let accepted: Vec<anyhow::Result<()>> = args.files.iter().map(accept).collect();
    let mut results =
        planlab_contestants::render(args.chrome.options()?, args.updater, &scenarios)?.into_iter();
    let line = |(path, accepted): (&PathBuf, anyhow::Result<()>)| {
        accepted?;
        let result = results
            .next()
            .unwrap_or_else(|| json!({ "error": "the page gave no result" }));
        match result["error"].as_str() {
            Some(error) => anyhow::bail!("{}: {error}", path.display()),
            None => Ok(result.to_string()),
        }
    };
    Ok(args.files.iter().zip(accepted).map(line).collect())
}
