//! The run file: the environment, the settings, and every raw sample in the order taken.
//!
//! A run only ever grows by a sample at its end. Verdicts, failures and what is left to measure
//! are all derived from the samples, so a file cut short by a crash is a valid, shorter run.
//! Later releases must open format 1: a new field needs a default, and none may change meaning.

mod environment;
mod file;
mod measurement;

use std::collections::BTreeMap;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

pub use environment::Environment;
pub(crate) use file::{Journal, to_json};
pub use file::{MOST_TARGETS, load};
pub use measurement::{Measurement, Metric, Part};

use crate::{Failure, Method};

/// The version of the run file that this release writes.
pub const FORMAT: u32 = 1;

/// One comparison on one machine.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub format: u32,
    /// Milliseconds since the Unix epoch.
    pub started: u64,
    pub environment: Environment,
    pub settings: Settings,
    /// The baseline, then the candidates.
    pub targets: Vec<Target>,
    pub rows: Vec<Row>,
    /// Last, so that the file on disk can be extended in place.
    pub samples: Vec<Sample>,
}

impl Run {
    /// A run with no samples yet, starting now.
    pub fn new(
        environment: Environment,
        settings: Settings,
        targets: Vec<Target>,
        rows: Vec<Row>,
    ) -> Self {
        let since_epoch = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default();
        let started = since_epoch.as_millis() as u64;
        Self {
            format: FORMAT,
            started,
            environment,
            settings,
            targets,
            rows,
            samples: Vec::new(),
        }
    }

    /// How many intervals share the run's 5% chance of a false verdict.
    pub fn sampled_comparisons(&self) -> usize {
        match self.settings.shard {
            Some(shard) => shard.comparisons,
            None => {
                let metrics = self.rows.iter().flat_map(|row| &row.metrics);
                let candidates = self.targets.len().saturating_sub(1);
                metrics.filter(|metric| !metric.is_exact()).count() * candidates
            }
        }
    }

    /// Keeps every `count`th row from the `index`th, counting from 1. Call it before measuring.
    pub fn keep_shard(&mut self, index: usize, count: usize) {
        let comparisons = self.sampled_comparisons();
        self.settings.shard = Some(Shard {
            index,
            count,
            comparisons,
        });
        let rows = std::mem::take(&mut self.rows).into_iter();
        self.rows = rows
            .skip(index.saturating_sub(1))
            .step_by(count.max(1))
            .collect();
    }

    /// A run whose baseline is `saved` and whose candidate is this run, over the exact figures
    /// that both have for the same workload and target. Timings of two runs are not comparable.
    pub fn against(&self, saved: &Run) -> Run {
        let targets = vec![Target::new("saved"), Target::new("current")];
        let mut run = Run {
            targets,
            rows: Vec::new(),
            samples: Vec::new(),
            ..self.clone()
        };
        let before = saved.exact_values();
        for (key, now) in self.exact_values() {
            let Some(&then) = before.get(&key) else {
                continue;
            };
            let (workload, target, metric) = key;
            let row = run.rows.len();
            run.rows
                .push(Row::new(format!("{workload} ({target})"), &[metric]));
            run.samples
                .extend([then, now].into_iter().enumerate().map(|(target, value)| {
                    let outcome = Outcome::Measured(Measurement::of(metric, value));
                    Sample {
                        row,
                        target,
                        block: 0,
                        seconds: 0.0,
                        outcome,
                    }
                }));
        }
        run
    }

    fn exact_values(&self) -> BTreeMap<(&str, &str, Metric), f64> {
        let mut values = BTreeMap::new();
        for sample in &self.samples {
            let Outcome::Measured(measurement) = &sample.outcome else {
                continue;
            };
            let (row, target) = (&self.rows[sample.row], &self.targets[sample.target]);
            for &metric in row.metrics.iter().filter(|metric| metric.is_exact()) {
                let key = (row.workload.as_str(), target.name.as_str(), metric);
                values.extend(measurement.value(metric).map(|value| (key, value)));
            }
        }
        values
    }
}

/// What the user asked for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The words of the command that repeats the run, such as `["cargo", "bench"]`.
    pub command: Vec<String>,
    /// Seconds that one row may take. Its first block always completes.
    pub budget: f64,
    /// Seconds that all rows together may take. What closed rows leave goes to the open ones.
    pub total_budget: Option<f64>,
    /// Seconds that one sample may take.
    pub timeout: f64,
    /// Decides the order of the targets in each block.
    pub seed: u64,
    pub shard: Option<Shard>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            command: Vec::new(),
            budget: 60.0,
            total_budget: None,
            timeout: 60.0,
            seed: fastrand::u32(..).into(),
            shard: None,
        }
    }
}

/// This run's share of a comparison that was split over machines.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
    /// Sampled comparisons in all shards together, which the correction covers.
    pub comparisons: usize,
}

/// One contender.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// As the user wrote it. Both sides of an A/A run have the same name.
    pub name: String,
    /// What the name resolved to: a package's version, a commit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
}

impl Target {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            version: None,
        }
    }
}

/// One workload, and what each of its samples measures.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The workload's id. Several rows may share it if their metrics differ.
    pub workload: String,
    /// Each gets a line in the summary for every candidate.
    pub metrics: Vec<Metric>,
    /// The CPU slowdown asked of the browser, where 1 is none.
    pub throttle: f64,
    /// The size parameter, for the plot of cost against size. Rows whose ids differ only in how
    /// they spell it (`@1000`, `-1000`, `-1k`) make one curve.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<PlanPicture>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upstream: Option<Upstream>,
}

impl Row {
    /// An unthrottled row.
    pub fn new(workload: impl Into<String>, metrics: &[Metric]) -> Self {
        let workload = workload.into();
        Self {
            workload,
            metrics: metrics.to_vec(),
            throttle: 1.0,
            size: None,
            plan: None,
            upstream: None,
        }
    }

    /// Whether one sample of each target says all there is to say.
    pub fn is_exact(&self) -> bool {
        self.metrics.iter().all(|metric| metric.is_exact())
    }
}

/// What a public suite calls a row, for the exports that its viewer opens.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Upstream {
    RereBenchmark {
        name: String,
        app: String,
        query: String,
    },
    JsFrameworkBenchmark {
        id: String,
    },
}

/// A template and its rendered instance, for the report to draw.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlanPicture {
    pub template: String,
    /// The one-line form, such as `[leaf call[block[leaf - - leaf]]]`.
    pub instance: String,
}

/// One attempt at a measurement.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// An index into [`Run::rows`].
    pub row: usize,
    /// An index into [`Run::targets`].
    pub target: usize,
    /// The row's block, from 0. A block that was cut short keeps its number and is not compared.
    pub block: u32,
    /// Wall time of the attempt, harness included, which is what budgets count.
    pub seconds: f64,
    pub outcome: Outcome,
}

/// How an attempt ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Measured(Measurement),
    /// The attempt failed and was made again.
    Retried(Failure),
    /// The target failed the row for good.
    Failed(Failure),
    /// The target does not have the row.
    Skipped(String),
    /// The row starts again with `method`, and its earlier samples are not compared.
    Restarted {
        method: Method,
        reason: String,
    },
}
