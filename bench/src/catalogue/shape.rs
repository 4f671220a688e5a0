//! The `shape/` rows: each app's size, and its final HTML worked out on plain numbers.

use super::{Kind, Shape, Workload};
use crate::apps::shapes::{every_tenth, scattered};
use crate::random::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShapeRow {
    pub shape: Shape,
    /// From 1 to [`ShapeRow::largest_size`].
    pub size: usize,
}

impl From<ShapeRow> for Workload {
    fn from(row: ShapeRow) -> Self {
        let mut id = format!("shape/{}", row.shape.name());
        if row != ShapeRow::new(row.shape) {
            id = format!("{id}@{}", row.size);
        }
        Self::new(id, Kind::Shape(row))
    }
}

impl ShapeRow {
    /// The row at its default size.
    pub fn new(shape: Shape) -> Self {
        let size = if shape == Shape::DeepTree { 100 } else { 1000 };
        Self { shape, size }
    }

    pub fn largest_size(shape: Shape) -> usize {
        if shape == Shape::DeepTree {
            500
        } else {
            1_000_000
        }
    }

    pub fn steps(self) -> usize {
        self.shape.steps(self.size)
    }

    pub(super) fn description(self) -> String {
        let (size, steps) = (self.size, self.steps());
        match self.shape {
            Shape::Counter => format!("{size} clicks on a counter, each rendered"),
            Shape::SelectEq => format!("{steps} selections, each compared in {size} rows"),
            Shape::DeepTree => format!("{steps} writes to a leaf under {size} components"),
            Shape::WideGetter => format!("{steps} writes under getters that read {size} tags"),
            Shape::BranchFlip => format!("{steps} flips of every 10th of {size} branches"),
            Shape::ContentSwitch => {
                format!("{steps} changes of type in every 10th of {size} cells")
            }
            Shape::Components => format!("{steps} writes among {size} small components"),
            Shape::Shuffle => format!("{steps} full shuffles of {size} keyed rows"),
        }
    }

    /// The `innerHTML` of the app's root after the last step.
    pub fn expected_html(self) -> String {
        let (size, steps) = (self.size, self.steps());
        let scattered_writes = || tally(size, (0..steps).map(|step| scattered(step, size)));
        let tenth_writes = || tally(size, (0..steps).flat_map(|step| every_tenth(step, size)));
        match self.shape {
            Shape::Counter => format!("<button>Count: {size}</button>"),
            Shape::SelectEq => list(0..size, |row, _| {
                let selected = row == scattered(steps - 1, size);
                format!(
                    "<p{}>{row}</p>",
                    if selected { " class=\"selected\"" } else { "" }
                )
            }),
            Shape::DeepTree => format!("{}{steps}{}", "<div>".repeat(size), "</div>".repeat(size)),
            Shape::WideGetter => {
                let stocked = scattered_writes()
                    .iter()
                    .filter(|&&count| count > 0)
                    .count();
                format!("<p>{steps} in {stocked} of {size} bins</p>")
            }
            Shape::BranchFlip => list(tenth_writes(), |row, flips| match flips % 2 {
                0 => format!("<i>{row}</i>"),
                _ => format!("<b>{row}</b>"),
            }),
            Shape::ContentSwitch => {
                list(tenth_writes(), |row, changes| match (row + changes) % 6 {
                    0 => format!("<p>{row}</p>"),
                    1 => format!("<p><b>{row}</b></p>"),
                    2 => format!("<p><i>{row}</i></p>"),
                    3 => format!("<p><u>{row}</u><s>{row}</s></p>"),
                    4 => "<p><em>new</em></p>".into(),
                    _ => "<p>pending</p>".into(),
                })
            }
            Shape::Components => list(scattered_writes(), |row, count| {
                format!("<p class=\"card\"><b>{row}</b><span class=\"badge\">{count}</span></p>")
            }),
            Shape::Shuffle => {
                let mut order: Vec<usize> = (0..size).collect();
                let mut random = Random::default();
                (0..steps).for_each(|_| random.shuffle(&mut order));
                list(order, |_, id| format!("<p>{id}</p>"))
            }
        }
    }
}

/// How often each of `size` rows is written to.
fn tally(size: usize, writes: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut counts = vec![0; size];
    writes.for_each(|row| counts[row] += 1);
    counts
}

fn list(values: impl IntoIterator<Item = usize>, item: impl Fn(usize, usize) -> String) -> String {
    let items = values
        .into_iter()
        .enumerate()
        .map(|(row, value)| item(row, value));
    format!("<div>{}</div>", items.collect::<String>())
}
