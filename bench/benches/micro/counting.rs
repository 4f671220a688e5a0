//! The exact figures. Each comes from a process of its own, so all cores can count at once.

use std::process::Command;
use std::sync::{Mutex, mpsc};
use std::thread;

use anyhow::{Context, ensure};
use planlab_bench::native::cases::Case;
use planlab_core::Variant;
use planlab_rounds::{Measurement, Metric, Recorder};

use crate::instructions;

/// Records every exact row. One that cannot be counted fails, and the rest go on.
pub fn record(cases: &[Case], recorder: &mut Recorder) -> anyhow::Result<()> {
    let mut tasks = Vec::new();
    for (index, row) in recorder
        .run()
        .rows
        .iter()
        .enumerate()
        .filter(|(_, row)| row.is_exact())
    {
        let case = cases.iter().find(|case| case.id == row.workload);
        let case = case.context("a row has no case")?;
        tasks.extend((0..Variant::ALL.len()).map(|target| (index, target, case, row.metrics[0])));
    }
    let total = tasks.len();
    let tasks = Mutex::new(tasks.into_iter());
    let next_task = || tasks.lock().ok()?.next();

    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            let sender = sender.clone();
            scope.spawn(move || {
                while let Some(task @ (_, target, case, metric)) = next_task() {
                    let result = count(case, Variant::ALL[target], metric);
                    if sender.send((task, result)).is_err() {
                        return;
                    }
                }
            });
        }
        drop(sender);

        for (done, ((row, target, case, metric), result)) in (1..).zip(results) {
            let name = format!(
                "{} of {} on {}",
                metric.name(),
                case.id,
                Variant::ALL[target].name()
            );
            match &result {
                Ok(_) => eprintln!("[{done}/{total}] counted {name}"),
                Err(error) => eprintln!("error: could not count {name}: {error:#}"),
            }
            // The run records an empty measurement as a failure.
            recorder.record_exact(row, target, result.unwrap_or_default())?;
        }
        Ok(())
    })
}

fn count(case: &Case, variant: Variant, metric: Metric) -> anyhow::Result<Measurement> {
    let per_repeat = |total: f64| total / case.job.repeats() as f64;
    if metric == Metric::Instructions {
        return Ok(Measurement::of(
            metric,
            per_repeat(instructions::count(case, variant)? as f64),
        ));
    }
    let mut probe = Command::new(env!("CARGO_BIN_EXE_heap-probe"));
    let printed = output_of(probe.args([&case.filter, &case.id, variant.name()]))?;
    let (allocations, kept) = printed
        .trim()
        .split_once(' ')
        .context("dhat gave no figures")?;
    let measurement = Measurement::of(Metric::Allocations, per_repeat(allocations.parse()?));
    if !case.job.has_heap() {
        return Ok(measurement);
    }
    let kept: f64 = kept.parse()?;
    ensure!(kept > 0.0, "dhat counted no live heap");
    Ok(measurement.with(Metric::Heap, kept))
}

pub fn output_of(command: &mut Command) -> anyhow::Result<String> {
    let output = command.output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{}: {}",
        output.status,
        complaint.trim()
    );
    Ok(String::from_utf8(output.stdout)?)
}
