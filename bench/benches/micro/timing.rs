//! Time: criterion's estimate for each variant, then mirrored blocks for the verdict.
//!
//! criterion times one variant after the other, so a drift in the machine reads as a difference.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Context;
use criterion::{Criterion, SamplingMode};
use planlab_bench::native::cases::Case;
use planlab_bench::native::{NativeExecutor, Stopwatch, Trial, TrialError};
use planlab_core::Variant;
use planlab_rounds::{Executor, Measurement, Part, Recorder, Request, SampleError};

/// The blocks' default budgets, for one row and for all.
pub const ROW_SECONDS: f64 = 30.0;
pub const TOTAL_SECONDS: f64 = 150.0;

pub fn record(
    cases: &[Case],
    recorder: &mut Recorder,
    criterion_home: &Path,
) -> anyhow::Result<()> {
    let mut estimates = HashMap::new();
    for case in cases
        .iter()
        .filter(|case| case.job.has_time() && !case.is_large())
    {
        for (target, &variant) in Variant::ALL.iter().enumerate() {
            if let Some(estimate) = estimate(case, variant, criterion_home)? {
                estimates.insert((case.id.clone(), target), estimate);
            }
        }
    }
    let jobs = cases
        .iter()
        .map(|case| (case.id.clone(), Ok(case.job.clone())));
    let native = NativeExecutor::of_jobs(Variant::ALL.to_vec(), jobs);
    eprintln!("Taking mirrored blocks, for the verdicts on time");
    recorder.measure(&mut Blocks { native, estimates }, &mut ())?;
    Ok(())
}

/// criterion's mean in milliseconds. Nothing if the trial fails, which the blocks then report.
fn estimate(case: &Case, variant: Variant, home: &Path) -> anyhow::Result<Option<f64>> {
    let trial = Trial::new(case.job.clone(), variant)?;
    let time = |iterations: u64| -> Result<Duration, TrialError> {
        let mut stopwatch = Stopwatch::default();
        (0..iterations).try_for_each(|_| trial.run(&mut stopwatch))?;
        Ok(stopwatch.elapsed / case.job.repeats() as u32)
    };
    let began = Instant::now();
    if time(1).is_err() {
        return Ok(None);
    }
    // criterion counts set-up against this time, and warns if its ten samples do not fit.
    let allowed = (began.elapsed() * 12).max(Duration::from_millis(250));

    let name: String = case
        .id
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-")
        .chars()
        .take(60)
        .collect();
    let mut criterion = Criterion::default()
        .output_directory(home)
        .without_plots()
        .sample_size(10)
        .nresamples(2000)
        .warm_up_time(Duration::from_millis(30))
        .measurement_time(allowed);
    let mut group = criterion.benchmark_group(&name);
    group
        .sampling_mode(SamplingMode::Flat)
        .bench_function(variant.name(), |bencher| {
            bencher.iter_custom(|iterations| {
                time(iterations).expect("a trial that passed once passes again")
            });
        });
    group.finish();

    let path = home
        .join(name)
        .join(variant.name())
        .join("new/estimates.json");
    let text =
        fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let estimates: serde_json::Value = serde_json::from_str(&text)?;
    let nanoseconds = estimates["mean"]["point_estimate"]
        .as_f64()
        .context("criterion gave no mean")?;
    Ok(Some(nanoseconds / 1e6))
}

/// The native executor, with criterion's estimate set beside each sample.
struct Blocks {
    native: NativeExecutor,
    estimates: HashMap<(String, usize), f64>,
}

impl Executor for Blocks {
    fn sample(&mut self, request: &Request<'_>) -> Result<Measurement, SampleError> {
        let mut measurement = self.native.sample(request)?;
        let estimate = self
            .estimates
            .get(&(request.row.workload.clone(), request.target));
        measurement
            .parts
            .extend(estimate.map(|&estimate| (Part::Criterion, estimate)));
        Ok(measurement)
    }
}
