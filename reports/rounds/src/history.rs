//! One row's samples, sorted into blocks. The schedule and the report both read a run through it.

use crate::stats::looks::Looks;
use crate::{Measurement, Method, Outcome, Row, Run, Sample};

/// Positions in [`Run::samples`], so that a history can grow along with its run.
#[derive(Debug, Default)]
pub struct History {
    /// What the attempts since the last restart took.
    pub seconds: f64,
    /// What the attempts up to the last restart took, which budgets count too.
    pub(crate) abandoned_seconds: f64,
    pub method: Method,
    pub(crate) next_block: u32,
    /// Every attempt since the last restart, in the order taken.
    pub samples: Vec<usize>,
    /// The samples at which a target failed or skipped the row. A restart does not undo them.
    endings: Vec<usize>,
    restarts: Vec<usize>,
}

/// The four loads that two targets have in one mirrored block.
pub(crate) struct Block<'a> {
    /// The baseline's first and second load, then the candidate's.
    pub loads: [[&'a Measurement; 2]; 2],
    pub baseline_first: bool,
    pub is_duet: bool,
}

impl History {
    /// The history of each row.
    pub fn of_rows(run: &Run) -> Vec<Self> {
        let begin = |row: &Row| Self {
            method: row.method,
            ..Self::default()
        };
        let mut histories: Vec<Self> = run.rows.iter().map(begin).collect();
        for (index, sample) in run.samples.iter().enumerate() {
            histories[sample.row].push(index, sample);
        }
        histories
    }

    pub(crate) fn push(&mut self, index: usize, sample: &Sample) {
        self.seconds += sample.seconds;
        self.samples.push(index);
        self.next_block = sample.block.saturating_add(1);
        match sample.outcome {
            Outcome::Failed(_) | Outcome::Skipped(_) => self.endings.push(index),
            Outcome::Restarted { method, .. } => {
                self.method = method;
                self.restarts.push(index);
                self.samples.clear();
                self.abandoned_seconds += std::mem::take(&mut self.seconds);
            }
            Outcome::Measured(_) | Outcome::Retried(_) => {}
        }
    }

    pub(crate) fn looks(&self, run: &Run) -> Looks {
        Looks::of(&run.settings, self.method)
    }

    /// What all of the row's attempts took.
    pub(crate) fn spent(&self) -> f64 {
        self.abandoned_seconds + self.seconds
    }

    /// The failure or the skip that took `target` out of the row.
    pub fn ending<'a>(&self, run: &'a Run, target: usize) -> Option<&'a Outcome> {
        let mut endings = self.endings.iter().map(|&index| &run.samples[index]);
        endings
            .find(|sample| sample.target == target)
            .map(|sample| &sample.outcome)
    }

    pub fn attempts<'a>(&'a self, run: &'a Run) -> impl Iterator<Item = &'a Sample> {
        self.samples.iter().map(|&index| &run.samples[index])
    }

    /// Everything that `target` measured, in complete blocks or not.
    pub fn measurements<'a>(
        &'a self,
        run: &'a Run,
        target: usize,
    ) -> impl Iterator<Item = &'a Measurement> {
        self.attempts(run)
            .filter_map(move |sample| match &sample.outcome {
                Outcome::Measured(measurement) if sample.target == target => Some(measurement),
                _ => None,
            })
    }

    /// Whether `target` has measured, failed or skipped the row.
    pub(crate) fn has_answered(&self, run: &Run, target: usize) -> bool {
        self.ending(run, target).is_some() || self.measurements(run, target).next().is_some()
    }

    /// Each method that the row moved on to, and why.
    pub fn restarts<'a>(&'a self, run: &'a Run) -> impl Iterator<Item = (Method, &'a str)> {
        let outcomes = self
            .restarts
            .iter()
            .map(|&index| &run.samples[index].outcome);
        outcomes.filter_map(|outcome| match outcome {
            Outcome::Restarted { method, reason } => Some((*method, reason.as_str())),
            _ => None,
        })
    }

    /// The blocks in which the baseline and `candidate` were each measured twice, mirrored.
    pub(crate) fn blocks<'a>(&self, run: &'a Run, candidate: usize) -> Vec<Block<'a>> {
        let same_block = |&a: &usize, &b: &usize| run.samples[a].block == run.samples[b].block;
        let block = |attempts: &[usize]| {
            let mut loads = attempts.iter().filter_map(|&index| {
                let sample = &run.samples[index];
                let Outcome::Measured(measurement) = &sample.outcome else {
                    return None;
                };
                // The baseline plays a duet with each candidate, and only that one's counts.
                let is_ours = |target| target == 0 || target == candidate;
                (is_ours(sample.target) && sample.partner.is_none_or(is_ours))
                    .then_some((sample.target, measurement))
            });
            let [a, b, c, d] = [loads.next()?, loads.next()?, loads.next()?, loads.next()?];
            let (outer, inner) = ([a.1, d.1], [b.1, c.1]);
            let baseline_first = a.0 == 0;
            let loads = if baseline_first {
                [outer, inner]
            } else {
                [inner, outer]
            };
            (a.0 == d.0 && b.0 == c.0 && a.0 != b.0).then_some(Block {
                loads,
                baseline_first,
                is_duet: self.method == Method::Duet,
            })
        };
        self.samples
            .chunk_by(same_block)
            .filter_map(block)
            .collect()
    }
}
