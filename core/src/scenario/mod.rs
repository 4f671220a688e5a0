//! Scenarios: a template, its state, steps that change it, and what Ember renders.
//!
//! The page links [`Script`], [`Player`] and [`Frame`] too. Reading a file and playing
//! it on the in-memory DOM are native only. `docs/scenarios.md` gives the format.

#[cfg(feature = "native")]
mod file;
mod frame;
#[cfg(feature = "native")]
mod play;
mod player;
mod script;
mod trace;
mod write;

#[cfg(feature = "native")]
pub use file::{Expectation, MAX_FILE_BYTES, MAX_NESTING, ReadError, Scenario};
pub use frame::{FormState, Frame};
#[cfg(feature = "native")]
pub use play::{PlayError, Playback, play};
pub use player::{Click, LoadedOp, Player, ScriptError};
pub use script::{Data, Op, Script};
