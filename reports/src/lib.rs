//! Runs in, text out: the tables, plots and exports of a report. Nothing here measures or writes.
//!
//! ```text
//! let report = Report::new(planlab_rounds::load(path)?);
//! print!("{}", report.terminal(false));
//! planlab_rounds::write_report(out_dir, report.runs(), &report.files()?)?;
//! ```
//!
//! Imports run one way. `report` joins `document`, `plot` and `export`. Those read `group` and
//! `means`, and of them only `document` knows another, since its page embeds the plots.

mod document;
mod error;
mod export;
mod group;
mod means;
mod plot;
mod report;
mod text;

pub use error::Error;
pub use means::Mean;
pub use report::Report;
pub use text::{number, plain};
