//! The crate through its public interface, with planted timings and a planted clock.

mod fake;
mod files;
mod formats;
mod schedule;
mod simulation;
mod verdicts;
mod viewers;
