//! Builds the page's wasm, and lists it with the page's and the peers' sources for embedding.
//!
//! Each variant's binary, and the player's, becomes a folder `wasm/NAME/`. A variant's is also built
//! with the table app alone, as a peer's bundle is, into `wasm/table/NAME/`.

mod binaries;
mod compile;
mod link;
mod minify;

use std::env;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use planlab_runtime::Variant;
use walkdir::WalkDir;

const SOURCE_FOLDERS: [&str; 3] = ["page/css", "page/harness", "peers"];
const HOST: &str = "page/host";
const MANIFESTS: [&str; 5] = [
    binaries::LOCKFILE,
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

    rerun_if_changed(Path::new(HOST));
    let host = out.join("host");
    minify::folder(Path::new(HOST), &host)?;
    list_files(&mut list, HOST, &host)?;

    let target = compile::shared_folder(&out);
    fs::create_dir_all(&target)?;
    // Both feature sets write the same files, so another profile's build must wait for the links.
    let lock = fs::File::create(target.join("link.lock"))?;
    lock.lock()?;
    let manifest = binaries::write_package(&target.join("binaries"))?;
    let variants = Vec::from(Variant::ALL.map(Variant::name));
    let with_player = [&variants[..], &["player"]].concat();
    let keeps_names = env::var_os(KEEP_NAMES).is_some();
    for (prefix, features, names) in [
        ("wasm/table", "", variants),
        ("wasm", "all-apps", with_player),
    ] {
        let built = compile::compile(&manifest, &target, features, &names)?;
        for name in names {
            let wasm = built.join(format!("{name}.wasm"));
            watch_sources(&wasm, &target)?;
            let folder = format!("{prefix}/{name}");
            link::link(&wasm, &out.join(&folder), keeps_names)?;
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

/// Watches the sources that cargo lists beside its output, except those that the build writes.
fn watch_sources(wasm: &Path, target: &Path) -> Result<()> {
    let path = wasm.with_extension("d");
    let rule = fs::read_to_string(&path).with_context(|| format!("cannot read {path:?}"))?;
    let (_, sources) = rule.split_once(": ").context("a Make rule")?;
    for source in sources.trim_end().replace("\\ ", "\0").split(' ') {
        let source = PathBuf::from(source.replace('\0', " "));
        if !source.starts_with(target) {
            rerun_if_changed(&source);
        }
    }
    Ok(())
}
