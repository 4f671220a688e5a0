//! The fake executor of planlab-rounds, with its results as reports.

#[path = "../../rounds/tests/rounds/fake.rs"]
#[allow(dead_code)]
mod planted;

use planlab_reports::Report;
use planlab_rounds::{Request, Run};

pub use planted::{Sampled, run, time};

pub fn measure(run: Run, sample: impl FnMut(&Request) -> Sampled) -> Report {
    Report::new(planted::measure(run, sample).runs().to_vec())
}
