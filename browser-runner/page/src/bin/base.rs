//! The apps on `base`.

planlab_page::variant_binary!(Base);
