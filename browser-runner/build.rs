//! Builds the page's wasm, and lists it with the page's and the peers' sources for embedding.
//!
//! Each binary of `planlab-page` becomes `wasm/NAME/engine.js` and `wasm/NAME/engine_bg.wasm`.

use std::env;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
const SOURCE_FOLDERS: [&str; 4] = ["page/css", "page/harness", "page/host", "peers"];
const MANIFESTS: [&str; 5] = [
    "../Cargo.lock",
    "../Cargo.toml",
    "../bench/Cargo.toml",
    "../core/Cargo.toml",
    "page/Cargo.toml",
];
/// Set it to keep function names in the wasm, for Chrome's profiler. They count towards size.
const KEEP_NAMES: &str = "PLANLAB_WASM_NAMES";

fn main() -> Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").context("cargo sets OUT_DIR")?);
    let mut list = String::from("&[\n");
    for folder in SOURCE_FOLDERS {
        rerun_if_changed(Path::new(folder));
        list_files(&mut list, folder, &std::path::absolute(folder)?)?;
    }

    // OUT_DIR is TARGET/PROFILE/build/PACKAGE/out. All profiles share the nested build.
    let target = out.ancestors().nth(4).unwrap_or(&out).join("planlab-page");
    let built = compile(&target)?;
    for entry in WalkDir::new("page/src/bin").min_depth(1).max_depth(1) {
        let source = entry?.into_path();
        let name = source.file_stem().unwrap_or_default().to_string_lossy();
        let wasm = built.join(format!("{name}.wasm"));
        watch_sources(&wasm)?;
        let folder = out.join(&*name);
        bind(&wasm, &folder)?;
        list_files(&mut list, &format!("wasm/{name}"), &folder)?;
    }
    for manifest in MANIFESTS {
        rerun_if_changed(Path::new(manifest));
    }
    println!("cargo::rerun-if-env-changed={KEEP_NAMES}");
    Ok(fs::write(out.join("embedded.rs"), list + "]\n")?)
}

fn rerun_if_changed(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

/// Adds `(name, bytes)` to the list for each file below `folder`, with `prefix` before its name.
fn list_files(list: &mut String, prefix: &str, folder: &Path) -> Result<()> {
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|e| e.file_name() != "node_modules" && e.file_name() != "dist") {
        let path = entry?.into_path();
        if path.is_file() {
            let relative = path.strip_prefix(folder)?.to_string_lossy();
            let name = format!("{prefix}/{}", relative.replace('\\', "/"));
            writeln!(list, "({name:?}, include_bytes!({path:?})),")?;
        }
    }
    Ok(())
}

/// Runs the nested cargo. Returns the folder of its output.
fn compile(target: &Path) -> Result<PathBuf> {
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
        .args(["build", "--package", "planlab-page", "--bins"])
        .args(["--profile", "page", "--target", TARGET])
        .env("CARGO_TARGET_DIR", target)
        .env("CARGO_BUILD_BUILD_DIR", target)
        .env("CARGO_ENCODED_RUSTFLAGS", "")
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

/// Watches the files that cargo lists beside its output, which leaves out core's native half.
fn watch_sources(wasm: &Path) -> Result<()> {
    let path = wasm.with_extension("d");
    let rule = fs::read_to_string(&path).with_context(|| {
        format!("{path:?} is missing: page/Cargo.toml needs a [[bin]] of that name")
    })?;
    let (_, sources) = rule.split_once(": ").context("a Make rule")?;
    for source in sources.trim_end().replace("\\ ", "\0").split(' ') {
        rerun_if_changed(Path::new(&source.replace('\0', " ")));
    }
    Ok(())
}

fn bind(wasm: &Path, folder: &Path) -> Result<()> {
    Bindgen::new()
        .input_path(wasm)
        .out_name("engine")
        .web(true)?
        .typescript(false)
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .remove_name_section(env::var_os(KEEP_NAMES).is_none())
        .generate(folder)
}
