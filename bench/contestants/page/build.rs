//! Sizes the player's stack.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        // The player runs any template, and its memory is never measured.
        println!("cargo::rustc-link-arg-bin=player=-zstack-size={}", 8 << 20);
    }
}
