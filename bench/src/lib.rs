//! planlab's workloads, each defined once for Chrome, `--native` and `cargo bench`.
//!
//! - [`apps`]: the state and actions of the apps that our variants run. The page links these alone.
//! - [`catalogue`]: every row, with its writes or clicks and the result that it must give.
//! - [`templates`]: the apps' templates, and their compilation.
//! - [`native`]: runs a row on the in-memory DOM, under a clock or another probe.

#![cfg_attr(not(feature = "catalogue"), no_std)]

extern crate alloc;

pub mod apps;
#[cfg(feature = "catalogue")]
pub mod catalogue;
#[cfg(feature = "native")]
pub mod native;
pub mod random;
#[cfg(feature = "catalogue")]
pub mod templates;
