//! Every comparison of one run or several.

use std::collections::BTreeSet;

use crate::assessment::Assessment;
use crate::{Comparison, History, Measurement, Method, Metric, Part, Row, Run, Verdict, stats};

/// One run or several, assessed. Each row keeps to its own samples: nothing is pooled.
pub struct Results {
    runs: Vec<Run>,
    /// For each run and each of its rows.
    results: Vec<Vec<(History, Vec<Comparison>)>>,
}

/// One row of one run, with its samples and what they say.
#[derive(Clone, Copy)]
pub struct RowResult<'a> {
    pub run: &'a Run,
    pub row: &'a Row,
    pub history: &'a History,
    pub comparisons: &'a [Comparison],
}

impl Results {
    /// A run that is given twice counts once.
    pub fn new(runs: Vec<Run>) -> Self {
        let mut distinct = Vec::new();
        for run in runs {
            if !distinct.contains(&run) {
                distinct.push(run);
            }
        }
        let assess = |run: &Run| {
            let result = |(row, history)| {
                let candidates = Assessment::of_row(run, row, &history).into_iter();
                (history, candidates.flat_map(|it| it.comparisons).collect())
            };
            History::of_rows(run)
                .into_iter()
                .enumerate()
                .map(result)
                .collect()
        };
        Self {
            results: distinct.iter().map(assess).collect(),
            runs: distinct,
        }
    }

    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub fn comparisons(&self) -> impl Iterator<Item = &Comparison> {
        self.results
            .iter()
            .flatten()
            .flat_map(|(_, comparisons)| comparisons)
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.comparisons()
            .filter(|comparison| comparison.verdict == verdict)
            .count()
    }

    /// The numbers of the shards that these runs have of the comparison that `run` is a shard of.
    pub fn shards_beside(&self, run: &Run) -> BTreeSet<usize> {
        let shards = self.runs.iter().filter(|other| run.is_shard_with(other));
        shards
            .filter_map(|it| Some(it.settings.shard?.index))
            .collect()
    }

    /// Whether `run` is a shard, and some other shard of its comparison is not among these runs.
    pub fn lacks_a_shard_of(&self, run: &Run) -> bool {
        let shard = run.settings.shard;
        shard.is_some_and(|shard| self.shards_beside(run).len() < shard.count)
    }

    /// Each run, with its rows.
    pub fn by_run(&self) -> impl Iterator<Item = (&Run, impl Iterator<Item = RowResult<'_>>)> {
        self.runs.iter().zip(&self.results).map(|(run, results)| {
            let rows = run.rows.iter().zip(results);
            let rows = rows.map(move |(row, (history, comparisons))| RowResult {
                run,
                row,
                history,
                comparisons,
            });
            (run, rows)
        })
    }
}

impl<'a> RowResult<'a> {
    pub fn measurements(&self, target: usize) -> impl Iterator<Item = &'a Measurement> + use<'a> {
        self.history.measurements(self.run, target)
    }

    /// The mean, since a part such as GC is zero in most loads.
    pub fn part(&self, target: usize, part: Part) -> Option<f64> {
        stats::mean(
            self.measurements(target)
                .filter_map(|load| load.parts.get(&part).copied()),
        )
    }

    /// The parts that any target reported.
    pub fn parts(&self) -> BTreeSet<Part> {
        self.all_measurements()
            .flat_map(|load| load.parts.keys().copied())
            .collect()
    }

    /// The CPU slowdown that the compared samples were taken under, where 1 is none.
    pub fn throttle(&self) -> f64 {
        match self.history.method {
            Method::Unthrottled => 1.0,
            _ => self.row.throttle,
        }
    }

    /// Whether its timings are the main thread's CPU time in duets, and not the wall clock's.
    pub fn is_in_duets(&self) -> bool {
        self.history.method == Method::Duet
    }

    /// The metric's unit, which for a timing also tells the clock.
    pub fn unit(&self, metric: Metric) -> &'static str {
        match metric {
            Metric::Time | Metric::Script if self.is_in_duets() => "CPU ms",
            _ => metric.unit(),
        }
    }

    pub fn slowdown(&self) -> Option<f64> {
        stats::median(self.all_measurements().filter_map(|load| load.slowdown))
    }

    fn all_measurements(&self) -> impl Iterator<Item = &'a Measurement> {
        (0..self.run.targets.len()).flat_map(|target| self.measurements(target))
    }
}
