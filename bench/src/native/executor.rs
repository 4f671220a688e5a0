//! Takes the samples of `--native`, and the timings of `cargo bench`.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use planlab_core::Variant;
use planlab_rounds::{Executor, Failure, Measurement, Metric, Request, SampleError};

use super::{Job, Stopwatch, Trial, TrialError};
use crate::catalogue::Workload;

/// A sample repeats a short job, set-up and check included, for about this long.
const SAMPLE_TIME: Duration = Duration::from_millis(20);
const MOST_ITERATIONS: u32 = 100;

/// Counting the heap takes an allocator that would slow every timing in the same program.
const NO_HEAP: &str = "`cargo bench -- memory` gives the native heap";

/// The keys of a measurement's counts.
pub const COUNT_NAMES: [&str; 4] = ["visited", "holes skipped", "tags validated", "DOM edits"];

pub struct NativeExecutor {
    variants: Vec<Variant>,
    rows: HashMap<String, Result<RowState, &'static str>>,
    clock_step: Duration,
}

struct RowState {
    job: Job,
    /// By target.
    trials: HashMap<usize, Trial>,
    /// Settled by the first sample, and then the same for every target.
    iterations: Option<u32>,
}

impl NativeExecutor {
    /// `variants` are the run's targets, in order. A request finds its workload by id.
    pub fn new(variants: Vec<Variant>, workloads: &[Workload]) -> Self {
        let job = |workload: &Workload| (workload.id.clone(), Job::of(&workload.kind));
        Self::of_jobs(variants, workloads.iter().map(job))
    }

    /// Each row has an id, and a job or the reason why it is skipped.
    pub fn of_jobs(
        variants: Vec<Variant>,
        jobs: impl IntoIterator<Item = (String, Result<Job, &'static str>)>,
    ) -> Self {
        let state = |job: Job| match job.has_time() {
            true => Ok(RowState {
                job,
                trials: HashMap::new(),
                iterations: None,
            }),
            false => Err(NO_HEAP),
        };
        let rows = jobs
            .into_iter()
            .map(|(id, job)| (id, job.and_then(state)))
            .collect();
        Self {
            variants,
            rows,
            clock_step: Stopwatch::step(),
        }
    }
}

impl Executor for NativeExecutor {
    fn sample(&mut self, request: &Request<'_>) -> Result<Measurement, SampleError> {
        let row = match self.rows.get_mut(&request.row.workload) {
            Some(Ok(row)) => row,
            Some(Err(reason)) => return Err(SampleError::Skipped((*reason).into())),
            None => return Err(SampleError::Skipped("it is not a native row".into())),
        };
        let mut measurement = Measurement::default();
        let trial = match row.trials.entry(request.target) {
            Entry::Occupied(entry) => entry.into_mut(),
            // The counting run is also each target's warm-up.
            Entry::Vacant(entry) => {
                let variant = self.variants[request.target];
                let mut trial = Trial::new(row.job.clone(), variant)?;
                let began = Instant::now();
                measurement.counts = counts(&trial)?;
                let fitting = SAMPLE_TIME.div_duration_f64(began.elapsed()) as u32;
                row.iterations
                    .get_or_insert(fitting.clamp(1, MOST_ITERATIONS));
                if let (Job::Steady(steady), Some(&visited)) =
                    (&row.job, measurement.counts.get(COUNT_NAMES[0]))
                {
                    trial = Trial::new(Job::Steady(steady.long_enough(visited)), variant)?;
                }
                entry.insert(trial)
            }
        };

        let (began, repeats) = (Instant::now(), trial.repeats());
        let milliseconds = |time: Duration| time.as_secs_f64() * 1000.0 / repeats as f64;
        for _ in 0..row.iterations.unwrap_or(1) {
            let mut stopwatch = Stopwatch::default();
            trial.run(&mut stopwatch)?;
            if began.elapsed() > request.timeout {
                let cause = format!(
                    "a sample took more than {:?}: raise --timeout",
                    request.timeout
                );
                return Err(SampleError::Transient(Failure::new(cause)));
            }
            measurement = measurement.with(Metric::Time, milliseconds(stopwatch.elapsed));
            measurement.timer_step = Some(milliseconds(self.clock_step * stopwatch.stretches));
        }
        Ok(measurement)
    }
}

fn counts(trial: &Trial) -> Result<BTreeMap<String, u64>, TrialError> {
    let counts = trial.counts()?.into_iter();
    let totals = counts.flat_map(|it| [it.visited, it.holes, it.tags_validated, it.edits]);
    let named = COUNT_NAMES.into_iter().zip(totals);
    Ok(named
        .map(|(name, total)| (name.to_owned(), total / trial.repeats() as u64))
        .collect())
}

impl From<TrialError> for SampleError {
    fn from(error: TrialError) -> Self {
        Self::Wrong(Failure::new(error.to_string()))
    }
}
