//! What each row has spent, and which row may have the next block.

use crate::assessment::Assessment;
use crate::{History, Method, Run};

const BLOCKS_OF_AN_INTERVAL: usize = 2;
/// A quiet row, such as one of memory, is never the most in doubt, but this many often settle it.
const BLOCKS_BEFORE_ANY_HAS_MORE: usize = 6;

pub(crate) struct RowState {
    pub history: History,
    /// The first is that of target 1.
    candidates: Vec<Candidate>,
}

struct Candidate {
    /// Complete blocks.
    blocks: usize,
    is_closed: bool,
    /// As it was when the candidate was last assessed.
    doubt: f64,
}

impl From<Assessment> for Candidate {
    fn from(assessment: Assessment) -> Self {
        Self {
            blocks: assessment.blocks,
            is_closed: assessment.is_closed,
            doubt: assessment.doubt(),
        }
    }
}

impl RowState {
    fn new(run: &Run, row: usize, history: History) -> Self {
        let mut state = Self {
            history,
            candidates: Vec::new(),
        };
        state.assess(run, row);
        state
    }

    pub fn assess(&mut self, run: &Run, row: usize) {
        let assessments = Assessment::of_row(run, row, &self.history);
        self.candidates = assessments.into_iter().map(Candidate::from).collect();
    }

    /// Counts a complete block. Returns whether the row was assessed, which is done only when that
    /// may change something, since it reads all samples.
    pub fn end_block(&mut self, run: &Run, row: usize, lost_a_target: bool) -> bool {
        let (looks, mut is_due) = (self.history.looks(run), lost_a_target);
        for candidate in self.candidates.iter_mut().filter(|it| !it.is_closed) {
            candidate.blocks += 1;
            is_due |= candidate.blocks <= BLOCKS_OF_AN_INTERVAL
                || looks.share_at(candidate.blocks).is_some();
        }
        if is_due {
            self.assess(run, row);
        }
        is_due
    }

    /// Whether the candidate `target` is still in the row, and still without its answer.
    pub fn is_open(&self, run: &Run, target: usize) -> bool {
        !self.candidates[target - 1].is_closed && self.history.ending(run, target).is_none()
    }

    fn open(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().filter(|it| !it.is_closed)
    }

    /// The complete blocks of the open candidate that has most. `None` once all are closed.
    fn blocks(&self) -> Option<usize> {
        self.open().map(|it| it.blocks).max()
    }

    /// How fast more time would lessen the row's doubt, which falls as one over the time spent.
    fn promise(&self) -> f64 {
        self.open().map(|it| it.doubt).sum::<f64>() / self.history.seconds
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
        let state = |(row, history)| RowState::new(run, row, history);
        let histories = History::of_rows(run).into_iter().enumerate();
        Self {
            rows: histories.map(state).collect(),
        }
    }

    pub fn seconds_spent(&self) -> f64 {
        self.rows.iter().map(|row| row.history.spent()).sum()
    }

    /// Whether the run is not over until `row` has had another block: it is open, and is owed one
    /// or should end one within the budgets.
    pub fn is_waiting(&self, run: &Run, row: usize) -> bool {
        let (state, settings) = (&self.rows[row], &run.settings);
        let mut left = settings.budget - state.history.spent();
        if let Some(total) = settings.total_budget {
            left = left.min(total - self.seconds_spent());
        }
        state.blocks().is_some_and(|blocks| {
            blocks < blocks_owed(run) || state.history.seconds / blocks as f64 <= left
        })
    }

    /// The row to go on with, where the rows share their time. All get a few blocks first, and then
    /// the time goes where it narrows an interval most.
    pub fn neediest_row(&self, run: &Run) -> Option<usize> {
        let need = |&row: &usize| {
            let state = &self.rows[row];
            match BLOCKS_BEFORE_ANY_HAS_MORE.saturating_sub(state.blocks().unwrap_or(0)) {
                0 => (0, state.promise()),
                missing => (missing, 0.0),
            }
        };
        // Of rows with equal needs, `max_by` gives the last.
        let rows = (0..self.rows.len()).rev();
        rows.filter(|&row| self.is_waiting(run, row))
            .max_by(|a, b| {
                let (a, b) = (need(a), need(b));
                a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
            })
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
        for (index, row) in self.rows.iter().enumerate() {
            let Some(blocks) = row.blocks() else {
                continue;
            };
            let per_sample = pace(row).unwrap_or(usual);
            let candidates = (1..run.targets.len()).filter(|&it| row.is_open(run, it));
            let samples = match (row.history.method, candidates.count()) {
                (Method::Duet, candidates) => 2 * candidates,
                (_, candidates) => 1 + candidates,
            };
            let per_round = per_sample * samples as f64;
            let (begun, rest_of_block) = match index == current {
                true => (blocks + 1, per_sample * pending as f64),
                false => (blocks, 0.0),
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
