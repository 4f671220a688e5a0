//! Every variant in one file, for what has no size or memory row: shapes and scenarios.

mod playback;

use planlab_bench::apps::Shape;
use planlab_page::{PageHost, View};
use wasm_bindgen::prelude::*;

/// Renders a `shape/` app, whose steps are then the view's writes.
#[wasm_bindgen(js_name = openShape)]
pub fn open_shape(
    program: &[u8],
    host: PageHost,
    variant: &str,
    shape: &str,
    size: usize,
) -> Result<View, JsError> {
    let shape = Shape::named(shape).ok_or_else(|| JsError::new("there is no such shape"))?;
    let mut view = View::open(variant.parse()?, program, host)?;
    let app = (shape.app)(size, view.engine())?;
    view.show(app)?;
    Ok(view)
}

/// Turns a panic into an exception with its message, where wasm alone says "unreachable".
fn main() {
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_str(&panic.to_string())
    }));
}
