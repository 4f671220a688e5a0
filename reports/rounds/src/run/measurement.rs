//! What one sample measured: metrics, which get verdicts, and the figures that explain them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Beyond any real measurement, and small enough that no sum overflows.
const LARGEST: f64 = 1e18;

/// A quantity that gets a verdict. Each has one unit everywhere.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Metric {
    /// Milliseconds.
    Time,
    /// Milliseconds of script within `Time`.
    Script,
    /// Frames a second.
    Fps,
    /// Milliseconds.
    FirstPaint,
    /// MiB that the page holds, wasm's memory included.
    Memory,
    /// KiB, brotli-compressed. Exact.
    Size,
    /// A count. Exact.
    Instructions,
    /// A count. Exact.
    Allocations,
    /// Live bytes. Exact.
    Heap,
}

impl Metric {
    pub fn name(self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Script => "script",
            Self::Fps => "fps",
            Self::FirstPaint => "first-paint",
            Self::Memory => "memory",
            Self::Size => "size",
            Self::Instructions => "instructions",
            Self::Allocations => "allocations",
            Self::Heap => "heap",
        }
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::Time | Self::Script | Self::FirstPaint => "ms",
            Self::Fps => "FPS",
            Self::Memory => "MiB",
            Self::Size => "KiB",
            Self::Instructions | Self::Allocations => "count",
            Self::Heap => "bytes",
        }
    }

    /// Whether a second sample would give the same value.
    pub fn is_exact(self) -> bool {
        matches!(
            self,
            Self::Size | Self::Instructions | Self::Allocations | Self::Heap
        )
    }

    pub fn is_timing(self) -> bool {
        matches!(
            self,
            Self::Time | Self::Script | Self::Fps | Self::FirstPaint
        )
    }

    pub fn more_is_better(self) -> bool {
        self == Self::Fps
    }
}

/// A figure that is shown beside a metric and gets no verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    /// Milliseconds of style, layout and paint.
    Paint,
    /// Milliseconds of garbage collection.
    Gc,
    /// criterion's estimate of the same work, in milliseconds.
    Criterion,
    /// MiB.
    JsHeap,
    /// MiB.
    Dom,
    /// MiB of linear memory.
    WasmReserved,
    /// MiB of linear memory that is allocated.
    WasmLive,
    /// KiB.
    Raw,
    /// KiB.
    Gzip,
    /// KiB.
    Brotli,
}

impl Part {
    /// The name in tables and plots.
    pub fn label(self) -> &'static str {
        match self {
            Self::Paint => "paint",
            Self::Gc => "GC",
            Self::Criterion => "criterion",
            Self::JsHeap => "JS heap",
            Self::Dom => "DOM",
            Self::WasmReserved => "wasm reserved",
            Self::WasmLive => "wasm live",
            Self::Raw => "raw",
            Self::Gzip => "gzip",
            Self::Brotli => "brotli",
        }
    }

    /// The metric that this figure explains, and whose unit it has.
    pub fn metric(self) -> Metric {
        match self {
            Self::Paint | Self::Gc | Self::Criterion => Metric::Time,
            Self::JsHeap | Self::Dom | Self::WasmReserved | Self::WasmLive => Metric::Memory,
            Self::Raw | Self::Gzip | Self::Brotli => Metric::Size,
        }
    }
}

/// The result of one sample that passed its check. Every number is finite and not negative.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Measurement {
    /// One value per iteration, in order. The load is the statistical unit: its value is the mean.
    pub values: BTreeMap<Metric, Vec<f64>>,
    /// Means over the iterations.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub parts: BTreeMap<Part, f64>,
    /// The engine's work, such as slots visited. One sample of a target is enough to carry them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub counts: BTreeMap<String, u64>,
    /// The step of the clock behind the timings, in milliseconds. Where a value is a batch's time
    /// divided by its length, so is this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timer_step: Option<f64>,
    /// The most frames a second that the display can show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fps_cap: Option<f64>,
    /// How many times slower a fixed loop ran under the throttle. Some samples may lack it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slowdown: Option<f64>,
    /// Milliseconds that a fixed loop took beside the timings. Only stored run files have it, and
    /// nothing is adjusted by it, since a build can change it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<f64>,
    /// The file in which the sample's trace was kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<String>,
    /// The path and digest of each file that this sample was the first to load.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
}

impl Measurement {
    /// A measurement of one iteration of one metric.
    pub fn of(metric: Metric, value: f64) -> Self {
        Self::default().with(metric, value)
    }

    /// Adds an iteration of `metric`.
    #[must_use]
    pub fn with(mut self, metric: Metric, value: f64) -> Self {
        self.values.entry(metric).or_default().push(value);
        self
    }

    #[must_use]
    pub fn with_part(mut self, part: Part, value: f64) -> Self {
        self.parts.insert(part, value);
        self
    }

    /// The first number that no measurement can be: a negative one, an infinity or a NaN.
    pub(crate) fn impossible_number(&self) -> Option<f64> {
        let limits = [
            &self.timer_step,
            &self.fps_cap,
            &self.slowdown,
            &self.reference,
        ]
        .into_iter()
        .flatten();
        let numbers = self
            .values
            .values()
            .flatten()
            .chain(self.parts.values())
            .chain(limits);
        numbers
            .copied()
            .find(|number| !(0.0..=LARGEST).contains(number))
    }

    /// The mean over the iterations. A minimum or a median would hide a cost that hits few of them.
    pub fn value(&self, metric: Metric) -> Option<f64> {
        let values = self
            .values
            .get(&metric)
            .filter(|values| !values.is_empty())?;
        Some(values.iter().sum::<f64>() / values.len() as f64)
    }
}
