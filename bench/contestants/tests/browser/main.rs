//! The contestants and the catalogue's rows, in a real Chrome.

mod apps;
mod catalogue;
#[allow(dead_code, reason = "the runner's tests use the rest")]
#[path = "../../../../browser-runner/tests/browser/support.rs"]
mod support;
mod targets;
mod variants;
