//! Rows, the round schedule, statistics, the gate, and the run file.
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
//! let results = Results::new(vec![recorder.run().clone()]);
//! let status = Decision::of_run(&results, Some(3.0)).status; // --fail-above 3
//! ```

mod against;
mod assessment;
mod budget;
mod check;
mod comparison;
mod error;
mod executor;
mod gate;
mod history;
mod output;
mod results;
mod run;
pub mod schedule;
pub mod stats;

pub use against::against;
pub use check::{Check, Expect};
pub use comparison::{Comparison, Limit, Standing, Verdict};
pub use error::Error;
pub use executor::{DuetResult, Executor, Failure, Method, Request, SampleError};
pub use gate::{Decision, Status};
pub use history::History;
pub use output::{Recorder, check_directory, digest, write_report};
pub use results::{Results, RowResult};
pub use run::{
    Environment, FORMAT, MOST_TARGETS, Measurement, Metric, Outcome, Part, PlanPicture, Row, Run,
    Sample, Settings, Shard, Target, Upstream, load,
};
pub use schedule::{Ending, Observer, Progress};
