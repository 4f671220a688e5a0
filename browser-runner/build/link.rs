//! Turns one of the page's binaries into the files that are served.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use walrus::{Module, ModuleConfig};
use wasm_bindgen_cli_support::Bindgen;

use crate::{bundle, precompile};

/// The exports that only the rere apps call.
const RERE_EXPORTS: [&str; 8] = [
    "view_addChat",
    "view_showDbmon",
    "view_showFanOut",
    "view_showList",
    "view_showOneItem",
    "view_showRenderEffect",
    "view_updateDatabase",
    "view_write",
];

/// Writes `engine.js` and `engine_bg.wasm`, and for a variant `table/engine_bg.wasm`: the same
/// without the other apps, as a peer's bundle is.
pub fn link(wasm: &Path, folder: &Path, keep_names: bool) -> Result<()> {
    let mut bound = Bindgen::new()
        .input_path(wasm)
        .out_name("engine")
        .bundler(true)?
        .remove_producers_section(true)
        .remove_name_section(!keep_names)
        .generate_output()?;
    fs::create_dir_all(folder.join("table"))?;
    let glue = bound.start().context("wasm-bindgen wrote no glue")?;
    bundle::engine(glue, &folder.join("engine.js"))?;
    let (whole, bytes) = (folder.join("engine_bg.wasm"), bound.wasm_mut().emit_wasm());
    // It holds four engines, and a page runs one.
    if wasm.ends_with("player.wasm") {
        return Ok(fs::write(whole, bytes)?);
    }

    finish(parse(&bytes)?, &whole)?;
    let mut table = parse(&bytes)?;
    for name in RERE_EXPORTS {
        table.exports.remove(name)?;
    }
    finish(table, &folder.join("table/engine_bg.wasm"))
}

fn parse(bytes: &[u8]) -> Result<Module> {
    ModuleConfig::new()
        .generate_producers_section(false)
        .function_order(|module, functions| {
            // Functions of one type are often alike, and then compress better side by side.
            functions.sort_by_key(|it| (module.funcs.get(it.id()).ty(), it.size()));
        })
        .parse(bytes)
}

fn finish(mut module: Module, path: &Path) -> Result<()> {
    walrus::passes::gc::run(&mut module);
    precompile::add_export(&mut module);
    module.emit_wasm_file(path)
}
