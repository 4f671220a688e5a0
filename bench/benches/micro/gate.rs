//! `--fail-above`, and the comparison with a saved run.

use std::path::Path;

use anyhow::{Context, ensure};
use planlab_bench::native::cases::Case;
use planlab_reports::{Report, plain};
use planlab_rounds::{Comparison, Metric, Row, Run};

/// Timings of two runs are not comparable. These are, on one toolchain.
const GATED: [Metric; 2] = [Metric::Instructions, Metric::Allocations];

/// The saved run, if it has a figure to hold these cases to.
pub fn load(path: &Path, cases: &[Case]) -> anyhow::Result<Run> {
    let is_shared = |row: &Row| {
        row.metrics.iter().any(|metric| GATED.contains(metric))
            && cases.iter().any(|case| case.id == row.workload)
    };
    let saved = planlab_rounds::load(path)?
        .into_iter()
        .find(|run| run.rows.iter().any(is_shared));
    saved.with_context(|| {
        format!(
            "{} has no counts for these rows: give the run.json of a `cargo bench`",
            path.display()
        )
    })
}

/// Prints what has moved since the saved run, and tells whether that fails the gate.
pub fn against(saved: &Run, current: &Report, percent: Option<f64>) -> anyhow::Result<bool> {
    let report = Report::new(
        current
            .runs()
            .iter()
            .map(|run| run.against(saved))
            .collect(),
    );
    let gated = || report.comparisons().filter(|it| GATED.contains(&it.metric));
    ensure!(
        gated().count() > 0,
        "the saved run and this one have no count in common"
    );
    let moved: Vec<_> = gated()
        .filter(|it| it.baseline_value != it.candidate_value)
        .collect();
    println!(
        "\nOf {} counts that the saved run has too, {} moved.",
        gated().count(),
        moved.len()
    );
    moved.iter().for_each(|it| println!("  {}", line(it)));
    for metric in GATED
        .into_iter()
        .filter(|&metric| gated().all(|it| it.metric != metric))
    {
        println!(
            "No {} were compared: one of the two runs has none.",
            metric.name()
        );
    }
    Ok(fails(gated(), percent))
}

/// Whether a variant is too far behind `base`.
pub fn is_worse(report: &Report, percent: Option<f64>) -> bool {
    fails(report.comparisons(), percent)
}

fn fails<'a>(comparisons: impl Iterator<Item = &'a Comparison>, percent: Option<f64>) -> bool {
    let Some(percent) = percent else {
        return false;
    };
    let worse: Vec<_> = comparisons
        .filter(|it| it.is_surely_worse_than(percent))
        .collect();
    for it in &worse {
        eprintln!(
            "{} is more than {percent}% worse than {}: {}",
            it.candidate,
            it.baseline,
            line(it)
        );
    }
    !worse.is_empty()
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
