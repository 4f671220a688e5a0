//! The `shape/` apps, which vary what the two public suites hold fixed.

use alloc::format;
use alloc::rc::Rc;

use planlab_runtime::{Array, Error, Object, Renderer, Tracker, Value};

use super::{App, Class, action, array};
use crate::random::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Counter,
    SelectEq,
    DeepTree,
    WideGetter,
    BranchFlip,
    ContentSwitch,
    Components,
    Shuffle,
}

impl Shape {
    pub const ALL: [Self; 8] = [
        Self::Counter,
        Self::SelectEq,
        Self::DeepTree,
        Self::WideGetter,
        Self::BranchFlip,
        Self::ContentSwitch,
        Self::Components,
        Self::Shuffle,
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Counter => "counter",
            Self::SelectEq => "select-eq",
            Self::DeepTree => "deep-tree",
            Self::WideGetter => "wide-getter",
            Self::BranchFlip => "branch-flip",
            Self::ContentSwitch => "content-switch",
            Self::Components => "components",
            Self::Shuffle => "shuffle",
        }
    }

    /// How many steps one sample takes. Each step is rendered before the next.
    pub const fn steps(self, size: usize) -> usize {
        match self {
            Self::Counter => size,
            Self::DeepTree => 1000,
            Self::SelectEq | Self::WideGetter | Self::Components => 100,
            Self::BranchFlip | Self::ContentSwitch => 25,
            Self::Shuffle => 10,
        }
    }

    /// The element that each step clicks. Steps of the other shapes are writes to the state.
    pub const fn clicks(self) -> Option<&'static str> {
        match self {
            Self::Counter => Some("button"),
            _ => None,
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|shape| shape.name() == name)
    }

    /// The app at a size of 1 or more, for this engine to render.
    pub fn app(self, size: usize, engine: &mut dyn Renderer) -> Result<App, Error> {
        Ok(match self {
            Self::Counter => counter(),
            Self::SelectEq => select_eq(size),
            Self::DeepTree => deep_tree(size),
            Self::WideGetter => wide_getter(size, engine.tracker()),
            Self::BranchFlip => branch_flip(size),
            Self::ContentSwitch => content_switch(size, engine)?,
            Self::Components => components(size),
            Self::Shuffle => shuffle(size),
        })
    }
}

/// The row that a step of `select-eq`, `wide-getter` or `components` writes to.
/// The stride is a prime, so that the steps spread over the whole list.
pub(crate) fn scattered(step: usize, size: usize) -> usize {
    (step + 1) * 7919 % size
}

/// The rows that a step of `branch-flip` or `content-switch` writes to: every tenth, in turn.
pub(crate) fn every_tenth(step: usize, size: usize) -> impl Iterator<Item = usize> {
    (step % 10..size).step_by(10)
}

fn counter() -> App {
    let this = Object::new([("count", 0.0.into()), ("increment", Value::Null)]);
    // The object holds the function, so a strong reference back would leak both.
    let counter = Rc::downgrade(&this);
    let increment = action(move |_, tracker| match counter.upgrade() {
        Some(counter) => increment(&counter.into(), tracker),
        None => Ok(()),
    });
    this.set("increment", increment, &Tracker::default());
    App::clicked(this)
}

fn select_eq(size: usize) -> App {
    let this = Object::new([("rows", numbered(size).into()), ("selected", Value::Null)]);
    App::new(this.clone(), move |step, engine| {
        this.set("selected", scattered(step, size).into(), engine.tracker());
        Ok(())
    })
}

fn deep_tree(depth: usize) -> App {
    let node = Class::new(["child", "count"]);
    let leaf = node.create([Value::Null, 0.0.into()]);
    let root = (1..depth).fold(leaf.clone(), |child, _| node.create([child, 0.0.into()]));
    App::new(Object::new([("root", root)]), move |_, engine| {
        increment(&leaf, engine.tracker())
    })
}

fn wide_getter(size: usize, tracker: &Tracker) -> App {
    let bins = rows_with("count", size, |_| 0.0.into());
    let this = Object::new([("bins", bins.clone().into())]);
    let define_sum = |key, term: fn(f64) -> f64| {
        let bins = bins.clone();
        this.define_getter(key, tracker, move |_, tracker| {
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
    counts_scattered(this, bins, size)
}

fn branch_flip(size: usize) -> App {
    let rows = rows_with("flipped", size, |_| false.into());
    App::new(holding(&rows), move |step, engine| {
        let tracker = engine.tracker();
        every_tenth(step, size).try_for_each(|row| {
            let row = rows.get(row, tracker);
            let flipped = matches!(row.get("flipped", tracker), Value::Bool(true));
            row.set("flipped", (!flipped).into(), tracker)
        })
    })
}

fn content_switch(size: usize, engine: &mut dyn Renderer) -> Result<App, Error> {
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

fn components(size: usize) -> App {
    let rows = rows_with("count", size, |_| 0.0.into());
    counts_scattered(holding(&rows), rows, size)
}

fn shuffle(size: usize) -> App {
    let rows = numbered(size);
    let mut random = Random::default();
    App::new(holding(&rows), move |_, engine| {
        let mut order = rows.items(engine.tracker()).to_vec();
        random.shuffle(&mut order);
        rows.splice(0..size, order, engine.tracker())
    })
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
