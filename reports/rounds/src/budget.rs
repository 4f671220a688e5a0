//! What each row has spent, and whether it may have another block.

use std::ops::Range;

use crate::comparison::Assessment;
use crate::{History, Run};

pub(crate) const BLOCKS_OF_AN_INTERVAL: usize = 2;

pub(crate) struct RowState {
    pub history: History,
    /// Complete blocks.
    pub blocks: usize,
    pub is_closed: bool,
}

impl RowState {
    /// Whether the row is open, and is owed another block or should end one within `seconds` in all.
    pub fn has_room(&self, run: &Run, seconds: f64) -> bool {
        let per_block = self.history.seconds / self.blocks as f64;
        !self.is_closed
            && (self.blocks < blocks_owed(run) || self.history.spent() + per_block <= seconds)
    }
}

/// The blocks that an open row gets whatever the budgets.
fn blocks_owed(run: &Run) -> usize {
    if run.settings.ensures_interval {
        BLOCKS_OF_AN_INTERVAL
    } else {
        1
    }
}

/// The state of every row of a run. It follows from the samples alone.
pub(crate) struct Ledger {
    pub rows: Vec<RowState>,
}

impl Ledger {
    pub fn of(run: &Run) -> Self {
        let state = |(row, history)| {
            let assessment = Assessment::new(run, row, &history);
            let blocks = assessment.comparisons.iter().map(|it| it.blocks);
            RowState {
                history,
                blocks: blocks.max().unwrap_or(0),
                is_closed: assessment.is_closed,
            }
        };
        let histories = History::of_rows(run).into_iter().enumerate();
        Self {
            rows: histories.map(state).collect(),
        }
    }

    pub fn seconds_spent(&self) -> f64 {
        self.rows.iter().map(|row| row.history.spent()).sum()
    }

    /// The seconds in all that each open row among `rows` may have, if they share what is left.
    pub fn allowance(&self, run: &Run, rows: Range<usize>) -> f64 {
        let budget = run.settings.budget;
        let Some(total) = run.settings.total_budget else {
            return budget;
        };
        let open = || self.rows[rows.clone()].iter().filter(|row| !row.is_closed);
        let theirs: f64 = open().map(|row| row.history.spent()).sum();
        budget.min((total - self.seconds_spent() + theirs) / open().count().max(1) as f64)
    }

    /// Whether the run is not over until `row` has had another block.
    pub fn is_waiting(&self, run: &Run, row: usize) -> bool {
        self.rows[row].has_room(run, self.allowance(run, row..row + 1))
    }

    /// Of the rows that wait for a block, the one with the fewest.
    pub fn neediest_row(&self, run: &Run) -> Option<usize> {
        (0..self.rows.len())
            .filter(|&row| self.is_waiting(run, row))
            .min_by_key(|&row| self.rows[row].blocks)
    }

    /// How long the run will go on if no row closes early, while a block of `current` has `pending`
    /// samples to go. A row with no sample yet is taken to cost what the others do.
    pub fn seconds_left(&self, run: &Run, current: usize, pending: usize) -> f64 {
        let pace = |row: &RowState| {
            let samples = row.history.samples.len();
            (samples > 0).then(|| row.history.seconds / samples as f64)
        };
        // A target that lacks a row says so at once, which tells nothing of the pace.
        let measured = self.rows.iter().filter(|row| {
            (0..run.targets.len()).any(|it| row.history.measurements(run, it).next().is_some())
        });
        let usual = crate::stats::mean(measured.filter_map(pace)).unwrap_or(0.0);

        let (mut owed, mut allowed) = (0.0, 0.0);
        for (index, row) in self.rows.iter().enumerate().filter(|it| !it.1.is_closed) {
            let per_sample = pace(row).unwrap_or(usual);
            let targets =
                (0..run.targets.len()).filter(|&it| row.history.ending(run, it).is_none());
            let per_round = per_sample * targets.count() as f64;
            let (begun, rest_of_block) = match index == current {
                true => (row.blocks + 1, per_sample * pending as f64),
                false => (row.blocks, 0.0),
            };
            if run.rows[index].is_exact() {
                owed += if begun == 0 { per_round } else { rest_of_block };
                continue;
            }
            let per_block = 2.0 * per_round;
            let due = rest_of_block + per_block * blocks_owed(run).saturating_sub(begun) as f64;
            let room = (run.settings.budget - row.history.spent() - due).max(0.0);
            owed += due;
            allowed += room - room.rem_euclid(per_block.max(f64::EPSILON));
        }
        let total = run.settings.total_budget.unwrap_or(f64::INFINITY);
        owed + allowed.min(total - self.seconds_spent() - owed).max(0.0)
    }
}
