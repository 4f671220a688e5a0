//! The page's DOM, reached through `host/edits.js`.

use planlab_runtime::dom::{EditBuffer, Host};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type PageHost;

    #[wasm_bindgen(method, js_name = apply)]
    fn apply_at(this: &PageHost, words: *const u32, count: usize, text: *const u8, bytes: usize);
}

impl Host for PageHost {
    fn apply(&mut self, edits: &mut EditBuffer) {
        // Addresses, so that the page reads the words in place through a view that it keeps.
        let (words, text) = (edits.words(), edits.text());
        self.apply_at(words.as_ptr(), words.len(), text.as_ptr(), text.len());
        edits.clear();
    }
}
