//! What planlab runs in Chrome: its variants as wasm, the peers, and the harness that they share.
//!
//! The runner knows none of them. This crate gives it their pages as a target, and the catalogue's
//! rows as descriptions.

mod describe;
pub mod peers;
mod render;
pub mod site;
mod target;

pub use describe::{describe, rere_apps};
pub use render::render;
pub use target::{Spec, SpecError, default_workloads};
