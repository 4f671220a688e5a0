//! `--fail-above`, and the comparison with a saved run.

use std::path::Path;

use anyhow::ensure;
use planlab_bench::native::cases::Case;
use planlab_reports::plain;
use planlab_rounds::{Comparison, Decision, Metric, Results, Row, Run, Status, Verdict};

/// Timings of two runs are not comparable. These are, on one toolchain.
const GATED: [Metric; 2] = [Metric::Instructions, Metric::Allocations];

/// The run that `--against` names.
pub struct Saved {
    runs: Vec<Run>,
    /// The workloads that the user's filters chose. With no filter, every saved row is expected.
    chosen: Option<Vec<String>>,
}

impl Saved {
    /// Fails unless the file has a figure to hold these cases to.
    pub fn load(path: &Path, cases: &[Case], is_filtered: bool) -> anyhow::Result<Self> {
        let ids: Vec<String> = cases.iter().map(|case| case.id.clone()).collect();
        let is_shared = |row: &Row| {
            row.metrics.iter().any(|metric| GATED.contains(metric)) && ids.contains(&row.workload)
        };
        let runs = planlab_rounds::load(path)?;
        ensure!(
            runs.iter().flat_map(|run| &run.rows).any(is_shared),
            "{} has no counts for these rows: give the run.json of a `cargo bench`",
            path.display()
        );
        Ok(Self {
            runs,
            chosen: is_filtered.then_some(ids),
        })
    }

    fn compared_with(&self, current: &Results) -> Results {
        let is_wanted = |workload: &str, metric| {
            let is_chosen = |ids: &Vec<String>| ids.iter().any(|id| id == workload);
            GATED.contains(&metric) && self.chosen.as_ref().is_none_or(is_chosen)
        };
        Results::new(planlab_rounds::against(
            current.runs(),
            &self.runs,
            is_wanted,
        ))
    }
}

/// Holds each variant to the saved run, and prints what has moved. With none, holds it to `base`.
pub fn decide(current: &Results, saved: Option<&Saved>, percent: Option<f64>) -> Decision {
    let Some(saved) = saved else {
        return Decision::of_run(current, percent);
    };
    let compared = saved.compared_with(current);
    print_changes(&compared);
    let measuring = Decision::of_run(current, None);
    match measuring.status {
        Status::Done => Decision::of_run(&compared, percent),
        _ => measuring,
    }
}

fn print_changes(compared: &Results) {
    let shared = || compared.comparisons().filter(|it| it.cause.is_none());
    let moved = || shared().filter(|it| it.verdict != Verdict::Same);
    println!(
        "\nOf {} counts that the saved run has too, {} moved.",
        shared().count(),
        moved().count()
    );
    moved().for_each(|it| println!("  {}", line(it)));
    for metric in GATED {
        if shared().all(|it| it.metric != metric) {
            let name = metric.name();
            println!("No {name} were compared: one of the two runs has none.");
        }
    }
}

fn line(it: &Comparison) -> String {
    let [before, after] = [it.baseline_value, it.candidate_value].map(Option::unwrap_or_default);
    let change = it
        .ratio
        .map(|ratio| format!(" ({:+.2}%)", (ratio - 1.0) * 100.0));
    let (row, metric) = (plain(&it.workload), it.metric.name());
    format!(
        "{row}, {metric}: {before} to {after}{}",
        change.unwrap_or_default()
    )
}
