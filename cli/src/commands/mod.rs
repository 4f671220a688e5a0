//! One module a command, each with its `Args` and its `run`.

pub mod calibrate;
pub mod compare;
pub mod completions;
pub mod explain;
pub mod list;
pub mod render;
pub mod report;
