//! Runs in, text out: the tables, plots and exports of a report. Nothing here measures or writes.
//!
//! ```text
//! let report = Report::new(planlab_rounds::load(path)?);
//! print!("{}", report.terminal(false));
//! planlab_rounds::write_report(out_dir, report.runs(), &report.files()?)?;
//! ```

mod error;
mod export;
mod plot;
mod report;
mod text;

use planlab_rounds::{
    Comparison, Limit, Measurement, Metric, Outcome, Part, PlanPicture, Run, Upstream, Verdict,
    stats,
};

pub use error::Error;
pub use report::{Mean, Report};
pub use text::{number, plain};
