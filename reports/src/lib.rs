//! Run files, the round schedule, statistics, tables and plots.
//!
//! An [`Executor`] takes one sample. Everything else is the same for the browser, for native runs
//! and for the fakes in the tests:
//!
//! ```text
//! let rows = vec![Row::new("shape/counter", &[Metric::Time])];
//! let targets = vec![Target::new("base"), Target::new("plan")];
//! let run = Run::new(Environment::detect(), Settings::default(), targets, rows);
//! let mut recorder = Recorder::start(out_dir, run)?; // an earlier run moves into previous/
//! recorder.measure(&mut executor, &mut ())?;         // mirrored blocks until every row is closed
//! let report = recorder.finish()?;                   // summary.json, report.md, index.html, plots
//! print!("{}", report.terminal(false));
//! ```

mod comparison;
mod error;
mod executor;
mod export;
mod history;
mod output;
mod plot;
mod report;
mod run;
pub mod schedule;
mod stats;
mod text;

pub use comparison::{Comparison, Limit, Verdict};
pub use error::Error;
pub use executor::{Executor, Failure, Request, SampleError};
pub use output::{Recorder, write_report};
pub use report::{Mean, Report};
pub use run::{
    Environment, FORMAT, MOST_TARGETS, Measurement, Metric, Outcome, Part, PlanPicture, Row, Run,
    Sample, Settings, Shard, Target, Upstream, load,
};
pub use schedule::{Ending, Observer, Progress};
pub use text::{number, plain};
