//! Bundles and minifies the variants' JavaScript, as the peers' is.

use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow};
use walkdir::WalkDir;

pub const HOST: &str = "page/host";

/// The modules that every page needs. They join wasm-bindgen's glue in `engine.js`, so their
/// top-level names must differ.
const SHARED: [&str; 6] = [
    "load.js",
    "mount.js",
    "edits.js",
    "listeners.js",
    "ranges.js",
    "skeleton.js",
];

pub fn engine(glue: &str, to: &Path) -> Result<()> {
    let mut bundle = glue.to_owned();
    for name in SHARED {
        let source = fs::read_to_string(Path::new(HOST).join(name))?;
        // An import by name would clash with its definition. `import * as` works on oneself.
        let lines = source.split_inclusive('\n');
        bundle.extend(lines.filter(|line| !line.starts_with("import {")));
    }
    write_minified(&bundle, to)
}

/// Copies the other modules, with their imports pointed at `engine.js`.
pub fn apps(to: &Path) -> Result<()> {
    if to.exists() {
        fs::remove_dir_all(to)?;
    }
    for entry in WalkDir::new(HOST) {
        let path = entry?.into_path();
        let name = path.strip_prefix(HOST)?;
        let is_shared = SHARED.iter().any(|shared| name == *shared);
        if path.is_dir() {
            fs::create_dir(to.join(name))?;
        } else if path.extension().is_some_and(|end| end == "js") && !is_shared {
            let redirect =
                |source: String, name| source.replace(&format!("./{name}'"), "./engine.js'");
            let source = SHARED
                .into_iter()
                .fold(fs::read_to_string(&path)?, redirect);
            write_minified(&source, &to.join(name))?;
        }
    }
    Ok(())
}

fn write_minified(source: &str, to: &Path) -> Result<()> {
    let minified = minifier::js::minify(source).map_err(|error| anyhow!("{to:?}: {error}"))?;
    Ok(fs::write(to, minified.to_string())?)
}
