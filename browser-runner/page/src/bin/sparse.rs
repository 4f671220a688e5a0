//! The apps on `sparse`.

planlab_page::variant_binary!(Sparse);
