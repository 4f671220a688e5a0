//! Takes samples of any page in Chrome, through chromedriver.
//!
//! A [`Target`] is something to measure, and a [`Workload`] describes what to measure in it. A
//! [`BrowserExecutor`] serves the targets' pages, and takes the samples that a schedule asks for.
//!
//! ```no_run
//! use planlab_browser_runner::{App, BrowserExecutor, Options, Playback, Probe, TargetSpec, Workload};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let options = Options::default();
//! let mut targets = Vec::new();
//! for name in ["old/dist", "new/dist"] {
//!     let spec: TargetSpec = name.parse()?;
//!     targets.push(spec.prepare(&options, |note| eprintln!("{note}"))?);
//! }
//! let page = Workload {
//!     id: "page".into(),
//!     app: App::Own,
//!     probe: Probe::Marks(Playback::default()),
//!     throttle: 8.0,
//! };
//! let row = page.row(None);
//! let executor = BrowserExecutor::start(options, targets, vec![page])?;
//! # Ok(())
//! # }
//! ```

mod browser;
mod chrome;
mod contents;
mod credentials;
mod duet;
mod error;
mod executor;
mod options;
mod player;
mod probes;
#[cfg(test)]
mod report_page_tests;
mod sampler;
mod scratch;
mod seat;
mod server;
mod site;
mod targets;
mod workload;

pub use credentials::without_credentials;
pub use error::{BrowserError, TargetError};
pub use executor::BrowserExecutor;
pub use options::{Listen, Options};
pub use planlab_rounds::{Check, Expect};
pub use player::Player;
pub use site::{Content, Mount, Site};
pub use targets::{Target, TargetSpec};
pub use url::Url;
pub use workload::{Action, App, Playback, Probe, Workload};
