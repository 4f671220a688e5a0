//! The `planlab` binary, run as a user would run it.

mod compare;
mod recovery;
mod report;
mod support;
mod usage;
