//! planlab's workloads, each defined once for Chrome, `--native` and `cargo bench`.
//!
//! - [`apps`]: the state and actions of the apps that our variants run. The page links these alone.
//! - [`catalogue`]: every row, with its writes or clicks and the result that it must give.

pub mod apps;
#[cfg(feature = "catalogue")]
pub mod catalogue;
pub mod random;
#[cfg(feature = "catalogue")]
pub mod templates;
