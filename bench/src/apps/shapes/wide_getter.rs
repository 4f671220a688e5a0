//! Two getters that each read many tags, of which a step writes to one.

use alloc::format;
use alloc::string::String;

use planlab_runtime::{Error, Object, Renderer};

use super::{Shape, Sizes, count, counts_scattered, rows_with, scattered_writes};
use crate::apps::App;

pub const SHAPE: Shape = Shape {
    name: "wide-getter",
    description: |size, steps| format!("{steps} writes under getters that read {size} tags"),
    sizes: Sizes::USUAL,
    steps: |_| 100,
    clicks: None,
    app,
    expected_html,
};

fn app(size: usize, engine: &mut dyn Renderer) -> Result<App, Error> {
    let bins = rows_with("count", size, |_| 0.0.into());
    let this = Object::new([("bins", bins.clone().into())]);
    let define_sum = |key, term: fn(f64) -> f64| {
        let bins = bins.clone();
        this.define_getter(key, engine.tracker(), move |_, tracker| {
            let bins = bins.items(tracker);
            Ok(bins
                .iter()
                .map(|bin| term(count(bin, tracker)))
                .sum::<f64>()
                .into())
        });
    };
    define_sum("total", |count| count);
    define_sum("stocked", |count| count.min(1.0));
    Ok(counts_scattered(this, bins, size))
}

fn expected_html(size: usize, steps: usize) -> String {
    let writes = scattered_writes(size, steps);
    let stocked = writes.iter().filter(|&&count| count > 0).count();
    format!("<p>{steps} in {stocked} of {size} bins</p>")
}
