//! Turns one of the page's binaries into the files that are served.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use walrus::{FunctionId, Module, ModuleConfig};
use wasm_bindgen_cli_support::Bindgen;

use crate::{bundle, locals, precompile, short_copies};

#[derive(Clone, Copy)]
pub struct Options {
    pub keeps_names: bool,
    pub precompiles: bool,
}

/// Writes `engine.js` and `engine_bg.wasm`.
pub fn link(wasm: &Path, folder: &Path, options: Options) -> Result<()> {
    let mut bound = Bindgen::new()
        .input_path(wasm)
        .out_name("engine")
        .bundler(true)?
        .remove_producers_section(true)
        .remove_name_section(!options.keeps_names)
        .generate_output()?;
    fs::create_dir_all(folder)?;
    let glue = bound.start().context("wasm-bindgen wrote no glue")?;
    bundle::engine(glue, &folder.join("engine.js"))?;

    let mut module = ModuleConfig::new()
        .generate_producers_section(false)
        .function_order(|module, functions| functions.sort_by_key(|it| place(module, it.id())))
        .parse(&bound.wasm_mut().emit_wasm())?;
    short_copies::redirect(&mut module)?;
    locals::renumber(&mut module);
    if options.precompiles {
        // In the order of their numbers, so that the calls differ little and compress well.
        let mut functions = Vec::from_iter(module.funcs.iter_local().map(|(id, _)| id));
        functions.sort_by_key(|&id| place(&module, id));
        precompile::add_export(&mut module, &functions);
    }
    module.emit_wasm_file(folder.join("engine_bg.wasm"))
}

/// Functions of one type and size are often alike, and then compress better side by side.
fn place(module: &Module, id: FunctionId) -> impl Ord + use<> {
    let function = module.funcs.get(id).kind.unwrap_local();
    (function.ty(), function.size(), id)
}
