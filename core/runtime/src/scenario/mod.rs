//! The part of a scenario that a page plays too: its state and steps, as tracked values and writes.

mod player;
mod script;
mod trace;
mod write;

pub use player::{Click, LoadedOp, Player, ScriptError};
pub use script::{Data, Op, Script};
