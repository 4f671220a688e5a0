//! Writes to the deepest of many nested components.

use alloc::format;
use alloc::string::String;

use planlab_runtime::{Error, Object, Renderer, Value};

use super::{Shape, Sizes, increment};
use crate::apps::{App, Class};

pub const SHAPE: Shape = Shape {
    name: "deep-tree",
    description: |size, steps| format!("{steps} writes to a leaf under {size} components"),
    sizes: Sizes {
        default: 100,
        largest: 500,
    },
    steps: |_| 1000,
    clicks: None,
    app,
    expected_html,
};

fn app(depth: usize, _: &mut dyn Renderer) -> Result<App, Error> {
    let node = Class::new(["child", "count"]);
    let leaf = node.create([Value::Null, 0.0.into()]);
    let root = (1..depth).fold(leaf.clone(), |child, _| node.create([child, 0.0.into()]));
    Ok(App::new(Object::new([("root", root)]), move |_, engine| {
        increment(&leaf, engine.tracker())
    }))
}

fn expected_html(depth: usize, steps: usize) -> String {
    format!("{}{steps}{}", "<div>".repeat(depth), "</div>".repeat(depth))
}
