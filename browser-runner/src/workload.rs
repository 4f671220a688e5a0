//! A workload as the runner receives it: which page to open, what to do there, and what must hold.

use planlab_rounds::{Check, Method, Metric, Row};

use crate::Options;

#[derive(Clone, Debug, PartialEq)]
pub struct Workload {
    /// The name of its row, such as `rere/one-1k`.
    pub id: String,
    pub app: App,
    pub probe: Probe,
    /// How many times slower the page runs, unless the user chooses another rate.
    pub throttle: f64,
}

/// Which of a target's pages runs a workload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum App {
    /// The page of a plain folder or of a URL.
    Own,
    /// An app of js-framework-benchmark.
    Table,
    /// The app in the folder of this name, in a framework of rere-benchmark.
    Rere(&'static str),
    /// A page that only a [`Target::supplied`](crate::Target::supplied) can have.
    Supplied,
}

/// What is measured, and how.
#[derive(Clone, Debug, PartialEq)]
pub enum Probe {
    /// The time between two marks of a page that runs itself.
    Marks(Playback),
    /// The mean of such a page's `fps` marks.
    FrameRate(Playback),
    /// One click, timed from a trace.
    Click { warm_up: Vec<Action>, timed: Action },
    /// The memory that the page holds after these clicks.
    Memory(Vec<Action>),
    /// The bytes that the page has loaded after this click.
    Size(Action),
    /// The time to the first paint. The click then shows that the page works.
    FirstPaint(Action),
}

/// How a page that runs itself is opened and checked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Playback {
    /// What follows the page's path, with its `?`.
    pub query: String,
    /// What must hold at the done mark.
    pub checks: Vec<Check>,
    /// How many workers the workload itself starts, in every target alike.
    pub workers: usize,
}

/// A click, and what must hold before going on.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub selector: String,
    pub checks: Vec<Check>,
}

impl Workload {
    /// How its samples are taken, until a page turns out not to suit that.
    pub fn first_method(&self, options: &Options) -> Method {
        match self.probe {
            Probe::Marks(_) | Probe::Click { .. } if options.allows_duets() => Method::Duet,
            _ => Method::Solo,
        }
    }

    /// The workload as a row of a run. `throttle` is the user's, if they gave one.
    pub fn row(&self, throttle: Option<f64>) -> Row {
        let throttle = throttle.unwrap_or(self.throttle);
        let (metrics, throttle): (&[Metric], _) = match self.probe {
            Probe::Marks(_) => (&[Metric::Time], throttle),
            Probe::FrameRate(_) => (&[Metric::Fps], throttle),
            Probe::Click { .. } => (&[Metric::Time, Metric::Script], throttle),
            Probe::FirstPaint(_) => (&[Metric::FirstPaint], throttle),
            Probe::Memory(_) => (&[Metric::Memory], 1.0),
            Probe::Size(_) => (&[Metric::Size], 1.0),
        };
        Row {
            throttle,
            ..Row::new(&self.id, metrics)
        }
    }
}

impl Action {
    pub fn new(selector: impl Into<String>, checks: impl IntoIterator<Item = Check>) -> Self {
        Self {
            selector: selector.into(),
            checks: checks.into_iter().collect(),
        }
    }
}
