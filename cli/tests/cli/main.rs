//! The `planlab` binary, run as a user would run it.

mod compare;
mod explain;
mod gate;
mod recovery;
mod render;
mod report;
mod secrets;
mod support;
mod usage;
