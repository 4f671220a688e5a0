//! planlab's workloads and native benchmarks.
