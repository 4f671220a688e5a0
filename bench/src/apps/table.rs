//! js-framework-benchmark's keyed table. Its buttons and links are its only inputs.

use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;

use planlab_runtime::{Array, Error, Object, Tracker, Value};

use super::{App, Class, action};
use crate::random::Random;

const ADJECTIVES: [&str; 25] = [
    "ancient",
    "brave",
    "calm",
    "clever",
    "curious",
    "dusty",
    "eager",
    "elegant",
    "fragile",
    "gentle",
    "hollow",
    "icy",
    "jolly",
    "lively",
    "magnificent",
    "narrow",
    "odd",
    "polished",
    "quiet",
    "rustic",
    "shiny",
    "sturdy",
    "tiny",
    "useful",
    "wandering",
];
const COLOURS: [&str; 11] = [
    "amber", "black", "blue", "crimson", "green", "grey", "indigo", "olive", "red", "teal", "white",
];
const NOUNS: [&str; 13] = [
    "anchor", "barrel", "bicycle", "candle", "drum", "garden", "kettle", "lantern", "map",
    "pencil", "sailboat", "tower", "window",
];

/// The ids and labels of one page load's rows, without end.
#[derive(Default)]
pub struct RowSource {
    last_id: usize,
    random: Random,
}

impl Iterator for RowSource {
    type Item = (usize, String);

    fn next(&mut self) -> Option<Self::Item> {
        self.last_id += 1;
        let lists: [&[&str]; 3] = [&ADJECTIVES, &COLOURS, &NOUNS];
        let words = lists.map(|words| words[self.random.below(words.len())]);
        Some((self.last_id, words.join(" ")))
    }
}

struct Table {
    rows: Rc<Array>,
    selected: RefCell<Option<Rc<Object>>>,
    source: RefCell<RowSource>,
    row: Class<3>,
}

/// The app as it loads, with no rows.
pub fn table() -> App {
    with_rows(0)
}

/// The app with rows in its state before the first render.
pub fn with_rows(count: usize) -> App {
    let mut table = Table {
        rows: Array::new(Vec::new()),
        selected: RefCell::default(),
        source: RefCell::default(),
        row: Class::new(["id", "label", "selected"]),
    };
    table.rows = Array::new(table.build(count));
    let table = Rc::new(table);
    let method = |body: fn(&Table, &Value, &Tracker) -> Result<(), Error>| {
        let table = table.clone();
        action(move |arguments, tracker| {
            body(
                &table,
                arguments.first().unwrap_or(&Value::Undefined),
                tracker,
            )
        })
    };
    App::clicked(Object::new([
        ("rows", table.rows.clone().into()),
        (
            "run",
            method(|table, _, tracker| table.replace(1000, tracker)),
        ),
        (
            "runLots",
            method(|table, _, tracker| table.replace(10_000, tracker)),
        ),
        (
            "clear",
            method(|table, _, tracker| table.replace(0, tracker)),
        ),
        ("add", method(|table, _, tracker| table.add(tracker))),
        ("update", method(|table, _, tracker| table.update(tracker))),
        (
            "swapRows",
            method(|table, _, tracker| table.swap_rows(tracker)),
        ),
        ("select", method(Table::select)),
        ("remove", method(Table::remove)),
    ]))
}

impl Table {
    fn build(&self, count: usize) -> Vec<Value> {
        let mut rows = Vec::with_capacity(count);
        for (id, label) in self.source.borrow_mut().by_ref().take(count) {
            rows.push(self.row.create([id.into(), label.into(), false.into()]));
        }
        rows
    }

    fn replace(&self, count: usize, tracker: &Tracker) -> Result<(), Error> {
        self.rows
            .splice(0..self.rows.len(tracker), self.build(count), tracker)
    }

    fn add(&self, tracker: &Tracker) -> Result<(), Error> {
        self.rows.extend(self.build(1000), tracker);
        Ok(())
    }

    fn update(&self, tracker: &Tracker) -> Result<(), Error> {
        self.rows
            .items(tracker)
            .iter()
            .step_by(10)
            .try_for_each(|row| {
                let label = row.get("label", tracker);
                let label = Value::concat(&[label.as_str().unwrap_or_default(), " !!!"], tracker);
                row.set("label", label, tracker)
            })
    }

    fn swap_rows(&self, tracker: &Tracker) -> Result<(), Error> {
        if self.rows.len(tracker) > 998 {
            self.rows.swap(1, 998, tracker)?;
        }
        Ok(())
    }

    fn select(&self, row: &Value, tracker: &Tracker) -> Result<(), Error> {
        if let Some(earlier) = self.selected.replace(row.as_object().cloned()) {
            earlier.set("selected", false.into(), tracker);
        }
        row.set("selected", true.into(), tracker)
    }

    fn remove(&self, row: &Value, tracker: &Tracker) -> Result<(), Error> {
        let position = self
            .rows
            .items(tracker)
            .iter()
            .position(|other| other.strictly_equals(row));
        position.map_or(Ok(()), |at| {
            self.rows.splice(at..at + 1, Vec::new(), tracker)
        })
    }
}
