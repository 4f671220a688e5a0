//! Decides which sample comes next, and when to stop.
//!
//! A block is the targets in a random order and then in the reverse: A,B,C,C,B,A. Each row in turn
//! takes blocks until it is closed or has used its share of the time. What the closed rows left
//! over then goes to the open ones. All state is derived from the run, so resuming is just calling
//! [`measure`] again.

use std::time::{Duration, Instant};

use crate::budget::{BLOCKS_OF_AN_INTERVAL, Ledger};
use crate::comparison::Assessment;
use crate::stats::looks;
use crate::{Error, Executor, Failure, Measurement, Outcome, Request, Run, Sample, SampleError};

/// Attempts at one sample before its target fails the row.
const ATTEMPTS: usize = 3;
/// No attempt begins once the earlier ones took this many timeouts, so a hung driver is tried twice.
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
    /// An estimate, for the case that no row closes before its budget ends. It is no bound, since
    /// a row that has not begun may be slower than the others.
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
    let ledger = Ledger::of(run);
    match (Schedule {
        run,
        ledger,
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

struct Schedule<'a> {
    run: &'a mut Run,
    ledger: Ledger,
    executor: &'a mut dyn Executor,
    clock: &'a dyn Clock,
    observer: &'a mut dyn Observer,
}

impl Schedule<'_> {
    fn take_all(&mut self) -> Result<(), Stop> {
        // Where time is shared, every row gets the two blocks of an interval before any gets more.
        if self.run.settings.total_budget.is_some() {
            while let Some(row) = self.ledger.neediest_row(self.run)
                && self.ledger.rows[row].blocks < BLOCKS_OF_AN_INTERVAL
            {
                self.take_block(row)?;
            }
        }
        let rows = self.run.rows.len();
        for row in 0..rows {
            let allowance = self.ledger.allowance(self.run, row..rows);
            while self.ledger.rows[row].has_room(self.run, allowance) {
                self.take_block(row)?;
            }
        }
        while let Some(row) = self.ledger.neediest_row(self.run) {
            self.take_block(row)?;
        }
        Ok(())
    }

    /// Whether a sample of `target` can still tell anything about the row.
    fn is_wanted(&self, row: usize, target: usize) -> bool {
        let history = &self.ledger.rows[row].history;
        let is_in = |target| history.ending(self.run, target).is_none();
        let mut candidates = 1..self.run.targets.len();
        let has_skipped = |it| matches!(history.ending(self.run, it), Some(Outcome::Skipped(_)));
        // A gate must know whether a row that the candidates lack is one that the baseline has.
        let may_be_lost = target == 0
            && candidates.clone().any(has_skipped)
            && !history.has_answered(self.run, 0);
        is_in(0) && is_in(target) && (candidates.any(is_in) || may_be_lost)
    }

    fn take_block(&mut self, row: usize) -> Result<(), Stop> {
        let block = self.ledger.rows[row].history.next_block;
        let method = self.ledger.rows[row].history.method;
        let mut order: Vec<usize> = (0..self.run.targets.len()).collect();
        let seed = fastrand::Rng::with_seed(self.run.settings.seed).u64(..);
        fastrand::Rng::with_seed(seed ^ ((row as u64) << 32) ^ u64::from(block))
            .shuffle(&mut order);
        if !self.run.rows[row].is_exact() {
            order.extend(order.clone().into_iter().rev());
        }

        let mut lost_a_target = false;
        for (position, &target) in order.iter().enumerate() {
            if self.is_wanted(row, target) {
                self.take_sample(row, target, block, &order[position + 1..])?;
                let state = &mut self.ledger.rows[row];
                if state.history.method != method {
                    state.blocks = 0;
                    return Ok(());
                }
                lost_a_target |= state.history.ending(self.run, target).is_some();
            }
        }

        let state = &mut self.ledger.rows[row];
        state.blocks += 1;
        if state.blocks == 1 || lost_a_target || looks::share_at(state.blocks).is_some() {
            state.is_closed = Assessment::new(self.run, row, &state.history).is_closed;
        }
        Ok(())
    }

    /// `rest` are the targets of the samples that follow in this block.
    fn take_sample(
        &mut self,
        row: usize,
        target: usize,
        block: u32,
        rest: &[usize],
    ) -> Result<(), Stop> {
        let timeout = self.run.settings.timeout;
        let method = self.ledger.rows[row].history.method;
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
            self.record(
                Sample {
                    row,
                    target,
                    block,
                    seconds: end - start,
                    outcome,
                },
                rest,
            )?;
            if is_final {
                break;
            }
        }
        Ok(())
    }

    fn record(&mut self, sample: Sample, rest: &[usize]) -> Result<(), Stop> {
        let index = self.run.samples.len();
        self.ledger.rows[sample.row].history.push(index, &sample);
        self.run.samples.push(sample);

        let sample = &self.run.samples[index];
        let wanted = rest.iter().filter(|&&it| self.is_wanted(sample.row, it));
        let progress = Progress {
            run: self.run,
            sample,
            seconds_spent: self.ledger.seconds_spent(),
            seconds_left: self
                .ledger
                .seconds_left(self.run, sample.row, wanted.count()),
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
