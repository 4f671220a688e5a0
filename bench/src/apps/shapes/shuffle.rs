//! Full shuffles of a keyed list.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use planlab_runtime::{Error, Renderer};

use super::{Shape, Sizes, holding, list, numbered};
use crate::apps::App;
use crate::random::Random;

pub const SHAPE: Shape = Shape {
    name: "shuffle",
    description: |size, steps| format!("{steps} full shuffles of {size} keyed rows"),
    sizes: Sizes::USUAL,
    steps: |_| 10,
    clicks: None,
    app,
    expected_html,
};

fn app(size: usize, _: &mut dyn Renderer) -> Result<App, Error> {
    let rows = numbered(size);
    let mut random = Random::default();
    Ok(App::new(holding(&rows), move |_, engine| {
        let mut order = rows.items(engine.tracker()).to_vec();
        random.shuffle(&mut order);
        rows.splice(0..size, order, engine.tracker())
    }))
}

fn expected_html(size: usize, steps: usize) -> String {
    let mut order: Vec<usize> = (0..size).collect();
    let mut random = Random::default();
    (0..steps).for_each(|_| random.shuffle(&mut order));
    list(order, |_, id| format!("<p>{id}</p>"))
}
