//! Takes samples in Chrome through chromedriver.
//!
//! A [`Target`] is something to measure, and gives a [`site::Site`] for each workload that it has.
//! A [`BrowserExecutor`] serves those sites, and takes the samples that a schedule asks for.
//!
//! ```no_run
//! use planlab_browser_runner::{BrowserExecutor, Options, TargetSpec, row};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let options = Options::default();
//! let mut targets = Vec::new();
//! for name in ["base", "plan"] {
//!     let spec: TargetSpec = name.parse()?;
//!     targets.push(spec.prepare(&options, |note| eprintln!("{note}"))?);
//! }
//! let workloads = planlab_bench::catalogue::quick_set();
//! let rows: Vec<_> = workloads.iter().map(|workload| row(workload, None)).collect();
//! let executor = BrowserExecutor::start(options, targets, workloads)?;
//! # Ok(())
//! # }
//! ```

mod browser;
mod chrome;
mod error;
mod executor;
mod options;
pub mod peers;
mod probes;
mod reference;
mod render;
#[cfg(test)]
mod report_page_tests;
mod scratch;
mod server;
pub mod site;
mod targets;

pub use error::{BrowserError, TargetError};
pub use executor::{BrowserExecutor, row};
pub use options::{Listen, Options};
pub use render::render;
pub use targets::{Target, TargetSpec};
pub use url::Url;
