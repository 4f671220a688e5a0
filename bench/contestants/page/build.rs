//! Sizes each binary's stack, which is part of its linear memory.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        // The apps' templates are shallow, and the default of 1 MiB would count as their memory.
        println!("cargo::rustc-link-arg-bins=-zstack-size={}", 128 << 10);
        // The player runs any template, and its memory is never measured.
        println!("cargo::rustc-link-arg-bin=player=-zstack-size={}", 8 << 20);
    }
}
