//! Runs the engine with no browser: a DOM in memory, scenario files, and the spike's dumps.

pub mod explain;
pub mod memory_dom;
pub mod scenario;
