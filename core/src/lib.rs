//! A Glimmer-compatible rendering engine with interchangeable updaters.

pub mod dom;
#[cfg(feature = "native")]
pub mod memory_dom;
#[cfg(feature = "native")]
pub mod properties;
pub mod scenario;
#[cfg(feature = "native")]
pub mod syntax;
#[cfg(feature = "native")]
pub mod wire;
