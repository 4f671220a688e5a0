//! The apps on `sparse`.

#![cfg_attr(target_family = "wasm", no_std, no_main)]

planlab_page::variant_binary!(Sparse);
