//! Many cells, of which a step moves a tenth to the next type of content.

use alloc::format;
use alloc::string::String;

use planlab_runtime::{Error, Renderer, Value};

use super::{Shape, Sizes, every_tenth, holding, list, rows_with, tenth_writes};
use crate::apps::App;

pub const SHAPE: Shape = Shape {
    name: "content-switch",
    description: |size, steps| format!("{steps} changes of type in every 10th of {size} cells"),
    sizes: Sizes::USUAL,
    steps: |_| 25,
    clicks: None,
    app,
    expected_html,
};

fn app(size: usize, engine: &mut dyn Renderer) -> Result<App, Error> {
    let component = engine.component("new-flag")?;
    let helper = Value::function(|_, _| Ok("pending".into()));
    // Each row goes through Glimmer's six content types in turn.
    let content =
        move |row: usize, changes: usize, engine: &mut dyn Renderer| match (row + changes) % 6 {
            0 => row.into(),
            1 => Value::Safe(format!("<b>{row}</b>").into()),
            2 => engine.parse_node(&format!("<i>{row}</i>")),
            3 => engine.parse_fragment(&format!("<u>{row}</u><s>{row}</s>")),
            4 => component.clone(),
            _ => helper.clone(),
        };
    let rows = rows_with("content", size, |row| content(row, 0, engine));
    Ok(App::new(holding(&rows), move |step, engine| {
        every_tenth(step, size).try_for_each(|row| {
            let content = content(row, step / 10 + 1, engine);
            rows.get(row, engine.tracker())
                .set("content", content, engine.tracker())
        })
    }))
}

fn expected_html(size: usize, steps: usize) -> String {
    list(tenth_writes(size, steps), |row, changes| {
        match (row + changes) % 6 {
            0 => format!("<p>{row}</p>"),
            1 => format!("<p><b>{row}</b></p>"),
            2 => format!("<p><i>{row}</i></p>"),
            3 => format!("<p><u>{row}</u><s>{row}</s></p>"),
            4 => "<p><em>new</em></p>".into(),
            _ => "<p>pending</p>".into(),
        }
    })
}
