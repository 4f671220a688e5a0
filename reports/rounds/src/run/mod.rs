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
pub(crate) use file::{Journal, replace, to_json};
pub use file::{MOST_TARGETS, load};
pub use measurement::{Measurement, Metric, Part};

use crate::{Failure, Method};

/// The version of the run file that this release writes.
pub const FORMAT: u32 = 1;

/// These hold 12 loads of a target, which meet a failure of one load in four 97% of the time.
const BLOCKS_TO_SEE_A_FLAKY_PAGE: usize = 6;

/// The rows of a suite are read side by side and averaged, for which a bare verdict is too coarse.
const PRECISION_OF_A_SUITE: f64 = 0.03;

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
        mut settings: Settings,
        targets: Vec<Target>,
        rows: Vec<Row>,
    ) -> Self {
        let since_epoch = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default();
        if environment.browser.is_some() {
            settings.blocks_to_pass = BLOCKS_TO_SEE_A_FLAKY_PAGE;
            settings.precision = (rows.len() > 1).then_some(PRECISION_OF_A_SUITE);
        }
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

    /// Whether this run and `other` are shards of one comparison.
    pub fn is_shard_with(&self, other: &Run) -> bool {
        let whole = |run: &Run| run.settings.shard.map(|it| (it.count, it.comparisons));
        whole(self).is_some() && whole(self) == whole(other) && self.targets == other.targets
    }
}

/// What the user asked for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The words of the command that repeats the run, such as `["cargo", "bench"]`.
    pub command: Vec<String>,
    /// Seconds that one row may take.
    pub budget: f64,
    /// Whether each row gets the two blocks of an interval, whatever the budgets. If not, it
    /// gets one.
    pub ensures_interval: bool,
    /// The gate, in percent. A row goes on until its interval is on one side of it.
    pub fail_above: Option<f64>,
    /// With fewer blocks than this, no row stops early as better or as within the gate.
    pub blocks_to_pass: usize,
    /// A row that has a verdict goes on until half its interval's width is this small, where 0.03
    /// is 3%, unless it is surely far from the baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub precision: Option<f64>,
    /// Seconds that all rows together may take. What closed rows leave goes to the open ones.
    pub total_budget: Option<f64>,
    /// Seconds that one sample may take.
    pub timeout: f64,
    /// Decides the order of the targets in each block.
    pub seed: u64,
    pub shard: Option<Shard>,
    /// The digest of each input whose name does not tell what is in it, such as a scenario.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub inputs: BTreeMap<String, String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            command: Vec::new(),
            budget: 60.0,
            ensures_interval: false,
            fail_above: None,
            blocks_to_pass: 0,
            precision: None,
            total_budget: None,
            timeout: 60.0,
            seed: fastrand::u32(..).into(),
            shard: None,
            inputs: BTreeMap::new(),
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
    /// How its samples are taken until it is restarted.
    #[serde(default, skip_serializing_if = "Method::is_default")]
    pub method: Method,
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
            method: Method::default(),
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
    /// The target that it ran beside, if it is one half of a duet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partner: Option<usize>,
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
