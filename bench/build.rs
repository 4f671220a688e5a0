//! Finds the shapes and the templates, so that no list of them is kept by hand.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io, path};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    fs::write(out.join("shapes.rs"), shapes()?)?;
    // The page links no template, so a change to one must not compile it again.
    if env::var_os("CARGO_FEATURE_CATALOGUE").is_some() {
        fs::write(out.join("templates.rs"), templates()?)?;
    }
    Ok(())
}

/// A module for each file in `src/apps/shapes/`, and the list of their shapes.
fn shapes() -> Result<String> {
    let (mut modules, mut list) = (String::new(), Vec::new());
    for (name, path) in files(Path::new("src/apps/shapes"), "rs")? {
        writeln!(modules, "#[path = {path:?}] pub mod {name};")?;
        list.push(format!("{name}::SHAPE"));
    }
    let (count, list) = (list.len(), list.join(", "));
    Ok(format!(
        "{modules} impl Shape {{ pub const ALL: [Self; {count}] = [{list}]; }}"
    ))
}

/// The `Templates` of each `APP.hbs`, whose components are in the folder `APP/` beside it.
fn templates() -> Result<String> {
    let mut list = String::from("&[");
    for folder in ["templates", "templates/rere", "templates/shape"] {
        for (app, root) in files(Path::new(folder), "hbs")? {
            write!(
                list,
                "Templates {{ app: {app:?}, root: include_str!({root:?}), components: &["
            )?;
            let components = root.with_extension("");
            if components.is_dir() {
                for (name, path) in files(&components, "hbs")? {
                    write!(list, "({name:?}, include_str!({path:?})),")?;
                }
            }
            list += "] },\n";
        }
    }
    Ok(list + "]")
}

/// The stem and the path of each file that has this extension, in order. Editors' hidden files are
/// left out.
fn files(folder: &Path, extension: &str) -> io::Result<Vec<(String, PathBuf)>> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut files = Vec::new();
    for entry in fs::read_dir(path::absolute(folder)?)? {
        let path = entry?.path();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        if path.extension().is_some_and(|end| end == extension) && !stem.starts_with('.') {
            files.push((stem.into_owned(), path));
        }
    }
    files.sort();
    Ok(files)
}
