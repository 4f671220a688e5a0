//! Scenarios: a template, its state, steps that change it, and what Ember renders.
//!
//! This reads a file and plays it on the in-memory DOM. `docs/scenarios.md` gives the format.

mod file;
mod frame;
mod play;

pub use file::{Expectation, MAX_FILE_BYTES, MAX_NESTING, ReadError, Scenario};
pub use frame::{FormState, Frame};
pub use planlab_runtime::scenario::*;
pub use play::{PlayError, Playback, play};
