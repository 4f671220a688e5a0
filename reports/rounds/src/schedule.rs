//! Decides which sample comes next, and when to stop.
//!
//! A block is the targets in a random order and then in the reverse: A,B,C,C,B,A. Each row in turn
//! takes blocks until it is closed or has used its share of the time. What the closed rows left
//! over then goes to the open ones. All state is derived from the run, so resuming is just calling
//! [`measure`] again.

use std::time::{Duration, Instant};

use crate::comparison::Assessment;
use crate::history::History;
use crate::stats::looks;
use crate::{Error, Executor, Failure, Measurement, Outcome, Request, Run, Sample, SampleError};

/// Attempts at one sample before its target fails the row.
const ATTEMPTS: usize = 3;
/// No attempt begins once the earlier ones took this many timeouts, so a hang is tried twice.
const PATIENCE: f64 = 1.5;

/// Seconds since any fixed moment.
pub trait Clock {
    fn seconds(&self) -> f64;
}

impl Clock for Instant {
    fn seconds(&self) -> f64 {
        self.elapsed().as_secs_f64()
    }
}

/// Follows a run. `()` is the observer that does nothing.
pub trait Observer {
    /// Called after each attempt. An error ends the run.
    fn sampled(&mut self, _progress: &Progress<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// Asked before each attempt.
    fn wants_to_stop(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// How far a run has come.
pub struct Progress<'a> {
    pub run: &'a Run,
    /// The attempt that has just ended.
    pub sample: &'a Sample,
    pub seconds_spent: f64,
    /// If every open row uses its whole budget.
    pub seconds_left: f64,
}

/// Why [`measure`] returned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Every row is closed or out of budget.
    Finished,
    Interrupted,
}

/// Adds to `run` the samples that it still needs.
pub fn measure(
    run: &mut Run,
    executor: &mut dyn Executor,
    clock: &dyn Clock,
    observer: &mut dyn Observer,
) -> Result<Ending, Error> {
    let rows = History::of_rows(run).into_iter().enumerate();
    let rows = rows
        .map(|(row, history)| RowState::new(run, row, history))
        .collect();
    match (Schedule {
        run,
        rows,
        executor,
        clock,
        observer,
    })
    .take_all()
    {
        Ok(()) => Ok(Ending::Finished),
        Err(Stop::Interrupted) => Ok(Ending::Interrupted),
        Err(Stop::Observer(error)) => Err(error),
    }
}

enum Stop {
    Interrupted,
    Observer(Error),
}

struct RowState {
    history: History,
    /// Complete blocks.
    blocks: usize,
    is_closed: bool,
}

impl RowState {
    fn new(run: &Run, row: usize, history: History) -> Self {
        let Assessment {
            comparisons,
            is_closed,
        } = Assessment::new(run, row, &history);
        let blocks = comparisons
            .iter()
            .map(|comparison| comparison.blocks)
            .max()
            .unwrap_or(0);
        Self {
            history,
            blocks,
            is_closed,
        }
    }

    /// Whether the row is open and another block should end within `seconds` in all.
    fn has_room(&self, seconds: f64) -> bool {
        let (spent, compared) = (self.history.spent(), self.history.seconds);
        !self.is_closed && (self.blocks == 0 || spent + compared / self.blocks as f64 <= seconds)
    }
}

struct Schedule<'a> {
    run: &'a mut Run,
    rows: Vec<RowState>,
    executor: &'a mut dyn Executor,
    clock: &'a dyn Clock,
    observer: &'a mut dyn Observer,
}

impl Schedule<'_> {
    fn take_all(&mut self) -> Result<(), Stop> {
        // Where time is shared, every row gets the two blocks of an interval before any gets more.
        if self.run.settings.total_budget.is_some() {
            while let Some(row) = self.neediest_row().filter(|&row| self.rows[row].blocks < 2) {
                self.take_block(row)?;
            }
        }
        for row in 0..self.rows.len() {
            let allowance = self.allowance(row..self.rows.len());
            while self.rows[row].has_room(allowance) {
                self.take_block(row)?;
            }
        }
        while let Some(row) = self.neediest_row() {
            self.take_block(row)?;
        }
        Ok(())
    }

    fn seconds_spent(&self) -> f64 {
        self.rows.iter().map(|row| row.history.spent()).sum()
    }

    /// The seconds in all that each open row among `rows` may have, if they share what is left.
    fn allowance(&self, rows: std::ops::Range<usize>) -> f64 {
        let budget = self.run.settings.budget;
        let Some(total) = self.run.settings.total_budget else {
            return budget;
        };
        let open = || self.rows[rows.clone()].iter().filter(|row| !row.is_closed);
        let theirs: f64 = open().map(|row| row.history.spent()).sum();
        budget.min((total - self.seconds_spent() + theirs) / open().count().max(1) as f64)
    }

    /// Of the rows that have room for a block, the one with the fewest.
    fn neediest_row(&self) -> Option<usize> {
        (0..self.rows.len())
            .filter(|&row| self.rows[row].has_room(self.allowance(row..row + 1)))
            .min_by_key(|&row| self.rows[row].blocks)
    }

    fn is_in(&self, row: usize, target: usize) -> bool {
        self.rows[row].history.ending(self.run, target).is_none()
    }

    fn take_block(&mut self, row: usize) -> Result<(), Stop> {
        let block = self.rows[row].history.next_block;
        let method = self.rows[row].history.method;
        let mut order: Vec<usize> = (0..self.run.targets.len()).collect();
        let seed = fastrand::Rng::with_seed(self.run.settings.seed).u64(..);
        fastrand::Rng::with_seed(seed ^ ((row as u64) << 32) ^ u64::from(block))
            .shuffle(&mut order);
        if !self.run.rows[row].is_exact() {
            order.extend(order.clone().into_iter().rev());
        }

        let mut lost_a_target = false;
        for target in order {
            let has_candidate = (1..self.run.targets.len()).any(|target| self.is_in(row, target));
            if has_candidate && self.is_in(row, 0) && self.is_in(row, target) {
                self.take_sample(row, target, block)?;
                if self.rows[row].history.method != method {
                    self.rows[row].blocks = 0;
                    return Ok(());
                }
                lost_a_target |= !self.is_in(row, target);
            }
        }

        let state = &mut self.rows[row];
        state.blocks += 1;
        if state.blocks == 1 || lost_a_target || looks::share_at(state.blocks).is_some() {
            state.is_closed = Assessment::new(self.run, row, &state.history).is_closed;
        }
        Ok(())
    }

    fn take_sample(&mut self, row: usize, target: usize, block: u32) -> Result<(), Stop> {
        let timeout = self.run.settings.timeout;
        let method = self.rows[row].history.method;
        let began = self.clock.seconds();
        for attempt in 1..=ATTEMPTS {
            if self.observer.wants_to_stop() {
                return Err(Stop::Interrupted);
            }
            let start = self.clock.seconds();
            let result = self.executor.sample(&Request {
                row: &self.run.rows[row],
                row_index: row,
                target,
                block,
                method,
                timeout: Duration::try_from_secs_f64(timeout).unwrap_or(Duration::MAX),
            });
            let end = self.clock.seconds();
            let may_retry = attempt < ATTEMPTS && end - began < timeout * PATIENCE;
            let outcome = match result {
                Ok(measurement) => checked(measurement),
                // Ctrl-C reaches the browser too, and its death is not the target's fault.
                Err(_) if self.observer.wants_to_stop() => return Err(Stop::Interrupted),
                Err(SampleError::Interrupted) => return Err(Stop::Interrupted),
                Err(SampleError::Skipped(reason)) => Outcome::Skipped(reason),
                Err(SampleError::Unfit { needs, reason }) if needs > method => Outcome::Restarted {
                    method: needs,
                    reason,
                },
                Err(SampleError::Unfit { reason, .. }) => Outcome::Failed(Failure::new(reason)),
                Err(SampleError::Transient(failure)) if may_retry => Outcome::Retried(failure),
                Err(SampleError::Transient(failure) | SampleError::Wrong(failure)) => {
                    Outcome::Failed(failure)
                }
            };
            let is_final = !matches!(outcome, Outcome::Retried(_));
            self.record(Sample {
                row,
                target,
                block,
                seconds: end - start,
                outcome,
            })?;
            if is_final {
                break;
            }
        }
        Ok(())
    }

    fn record(&mut self, sample: Sample) -> Result<(), Stop> {
        let index = self.run.samples.len();
        self.rows[sample.row].history.push(index, &sample);
        self.run.samples.push(sample);

        let settings = &self.run.settings;
        let open = self.rows.iter().filter(|row| row.has_room(settings.budget));
        let by_rows: f64 = open
            .map(|row| (settings.budget - row.history.spent()).max(0.0))
            .sum();
        let seconds_spent = self.seconds_spent();
        let by_total = settings
            .total_budget
            .map_or(f64::INFINITY, |total| total - seconds_spent);
        let progress = Progress {
            run: self.run,
            sample: &self.run.samples[index],
            seconds_spent,
            seconds_left: by_rows.min(by_total).max(0.0),
        };
        self.observer.sampled(&progress).map_err(Stop::Observer)
    }
}

/// A page can report any number, and the run file must stay readable.
pub(crate) fn checked(measurement: Measurement) -> Outcome {
    match measurement.impossible_number() {
        Some(number) => Outcome::Failed(Failure::new(format!("it measured {number}"))),
        None if measurement.values.is_empty() => {
            Outcome::Failed(Failure::new("it measured nothing"))
        }
        None => Outcome::Measured(measurement),
    }
}
