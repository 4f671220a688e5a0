//! Scenarios: a template, its state, steps that change it, and what Ember renders.
//!
//! [`Script`] and [`Frame`] are plain data that the page links too. Reading a file is native only.

#[cfg(feature = "native")]
mod file;
mod frame;
mod script;

#[cfg(feature = "native")]
pub use file::{Expectation, MAX_FILE_BYTES, MAX_NESTING, ReadError, Scenario};
pub use frame::{FormState, Frame};
pub use script::{Data, Op, Script};
