//! The apps on `plan`.

planlab_page::variant_binary!(Plan);
