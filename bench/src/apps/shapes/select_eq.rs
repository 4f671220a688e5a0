//! A selection that every row compares with its own id.

use alloc::format;
use alloc::string::String;

use planlab_runtime::{Error, Object, Renderer, Value};

use super::{Shape, Sizes, list, numbered, scattered};
use crate::apps::App;

pub const SHAPE: Shape = Shape {
    name: "select-eq",
    description: |size, steps| format!("{steps} selections, each compared in {size} rows"),
    sizes: Sizes::USUAL,
    steps: |_| 100,
    clicks: None,
    app,
    expected_html,
};

fn app(size: usize, _: &mut dyn Renderer) -> Result<App, Error> {
    let this = Object::new([("rows", numbered(size).into()), ("selected", Value::Null)]);
    Ok(App::new(this.clone(), move |step, engine| {
        this.set("selected", scattered(step, size).into(), engine.tracker());
        Ok(())
    }))
}

fn expected_html(size: usize, steps: usize) -> String {
    let selected = scattered(steps - 1, size);
    list(0..size, |row, _| match row == selected {
        true => format!("<p class=\"selected\">{row}</p>"),
        false => format!("<p>{row}</p>"),
    })
}
