//! The page's allocator. Counting costs it one comparison and one addition a call.

use cap::Cap;
use talc::wasm::{WasmDynamicTalc, new_wasm_dynamic_allocator};
use wasm_bindgen::prelude::*;

#[global_allocator]
static HEAP: Cap<WasmDynamicTalc> = Cap::new(new_wasm_dynamic_allocator(), usize::MAX);

/// The bytes that are allocated now, as asked for: without the allocator's own overhead.
#[wasm_bindgen(js_name = liveBytes)]
pub fn live_bytes() -> usize {
    HEAP.allocated()
}
