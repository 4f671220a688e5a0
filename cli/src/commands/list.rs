//! `planlab list`: the built-in workloads.

use planlab_bench::catalogue::{self, Workload};
use serde_json::{Value, json};

use crate::console;
use crate::status::Status;

/// List the built-in workloads
#[derive(clap::Args)]
pub struct Args {
    /// Print a JSON array, with each workload's id, description, metrics and default throttle
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let workloads = catalogue::all();
    let text = if args.json {
        format!("{:#}\n", workloads.iter().map(entry).collect::<Value>())
    } else {
        let width = workloads
            .iter()
            .map(|workload| workload.id.len())
            .max()
            .unwrap_or(0);
        workloads
            .iter()
            .map(|it| format!("{:width$}  {}\n", it.id, it.description()))
            .collect()
    };
    console::print(&text)?;
    Ok(Status::Done)
}

fn entry(workload: &Workload) -> Value {
    let row = planlab_contestants::describe(workload).row(None);
    json!({
        "id": workload.id,
        "description": workload.description(),
        "metrics": row.metrics,
        "throttle": row.throttle,
    })
}
