//! The `shape/` apps, which vary what the two public suites hold fixed.
//!
//! Each file in `shapes/` describes one of them in a constant `SHAPE`, and `build.rs` gathers those
//! in [`Shape::ALL`]. This file holds what they share.

use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use planlab_runtime::{Array, Error, Object, Renderer, Tracker, Value};

use super::{App, Class, array};

include!(concat!(env!("OUT_DIR"), "/shapes.rs"));

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// What follows `shape/` in the row's id. The template is `templates/shape/NAME.hbs`.
    pub name: &'static str,
    /// One line for `planlab list`.
    pub description: fn(size: usize, steps: usize) -> String,
    pub sizes: Sizes,
    /// How many steps one sample takes. Each step is rendered before the next.
    pub steps: fn(size: usize) -> usize,
    /// The tag of the element that each step clicks. Without one, a step is a write to the app.
    pub clicks: Option<&'static str>,
    /// The app at a size of 1 or more, for this engine to render.
    pub app: fn(size: usize, engine: &mut dyn Renderer) -> Result<App, Error>,
    /// The `innerHTML` of the app's root after the last step. It is worked out without the engine,
    /// so a fault that all variants share still fails the check.
    pub expected_html: fn(size: usize, steps: usize) -> String,
}

#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    pub default: usize,
    pub largest: usize,
}

impl Sizes {
    const USUAL: Self = Self {
        default: 1000,
        largest: 1_000_000,
    };
}

impl Shape {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|shape| shape.name == name)
    }
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Shape {}

/// The row that a step writes to. The stride is a prime, so the steps spread over the whole list.
fn scattered(step: usize, size: usize) -> usize {
    (step + 1) * 7919 % size
}

/// The rows that a step writes to: every tenth, in turn.
fn every_tenth(step: usize, size: usize) -> impl Iterator<Item = usize> {
    (step % 10..size).step_by(10)
}

fn numbered(size: usize) -> Rc<Array> {
    let row = Class::new(["id"]);
    array(size, |id| row.create([id.into()]))
}

/// Numbered rows with one more property.
fn rows_with(key: &str, size: usize, mut value: impl FnMut(usize) -> Value) -> Rc<Array> {
    let row = Class::new(["id", key]);
    array(size, |id| row.create([id.into(), value(id)]))
}

fn holding(rows: &Rc<Array>) -> Rc<Object> {
    Object::new([("rows", rows.clone().into())])
}

/// An app whose steps each add 1 to one row's count.
fn counts_scattered(this: Rc<Object>, rows: Rc<Array>, size: usize) -> App {
    App::new(this, move |step, engine| {
        increment(
            &rows.get(scattered(step, size), engine.tracker()),
            engine.tracker(),
        )
    })
}

fn count(object: &Value, tracker: &Tracker) -> f64 {
    object.get("count", tracker).as_number().unwrap_or(f64::NAN)
}

fn increment(object: &Value, tracker: &Tracker) -> Result<(), Error> {
    object.set("count", (count(object, tracker) + 1.0).into(), tracker)
}

/// How often [`scattered`] picks each row.
fn scattered_writes(size: usize, steps: usize) -> Vec<usize> {
    tally(size, (0..steps).map(|step| scattered(step, size)))
}

/// How often [`every_tenth`] picks each row.
fn tenth_writes(size: usize, steps: usize) -> Vec<usize> {
    tally(size, (0..steps).flat_map(|step| every_tenth(step, size)))
}

fn tally(size: usize, writes: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut counts = vec![0; size];
    writes.for_each(|row| counts[row] += 1);
    counts
}

/// A `div` that holds the HTML which `item` makes of each row's number and value.
fn list(values: impl IntoIterator<Item = usize>, item: impl Fn(usize, usize) -> String) -> String {
    let items = values
        .into_iter()
        .enumerate()
        .map(|(row, value)| item(row, value));
    format!("<div>{}</div>", items.collect::<String>())
}
