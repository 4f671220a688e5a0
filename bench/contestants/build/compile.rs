//! Compiles the page's crate to wasm, with a nested cargo.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

const TARGET: &str = "wasm32-unknown-unknown";
/// Optimising for size leaves even `RefCell::borrow` a call, and V8's first tier inlines nothing.
const INLINING: &str = "-Cllvm-args=-inline-threshold=30";

/// The folder of the nested build, which debug, release and clippy builds share.
///
/// Cargo puts `OUT_DIR` below `TARGET/PROFILE/build/`, at a depth that differs between its releases.
pub fn shared_folder(out_dir: &Path) -> PathBuf {
    let build = out_dir.ancestors().find(|folder| folder.ends_with("build"));
    let target = build.and_then(|build| build.parent()?.parent());
    target.unwrap_or(out_dir).join("planlab-page")
}

/// Runs the nested cargo. Returns the folder of its output.
pub fn compile(
    manifest: &Path,
    target: &Path,
    features: &str,
    binaries: &[&str],
) -> Result<PathBuf> {
    let mut cargo = Command::new(env::var_os("CARGO").context("cargo sets CARGO")?);
    // What cargo tells this script about the native build would be wrong for the nested one.
    for (name, _) in env::vars_os() {
        let name = name.to_string_lossy();
        let native = ["CARGO_CFG_", "CARGO_FEATURE_", "RUSTFLAGS", "RUSTC_"];
        if native.iter().any(|prefix| name.starts_with(prefix)) {
            cargo.env_remove(&*name);
        }
    }
    let status = cargo
        .args([
            "build",
            "--profile",
            "page",
            "--target",
            TARGET,
            "--manifest-path",
        ])
        .arg(manifest)
        .args(["--package", "planlab-binaries", "--package", "planlab-page"])
        .args(["--features", features])
        .args(binaries.iter().flat_map(|name| ["--bin", name]))
        .env("CARGO_TARGET_DIR", target)
        .env("CARGO_BUILD_BUILD_DIR", target)
        .env("CARGO_ENCODED_RUSTFLAGS", INLINING)
        .env("RUSTC", wasm_rustc()?)
        .status()?;
    ensure!(status.success(), "the page did not compile to wasm");
    Ok(target.join(TARGET).join("page"))
}

/// The compiler in use if it has the wasm target, else the one that `scripts/setup` installs.
fn wasm_rustc() -> Result<PathBuf> {
    let cache = env::var_os("XDG_CACHE_HOME")
        .filter(|folder| !folder.is_empty())
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cache")));
    let installed = cache.map(|cache| cache.join("planlab/wasm-toolchain/bin/rustc"));
    let in_use = env::var_os("RUSTC").map(PathBuf::from);
    match in_use.into_iter().chain(installed).find(|c| has_target(c)) {
        Some(rustc) => Ok(rustc),
        None => bail!(
            "no Rust compiler here has the {TARGET} target, which the page needs: \
             run `rustup target add {TARGET}`, or planlab's `scripts/setup`"
        ),
    }
}

fn has_target(rustc: &Path) -> bool {
    Command::new(rustc)
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()
        .is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir())
}
