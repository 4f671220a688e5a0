//! The boundary between the schedule and whatever takes a sample.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Measurement, Row, Run};

/// Takes one sample: a page load in the browser, a fresh engine natively.
///
/// The schedule owns order, retries and stopping. After an error the executor must be usable
/// again, so one that lost its browser starts another on the next call.
pub trait Executor {
    /// Measures every metric of `request.row` on one target, and checks the result.
    fn sample(&mut self, request: &Request<'_>) -> Result<Measurement, SampleError>;

    /// Measures two targets at the same time, for [`Method::Duet`].
    fn duet(&mut self, _requests: &[Request<'_>; 2]) -> DuetResult {
        let (needs, reason) = (Method::Solo, "a duet is not possible here".into());
        Err((0, SampleError::Unfit { needs, reason }))
    }

    /// Called before `earlier` is resumed. Names what has changed, if new samples would be of
    /// another build than its own.
    fn recall(&mut self, _earlier: &Run) -> Result<(), String> {
        Ok(())
    }
}

/// Both samples of a duet, or else the position of the request that failed, and why.
pub type DuetResult = Result<[Measurement; 2], (usize, SampleError)>;

/// The sample that the schedule wants next.
#[derive(Debug, Clone, Copy)]
pub struct Request<'a> {
    pub row: &'a Row,
    /// The row's position in [`Run::rows`].
    pub row_index: usize,
    /// The target's position in [`Run::targets`]. The baseline is 0.
    pub target: usize,
    /// The row's block, from 0. All samples of a block must do the same work, so any seed or
    /// repeat count may depend on this number but never on the target.
    pub block: u32,
    /// The same for all targets of a block.
    pub method: Method,
    /// The longest that this sample may take.
    pub timeout: Duration,
}

/// How a row's samples are taken. A row begins with its own [`Row::method`], and only moves down this list.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Two pages at once on one core, under the row's throttle, in their main threads' CPU time.
    Duet,
    /// One page at a time, under the row's throttle.
    #[default]
    Solo,
    /// One page at a time, at full speed.
    Unthrottled,
}

impl Method {
    pub(crate) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// The words that follow "was measured" in a report.
    pub fn label(self) -> &'static str {
        match self {
            Self::Duet => "in duets",
            Self::Solo => "one page at a time",
            Self::Unthrottled => "without a throttle",
        }
    }
}

/// Why a sample has no measurement.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum SampleError {
    /// The target does not have this row. The other targets go on.
    #[error("{0}")]
    Skipped(String),
    /// The browser or its driver failed, through no fault of the target. The sample is retaken.
    #[error("{}", .0.cause)]
    Transient(Failure),
    /// The target threw, hung or gave a wrong DOM. Trying again would hide that it sometimes does.
    #[error("{}", .0.cause)]
    Wrong(Failure),
    /// The requested method would misjudge this target. The row starts again with a later one.
    #[error("{reason}")]
    Unfit { needs: Method, reason: String },
    /// The user asked to stop. Nothing is recorded, and the run can be resumed.
    #[error("interrupted")]
    Interrupted,
}

/// What went wrong in a sample.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub cause: String,
    /// What the page logged, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub console: Vec<String>,
}

impl Failure {
    pub fn new(cause: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            console: Vec::new(),
        }
    }
}
