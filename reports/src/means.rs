//! Geometric means over the rows of a suite.

use planlab_rounds::stats::{Spread, geometric_mean};
use planlab_rounds::{Comparison, Metric, Verdict};
use serde::Serialize;

use crate::group::Group;

/// The chance that any mean of a run misses its truth. The rows have the rest of the 5%.
const MISSES: f64 = 0.01;

/// A candidate's cost over the baseline's, so less is better. A frame rate counts as time.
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
    let suites: Vec<_> = suites.collect();
    let alpha = MISSES / suites.len() as f64;
    let named_apart = |suite: &[&Comparison]| {
        let mut mean = mean(suite, &group.label, alpha)?;
        let is_namesake = |row: &&Comparison| key(row).0 == mean.suite && !is_of_scenario(row);
        if is_of_scenario(suite[0]) && rows.iter().any(is_namesake) {
            mean.suite += "render+update";
        }
        Some(mean)
    };
    suites.into_iter().filter_map(named_apart).collect()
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

fn mean(rows: &[&Comparison], group: &str, alpha: f64) -> Option<Mean> {
    let cost = |row: &Comparison, ratio: f64| {
        if row.metric.more_is_better() {
            ratio.recip()
        } else {
            ratio
        }
    };
    let ratio = geometric_mean(rows.iter().filter_map(|row| Some(cost(row, row.ratio?))))?;
    let spreads: Option<Vec<Spread>> = rows.iter().map(|row| row.spread).collect();
    let margin = spreads.and_then(|rows| Spread::margin_of_mean(&rows, alpha));
    let [low, high] = [-1.0, 1.0].map(|side| Some(ratio * (side * margin?).exp()));
    let (suite, metric, _) = key(rows[0]);
    Some(Mean {
        suite: suite.to_owned(),
        metric,
        baseline: rows[0].baseline.clone(),
        candidate: rows[0].candidate.clone(),
        rows: rows.len(),
        ratio,
        low,
        high,
        verdict: low
            .zip(high)
            .map_or(Verdict::Unresolved, |ends| Verdict::of(ends.into(), metric)),
        group: group.to_owned(),
        target: rows[0].target,
    })
}
