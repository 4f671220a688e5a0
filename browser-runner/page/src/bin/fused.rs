//! The apps on `fused`.

planlab_page::variant_binary!(Fused);
