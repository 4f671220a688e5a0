//! The gate of `cargo bench`, on planted counts.

#![cfg(feature = "probes")]

#[path = "../benches/micro/gate.rs"]
mod gate;

use planlab_bench::native::cases;
use planlab_rounds::Metric::{Allocations, Heap, Instructions};
use planlab_rounds::Status::{Done, Inconclusive, MeasurementFailed, Regressed};
use planlab_rounds::{
    Environment, Measurement, Metric, Recorder, Results, Row, Run, Settings, Status, Target,
};
use tempfile::TempDir;

use gate::Saved;

/// A row's workload and metric, and what `plan` counts where `base` counts 100.
type Count = (&'static str, Metric, f64);

const SAVED: [Count; 4] = [
    ("compile/counter", Allocations, 50.0),
    ("compile/counter", Instructions, 50.0),
    ("compile/counter", Heap, 50.0),
    ("compile/table", Allocations, 50.0),
];

fn counted(counts: &[Count]) -> (TempDir, Results) {
    let directory = TempDir::new().unwrap();
    let rows = counts.iter().map(|it| Row::new(it.0, &[it.1])).collect();
    let targets = ["base", "plan"].map(Target::new).into();
    let run = Run::new(Environment::default(), Settings::default(), targets, rows);
    let mut recorder = Recorder::start(&directory, run).unwrap();
    for (row, &(_, metric, plan)) in counts.iter().enumerate() {
        for (target, count) in [100.0, plan].into_iter().enumerate() {
            let measurement = Measurement::of(metric, count);
            recorder.record_exact(row, target, measurement).unwrap();
        }
    }
    (directory, Results::new(vec![recorder.run().clone()]))
}

fn against_saved(counts: &[Count], filters: &[&str]) -> Status {
    let (directory, _) = counted(&SAVED);
    let cases = cases::select(filters).unwrap();
    let saved = Saved::load(directory.path(), &cases, !filters.is_empty()).unwrap();
    gate::decide(&counted(counts).1, Some(&saved), Some(2.0)).status
}

#[test]
fn with_no_saved_run_a_variant_is_held_to_base() {
    let status = |plan, percent| {
        let (_, results) = counted(&[("compile/table", Allocations, plan)]);
        gate::decide(&results, None, percent).status
    };
    assert_eq!(status(102.0, Some(2.0)), Done);
    assert_eq!(status(103.0, Some(2.0)), Regressed);
    assert_eq!(status(103.0, None), Done);
    assert_eq!(status(f64::NAN, None), MeasurementFailed);
}

#[test]
fn with_a_saved_run_a_variant_is_held_to_its_own_counts() {
    let changed = |row: usize, plan| {
        let mut counts = SAVED;
        counts[row].2 = plan;
        against_saved(&counts, &[])
    };
    assert_eq!(changed(0, 51.0), Done);
    assert_eq!(changed(0, 52.0), Regressed);
    assert_eq!(changed(1, 52.0), Regressed);
    assert_eq!(changed(2, 99.0), Done, "the heap is not gated");
    assert_eq!(changed(2, f64::NAN), MeasurementFailed);
}

#[test]
fn a_saved_count_may_be_missing_only_if_a_filter_left_it_out() {
    assert_eq!(against_saved(&SAVED[..3], &[]), Inconclusive);
    assert_eq!(against_saved(&SAVED[..3], &["compile/counter"]), Done);
    assert_eq!(
        against_saved(&SAVED[..1], &["compile/counter"]),
        Inconclusive
    );
}

#[test]
fn a_saved_run_of_other_rows_is_refused() {
    let (directory, _) = counted(&SAVED);
    let cases = cases::select(&["table/swap"]).unwrap();
    let error = Saved::load(directory.path(), &cases, true).err().unwrap();
    assert!(error.to_string().contains("no counts for these rows"));
}
