//! The `shape/` rows, each of which is a shape at a size.

use super::{Kind, Shape, Workload};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShapeRow {
    pub shape: Shape,
    /// From 1 to the shape's largest size.
    pub size: usize,
}

impl From<ShapeRow> for Workload {
    fn from(row: ShapeRow) -> Self {
        let mut id = format!("shape/{}", row.shape.name);
        if row != ShapeRow::new(row.shape) {
            id = format!("{id}@{}", row.size);
        }
        Self::new(id, Kind::Shape(row))
    }
}

impl ShapeRow {
    /// The row at its default size.
    pub fn new(shape: Shape) -> Self {
        let size = shape.sizes.default;
        Self { shape, size }
    }

    pub fn steps(self) -> usize {
        (self.shape.steps)(self.size)
    }

    pub(super) fn description(self) -> String {
        (self.shape.description)(self.size, self.steps())
    }

    /// The `innerHTML` of the app's root after the last step.
    pub fn expected_html(self) -> String {
        (self.shape.expected_html)(self.size, self.steps())
    }
}
