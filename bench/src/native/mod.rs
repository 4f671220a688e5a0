//! Workloads on the in-memory DOM, for `--native` and `cargo bench`.
//!
//! A [`Job`] says what to do and a [`Trial`] does it on one variant, with a fresh engine each time.
//! A [`Probe`] sees only the writes, the engine and its edit buffer. Setting up, applying the edits
//! and checking the DOM happen outside it, and no trial ends without that check.

pub mod cases;
mod executor;
#[cfg(feature = "probes")]
mod heap_probe;
mod job;
mod play;
mod probe;
mod rows;
mod stage;
mod table_model;
mod trial;

pub use executor::{COUNT_NAMES, NativeExecutor};
#[cfg(feature = "probes")]
pub use heap_probe::HeapProbe;
pub use job::{Job, Steady};
pub use probe::{Probe, Stopwatch};
pub use rows::row;
pub use trial::{Trial, TrialError};
