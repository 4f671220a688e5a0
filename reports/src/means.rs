//! Geometric means over the rows of a suite.

use planlab_rounds::stats::geometric_mean;
use planlab_rounds::{Comparison, Metric, Verdict};
use serde::Serialize;

use crate::group::Group;

/// A candidate's cost over the baseline's, so less is better. A frame rate counts as time.
///
/// The intervals of a run hold together, so the means of their ends bound the mean.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Mean {
    /// Such as `table/`.
    pub suite: String,
    pub metric: Metric,
    pub baseline: String,
    pub candidate: String,
    pub rows: usize,
    pub ratio: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub verdict: Verdict,
    #[serde(skip)]
    pub(crate) group: String,
    #[serde(skip)]
    pub(crate) target: usize,
}

impl Mean {
    pub fn interval(&self) -> Option<[f64; 2]> {
        Some([self.low?, self.high?])
    }
}

/// The means of two rows or more, by suite, metric and candidate.
pub(crate) fn of_group(group: &Group) -> Vec<Mean> {
    let counts = |comparison: &&Comparison| {
        comparison.limit.is_none() && comparison.ratio.is_some_and(|ratio| ratio > 0.0)
    };
    let mut rows: Vec<_> = group.comparisons().filter(counts).collect();
    rows.sort_by_key(|row| (key(row), is_of_scenario(row)));
    let suites = rows
        .chunk_by(|a, b| key(a) == key(b) && is_of_scenario(a) == is_of_scenario(b))
        .filter(|rows| rows.len() > 1);
    let named_apart = |suite: &[&Comparison]| {
        let mut mean = mean(suite, &group.label)?;
        let is_namesake = |row: &&Comparison| key(row).0 == mean.suite && !is_of_scenario(row);
        if is_of_scenario(suite[0]) && rows.iter().any(is_namesake) {
            mean.suite += "render+update";
        }
        Some(mean)
    };
    suites.filter_map(named_apart).collect()
}

/// A scenario's rows are named after its file, which may be called `table.json`.
fn is_of_scenario(comparison: &Comparison) -> bool {
    matches!(
        comparison.workload.rsplit_once('/'),
        Some((_, "render" | "update"))
    )
}

fn key(comparison: &Comparison) -> (&str, Metric, usize) {
    let suite = comparison
        .workload
        .split_inclusive('/')
        .next()
        .unwrap_or_default();
    let metric = if comparison.metric == Metric::Fps {
        Metric::Time
    } else {
        comparison.metric
    };
    (suite, metric, comparison.target)
}

fn mean(rows: &[&Comparison], group: &str) -> Option<Mean> {
    let cost = |row: &Comparison, ratio: f64| {
        if row.metric.more_is_better() {
            ratio.recip()
        } else {
            ratio
        }
    };
    let ends: Option<Vec<[f64; 2]>> = rows
        .iter()
        .map(|row| Some(row.interval()?.map(|end| cost(row, end))))
        .collect();
    let end =
        |pick: fn(f64, f64) -> f64| geometric_mean(ends.as_ref()?.iter().map(|&[a, b]| pick(a, b)));
    let (low, high) = (end(f64::min), end(f64::max));
    let (suite, metric, _) = key(rows[0]);
    Some(Mean {
        suite: suite.to_owned(),
        metric,
        baseline: rows[0].baseline.clone(),
        candidate: rows[0].candidate.clone(),
        rows: rows.len(),
        ratio: geometric_mean(rows.iter().filter_map(|row| Some(cost(row, row.ratio?))))?,
        low,
        high,
        verdict: low
            .zip(high)
            .map_or(Verdict::Unresolved, |ends| Verdict::of(ends.into(), metric)),
        group: group.to_owned(),
        target: rows[0].target,
    })
}
