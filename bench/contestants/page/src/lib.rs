//! The engine and the workloads' apps, as wasm. `host/` holds the JavaScript that drives it.
//!
//! Each variant is a binary that exports `open`, and with it all that this library exports.
//! The `player` binary holds every variant, the `shape/` apps and the scenario player.

#![cfg_attr(target_family = "wasm", no_std)]

extern crate alloc;

#[cfg(target_family = "wasm")]
mod heap;
mod host;
mod numbers;
#[cfg(feature = "all-apps")]
mod rere;
mod view;

pub use host::PageHost;
pub use numbers::PageNumbers;
pub use planlab_runtime::Variant;
pub use view::View;

/// The whole of a variant's binary. The contestants' build script writes one for each variant.
#[macro_export]
macro_rules! variant_binary {
    ($variant:ident) => {
        use wasm_bindgen::prelude::*;

        #[wasm_bindgen]
        pub fn open(program: &[u8], host: $crate::PageHost) -> Result<$crate::View, JsError> {
            $crate::View::open($crate::Variant::$variant, program, host)
        }

        /// It ignores the message, so that the linker drops every message and its formatting.
        #[panic_handler]
        fn trap(_: &core::panic::PanicInfo) -> ! {
            core::arch::wasm32::unreachable()
        }
    };
}
