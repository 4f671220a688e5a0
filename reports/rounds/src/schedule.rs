//! Decides which sample comes next, and when to stop.
//!
//! A block is the targets in a random order and then in the reverse: A,B,C,C,B,A. In duets it is
//! each candidate beside the baseline, and then the same in reverse: AB,CA,AC,BA. A candidate that
//! has its answer is left out. All state is derived from the run, so resuming is just calling
//! [`measure`] again.

use std::time::{Duration, Instant};

use crate::budget::Ledger;
use crate::{
    Error, Executor, Failure, Measurement, Method, Outcome, Request, Run, Sample, SampleError,
};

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
        if self.run.settings.total_budget.is_none() {
            for row in 0..self.run.rows.len() {
                while self.ledger.is_waiting(self.run, row) {
                    self.take_block(row)?;
                }
            }
        }
        // A row keeps its turn until it is next assessed, since a change of rows disturbs a browser.
        while let Some(row) = self.ledger.neediest_row(self.run) {
            while !self.take_block(row)? && self.ledger.is_waiting(self.run, row) {}
        }
        Ok(())
    }

    /// Whether a sample of `target` can still tell anything about the row.
    fn is_wanted(&self, row: usize, target: usize) -> bool {
        let state = &self.ledger.rows[row];
        let ending = |target| state.history.ending(self.run, target);
        if ending(0).is_some() {
            return false;
        }
        if target > 0 {
            return state.is_open(self.run, target);
        }
        // A gate must know whether a row that a candidate lacks is one that the baseline has.
        let may_be_lost = |it| {
            matches!(ending(it), Some(Outcome::Skipped(_)))
                && !state.history.has_answered(self.run, 0)
        };
        (1..self.run.targets.len()).any(|it| state.is_open(self.run, it) || may_be_lost(it))
    }

    /// The turns of a block. A turn is one target, or the two of a duet.
    fn turns(&self, row: usize, block: u32, method: Method) -> Vec<Vec<usize>> {
        let seed = fastrand::Rng::with_seed(self.run.settings.seed).u64(..);
        let mut random = fastrand::Rng::with_seed(seed ^ ((row as u64) << 32) ^ u64::from(block));
        let targets = 0..self.run.targets.len();
        let mut turns: Vec<Vec<usize>> = match method {
            Method::Duet => targets.skip(1).map(|it| vec![0, it]).collect(),
            _ => targets.map(|it| vec![it]).collect(),
        };
        random.shuffle(&mut turns);
        turns.iter_mut().for_each(|turn| random.shuffle(turn));
        if !self.run.rows[row].is_exact() {
            let mirror = |turn: &Vec<usize>| turn.iter().rev().copied().collect();
            turns.extend(turns.iter().rev().map(mirror).collect::<Vec<_>>());
        }
        turns
    }

    /// Returns whether the row was assessed afterwards.
    fn take_block(&mut self, row: usize) -> Result<bool, Stop> {
        let block = self.ledger.rows[row].history.next_block;
        let method = self.ledger.rows[row].history.method;
        let turns = self.turns(row, block, method);
        let mut lost_a_target = false;
        for (position, turn) in turns.iter().enumerate() {
            let mut wanted = turn.clone();
            wanted.retain(|&target| self.is_wanted(row, target));
            // The baseline goes without its partner only to show whether it has the row at all.
            let has_candidate = || (1..self.run.targets.len()).any(|it| self.is_wanted(row, it));
            if wanted.is_empty() || wanted != *turn && has_candidate() {
                continue;
            }
            self.take_turn(row, &wanted, block, &turns[position + 1..].concat())?;
            let state = &mut self.ledger.rows[row];
            if state.history.method != method {
                state.assess(self.run, row);
                return Ok(true);
            }
            lost_a_target |= wanted
                .iter()
                .any(|&it| state.history.ending(self.run, it).is_some());
        }
        Ok(self.ledger.rows[row].end_block(self.run, row, lost_a_target))
    }

    /// `rest` are the targets of the samples that follow in this block.
    fn take_turn(
        &mut self,
        row: usize,
        targets: &[usize],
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
            let request = |target| Request {
                row: &self.run.rows[row],
                row_index: row,
                target,
                block,
                method,
                timeout: Duration::try_from_secs_f64(timeout).unwrap_or(Duration::MAX),
            };
            let result = match *targets {
                [first, second] => self
                    .executor
                    .duet(&[first, second].map(request))
                    .map(Vec::from),
                _ => match self.executor.sample(&request(targets[0])) {
                    Ok(measurement) => Ok(vec![measurement]),
                    Err(error) => Err((0, error)),
                },
            };
            let end = self.clock.seconds();
            let may_retry = attempt < ATTEMPTS && end - began < timeout * PATIENCE;
            let outcomes: Vec<_> = match result {
                Ok(measurements) => measurements.into_iter().map(checked).enumerate().collect(),
                // Ctrl-C reaches the browser too, and its death is not the target's fault.
                Err(_) if self.observer.wants_to_stop() => return Err(Stop::Interrupted),
                Err((at, error)) => vec![(at, outcome_of(error, method, may_retry)?)],
            };
            let is_final = !matches!(outcomes[..], [(_, Outcome::Retried(_))]);
            let seconds = (end - start) / outcomes.len() as f64;
            for (at, outcome) in outcomes {
                let sample = Sample {
                    row,
                    target: targets[at],
                    partner: targets.iter().copied().find(|&it| it != targets[at]),
                    block,
                    seconds,
                    outcome,
                };
                self.record(sample, rest)?;
            }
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

fn outcome_of(error: SampleError, method: Method, may_retry: bool) -> Result<Outcome, Stop> {
    Ok(match error {
        SampleError::Interrupted => return Err(Stop::Interrupted),
        SampleError::Skipped(reason) => Outcome::Skipped(reason),
        SampleError::Unfit { needs, reason } if needs > method => Outcome::Restarted {
            method: needs,
            reason,
        },
        SampleError::Unfit { reason, .. } => Outcome::Failed(Failure::new(reason)),
        SampleError::Transient(failure) if may_retry => Outcome::Retried(failure),
        SampleError::Transient(failure) | SampleError::Wrong(failure) => Outcome::Failed(failure),
    })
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
