//! The engine and the workloads' apps, as wasm. `host/` holds the JavaScript that drives it.
//!
//! Each variant is a binary that exports `open`, and with it all that this library exports.
//! The `player` binary holds every variant, the `shape/` apps and the scenario player.

mod apps;
#[cfg(target_family = "wasm")]
mod heap;
mod host;
mod view;

pub use host::PageHost;
pub use view::View;

/// Turns a panic into an exception with its message, where wasm alone says "unreachable".
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_str(&panic.to_string())
    }));
}

/// The whole of a variant's binary.
#[macro_export]
macro_rules! variant_binary {
    ($variant:ident) => {
        use wasm_bindgen::prelude::*;

        #[wasm_bindgen]
        pub fn open(program: &[u8], host: $crate::PageHost) -> Result<$crate::View, JsError> {
            $crate::View::open(planlab_core::Variant::$variant, program, host)
        }

        fn main() {
            $crate::report_panics();
        }
    };
}
