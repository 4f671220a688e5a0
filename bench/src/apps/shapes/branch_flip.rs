//! Many `{{#if}}` blocks, of which a step flips a tenth.

use alloc::format;
use alloc::string::String;

use planlab_runtime::{Error, Renderer, Value};

use super::{Shape, Sizes, every_tenth, holding, list, rows_with, tenth_writes};
use crate::apps::App;

pub const SHAPE: Shape = Shape {
    name: "branch-flip",
    description: |size, steps| format!("{steps} flips of every 10th of {size} branches"),
    sizes: Sizes::USUAL,
    steps: |_| 25,
    clicks: None,
    app,
    expected_html,
};

fn app(size: usize, _: &mut dyn Renderer) -> Result<App, Error> {
    let rows = rows_with("flipped", size, |_| false.into());
    Ok(App::new(holding(&rows), move |step, engine| {
        let tracker = engine.tracker();
        every_tenth(step, size).try_for_each(|row| {
            let row = rows.get(row, tracker);
            let flipped = matches!(row.get("flipped", tracker), Value::Bool(true));
            row.set("flipped", (!flipped).into(), tracker)
        })
    }))
}

fn expected_html(size: usize, steps: usize) -> String {
    list(tenth_writes(size, steps), |row, flips| match flips % 2 {
        0 => format!("<i>{row}</i>"),
        _ => format!("<b>{row}</b>"),
    })
}
