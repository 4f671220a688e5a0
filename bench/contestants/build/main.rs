//! Builds the page's wasm, and lists it with the page's and the peers' sources for embedding.
//!
//! Each binary of `planlab-page` becomes a folder `wasm/NAME/`. A variant's is also built with the
//! table app alone, as a peer's bundle is, into `wasm/table/NAME/`.

mod bundle;
mod compile;
mod link;
mod locals;
mod precompile;
mod short_copies;

use std::env;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

const SOURCE_FOLDERS: [&str; 3] = ["page/css", "page/harness", "peers"];
const MANIFESTS: [&str; 5] = [
    "../../Cargo.lock",
    "../../Cargo.toml",
    "../Cargo.toml",
    "../../core/runtime/Cargo.toml",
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

    rerun_if_changed(Path::new(bundle::HOST));
    let host = out.join("host");
    bundle::apps(&host)?;
    list_files(&mut list, bundle::HOST, &host)?;

    let target = compile::shared_folder(&out);
    // Both feature sets write the same files, so another profile's build must wait until they are linked.
    fs::create_dir_all(&target)?;
    let lock = fs::File::create(target.join("link.lock"))?;
    lock.lock()?;
    for (prefix, features) in [("wasm/table", ""), ("wasm", "all-apps")] {
        let built = compile::compile(&target, features)?;
        for entry in WalkDir::new("page/src/bin").min_depth(1).max_depth(1) {
            let source = entry?.into_path();
            let name = source.file_stem().unwrap_or_default().to_string_lossy();
            let is_player = name == "player";
            if is_player && features.is_empty() {
                continue;
            }
            let wasm = built.join(format!("{name}.wasm"));
            watch_sources(&wasm)?;
            let options = link::Options {
                keeps_names: env::var_os(KEEP_NAMES).is_some(),
                // It holds four engines, and a page runs one.
                precompiles: !is_player,
            };
            let folder = format!("{prefix}/{name}");
            link::link(&wasm, &out.join(&folder), options)?;
            list_files(&mut list, &folder, &out.join(&folder))?;
        }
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
