//! The crate through its public interface, with planted timings and a planted clock.

mod directory;
mod duets;
mod fake;
mod files;
mod gate;
mod methods;
mod schedule;
mod simulation;
mod verdicts;
