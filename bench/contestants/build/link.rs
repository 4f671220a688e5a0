//! Turns one of the page's binaries into the files that are served.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

use crate::minify;

/// Writes `engine.js` and `engine_bg.wasm`.
pub fn link(wasm: &Path, folder: &Path, keeps_names: bool) -> Result<()> {
    let mut bound = Bindgen::new()
        .input_path(wasm)
        .out_name("engine")
        .bundler(true)?
        .remove_producers_section(true)
        .remove_name_section(!keeps_names)
        .generate_output()?;
    fs::create_dir_all(folder)?;
    let glue = bound.start().context("wasm-bindgen wrote no glue")?;
    minify::write(glue, &folder.join("engine.js"))?;
    let path = folder.join("engine_bg.wasm");
    bound.wasm_mut().emit_wasm_file(path)
}
