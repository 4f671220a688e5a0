//! The spike's counter, whose size is the number of clicks.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;

use planlab_runtime::{Error, Object, Renderer, Tracker, Value};

use super::{Shape, Sizes, increment};
use crate::apps::{App, action};

pub const SHAPE: Shape = Shape {
    name: "counter",
    description: |size, _| format!("{size} clicks on a counter, each rendered"),
    sizes: Sizes::USUAL,
    steps: |size| size,
    clicks: Some("button"),
    app,
    expected_html,
};

fn app(_: usize, _: &mut dyn Renderer) -> Result<App, Error> {
    let this = Object::new([("count", 0.0.into()), ("increment", Value::Null)]);
    // The object holds the function, so a strong reference back would leak both.
    let counter = Rc::downgrade(&this);
    let increment = action(move |_, tracker| match counter.upgrade() {
        Some(counter) => increment(&counter.into(), tracker),
        None => Ok(()),
    });
    this.set("increment", increment, &Tracker::default());
    Ok(App::clicked(this))
}

fn expected_html(size: usize, _: usize) -> String {
    format!("<button>Count: {size}</button>")
}
