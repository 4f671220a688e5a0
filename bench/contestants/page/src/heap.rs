//! The page's allocator.

use spinning_top::RawSpinlock;
use talc::sync::lock_api_05::TalcLock;
use talc::wasm::{WasmBinning, WasmGrowAndClaim};
use wasm_bindgen::prelude::*;

/// With one thread the lock is a flag. talc shows its counters only through a lock.
#[global_allocator]
static HEAP: TalcLock<RawSpinlock, WasmGrowAndClaim, WasmBinning> = TalcLock::new(WasmGrowAndClaim);

/// The bytes that are allocated now, as asked for: without the allocator's own overhead.
#[wasm_bindgen(js_name = liveBytes)]
pub fn live_bytes() -> usize {
    HEAP.lock().counters().allocated_bytes
}
