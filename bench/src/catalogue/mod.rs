//! Every row that planlab can measure, as plain data: what to do, and what must come of it.
//!
//! Nothing here runs the engine to learn a built-in row's result, so a fault that
//! all variants share still fails the check.

mod rere;
mod scenario;
mod select;
mod shape;
mod table;

pub use rere::{RereRow, RereRun};
pub use scenario::{ScenarioError, ScenarioPhase, ScenarioRow};
pub use select::{SelectError, select};
pub use shape::ShapeRow;
pub use table::{Action, Click, LoadRow, MemoryRow, TableRow};

pub use crate::apps::Shape;

/// What `compare` runs on our variants when no workload is named.
pub const QUICK_SET: [&str; 8] = [
    "shape/counter",
    "rere/one-1k-async",
    "rere/list-5pct-async",
    "rere/fanout-1000",
    "table/create-1k",
    "table/update-10th",
    "memory/ready",
    "memory/run",
];

#[derive(Clone, Debug)]
pub struct Workload {
    /// As in `rere/one-1k`. A `shape/` row of another size than its default ends in `@SIZE`.
    pub id: String,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Rere(RereRow),
    Table(TableRow),
    Memory(MemoryRow),
    Load(LoadRow),
    Shape(ShapeRow),
    /// The target's own page, timed between two marks.
    Page,
    Scenario(ScenarioRow),
}

impl Workload {
    fn new(id: impl Into<String>, kind: Kind) -> Self {
        let id = id.into();
        Self { id, kind }
    }

    /// One line for `planlab list`.
    pub fn description(&self) -> String {
        match &self.kind {
            Kind::Rere(row) => row.name.into(),
            Kind::Table(row) => row.description.into(),
            Kind::Memory(row) => row.description.into(),
            Kind::Load(row) => row.description().into(),
            Kind::Shape(row) => row.description(),
            Kind::Page => "the target's own page, from its :start mark to its :done mark".into(),
            Kind::Scenario(row) => row.description(),
        }
    }
}

/// Every built-in row, in the order that reports show them.
pub fn all() -> Vec<Workload> {
    let mut rows = rere::rows();
    rows.extend(table::rows());
    rows.extend(Shape::ALL.map(|shape| ShapeRow::new(shape).into()));
    rows.push(Workload::new("page", Kind::Page));
    rows
}

pub fn quick_set() -> Vec<Workload> {
    select(&QUICK_SET).expect("the quick set names built-in rows")
}
