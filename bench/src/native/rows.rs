//! The metrics that each workload has natively, as the rows of a run.

use planlab_rounds::{Metric, Row};

use super::Job;
use super::cases::Case;
use crate::catalogue::{Kind, LoadRow, Workload};

/// A workload's row under `--native`, which measures only time. A row that it skips keeps the
/// metric that it has in a browser.
pub fn row(workload: &Workload) -> Row {
    let metric = match &workload.kind {
        Kind::Rere(row) if row.run.counts_frames() => Metric::Fps,
        Kind::Memory(_) => Metric::Memory,
        Kind::Load(LoadRow::Size) => Metric::Size,
        Kind::Load(LoadRow::FirstPaint) => Metric::FirstPaint,
        _ => Metric::Time,
    };
    let job = Job::of(&workload.kind).ok();
    sized_row(&workload.id, job.as_ref(), &[metric])
}

impl Case {
    /// The case's rows under `cargo bench`: one for each tool that can measure it.
    pub fn rows(&self) -> Vec<Row> {
        let mut by_tool: Vec<&[Metric]> = Vec::new();
        if self.job.has_time() {
            by_tool.push(&[Metric::Time]);
            if !self.is_large() {
                by_tool.push(&[Metric::Instructions]);
            }
        }
        by_tool.push(match self.job.has_heap() {
            true => &[Metric::Allocations, Metric::Heap],
            false => &[Metric::Allocations],
        });
        let row = |metrics| sized_row(&self.id, Some(&self.job), metrics);
        by_tool.into_iter().map(row).collect()
    }
}

fn sized_row(id: &str, job: Option<&Job>, metrics: &[Metric]) -> Row {
    Row {
        size: job.and_then(Job::size).map(|size| size as u64),
        ..Row::new(id, metrics)
    }
}
