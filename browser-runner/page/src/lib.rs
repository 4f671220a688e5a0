//! The engine and the workloads' apps, as wasm.
