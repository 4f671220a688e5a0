//! Writes a package that has one binary for each of `Variant::ALL`.
//!
//! A variant needs a binary of its own, so that its size holds no other updater. Cargo takes its
//! binaries only from files, so these are written out, and one cargo then links them in parallel.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use planlab_runtime::Variant;

pub const LOCKFILE: &str = "../../Cargo.lock";

/// The stack is part of the linear memory, so the default of 1 MiB would count as the apps' memory.
const BUILD_SCRIPT: &str = r#"fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-arg-bins=-zstack-size={}", 128 << 10);
}
"#;

/// Returns the package's manifest.
pub fn write_package(folder: &Path) -> Result<PathBuf> {
    let page = path::absolute("page")?;
    let page = page.to_str().context("the checkout's path is not UTF-8")?;
    // A JSON string is also a TOML string.
    let page = serde_json::to_string(page)?;

    let mut manifest = include_str!("binaries.toml").replace("PAGE_FOLDER", &page);
    fs::create_dir_all(folder)?;
    for variant in Variant::ALL {
        manifest += &format!("\n[[bin]]\nname = \"{variant}\"\npath = \"{variant}.rs\"\n");
        let source =
            format!("#![no_std]\n#![no_main]\nplanlab_page::variant_binary!({variant:?});\n");
        write_if_changed(&folder.join(format!("{variant}.rs")), &source)?;
    }
    write_if_changed(&folder.join("build.rs"), BUILD_SCRIPT)?;
    // Cargo keeps the workspace's versions, and drops the packages that the page does not use.
    fs::write(folder.join("Cargo.lock"), fs::read(LOCKFILE)?)?;
    let path = folder.join("Cargo.toml");
    write_if_changed(&path, &manifest)?;
    Ok(path)
}

/// Cargo would compile a file again if only its time had changed.
fn write_if_changed(path: &Path, text: &str) -> Result<()> {
    if !fs::read_to_string(path).is_ok_and(|old| old == text) {
        fs::write(path, text)?;
    }
    Ok(())
}
