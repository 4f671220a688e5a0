//! The engine and the workloads' apps, as wasm. `host/` holds the JavaScript that drives it.

#[cfg(target_family = "wasm")]
mod heap;
