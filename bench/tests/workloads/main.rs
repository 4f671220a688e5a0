//! The catalogue's data, the apps under every variant, and the native executor.

mod apps;
mod catalogue;
mod executor;
mod gains;
