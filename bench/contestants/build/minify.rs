//! Minifies the variants' JavaScript, as Vite does the peers'.

use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow};
use walkdir::WalkDir;

/// Replaces the folder `to` with a minified copy of the modules in `from`.
pub fn folder(from: &Path, to: &Path) -> Result<()> {
    if to.exists() {
        fs::remove_dir_all(to)?;
    }
    for entry in WalkDir::new(from) {
        let path = entry?.into_path();
        let copy = to.join(path.strip_prefix(from)?);
        if path.is_dir() {
            fs::create_dir(copy)?;
        } else if path.extension().is_some_and(|end| end == "js") {
            write(&fs::read_to_string(&path)?, &copy)?;
        }
    }
    Ok(())
}

pub fn write(source: &str, to: &Path) -> Result<()> {
    let minified = minifier::js::minify(source).map_err(|error| anyhow!("{to:?}: {error}"))?;
    Ok(fs::write(to, minified.to_string())?)
}
