//! Holds each target to its own figures in a saved run.
//!
//! Only exact figures take part, since the timings of two runs are not comparable.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Measurement, Metric, Outcome, Row, Run, Sample, Settings, Target};

/// A workload, a target's name and a metric.
type Key<'a> = (&'a str, &'a str, Metric);

/// Runs whose baseline is `saved` and whose candidate is `current`, with a row for each exact
/// figure that either has and that `is_wanted`, given its workload and metric. The side that lacks
/// a figure has skipped its row, so a gate sees what went missing.
pub fn against(
    current: &[Run],
    saved: &[Run],
    is_wanted: impl Fn(&str, Metric) -> bool,
) -> Vec<Run> {
    let mut before: BTreeMap<Key, Vec<Outcome>> = BTreeMap::new();
    for (key, outcome) in saved.iter().flat_map(|run| figures(run, &is_wanted)) {
        if matches!(outcome, Outcome::Measured(_)) {
            before.entry(key).or_default().push(outcome);
        }
    }
    let absent = Outcome::Skipped("it has no such figure".into());
    let mut unmatched: BTreeSet<Key> = before.keys().copied().collect();
    let mut compared: Vec<Run> = current.iter().map(with_no_rows).collect();
    for (run, compared) in current.iter().zip(&mut compared) {
        for (key, now) in figures(run, &is_wanted) {
            unmatched.remove(&key);
            for then in before
                .get(&key)
                .map_or(std::slice::from_ref(&absent), |it| it)
            {
                add_row(compared, key, [then, &now]);
            }
        }
    }
    if let Some(first) = compared.first_mut() {
        for key in unmatched {
            add_row(first, key, [&before[&key][0], &absent]);
        }
    }
    compared.retain(|run| !run.rows.is_empty());
    compared
}

/// Each exact figure as a measurement of its own, or the failure that took its place.
fn figures(run: &Run, is_wanted: impl Fn(&str, Metric) -> bool) -> BTreeMap<Key<'_>, Outcome> {
    let mut figures = BTreeMap::new();
    for sample in &run.samples {
        let (row, target) = (&run.rows[sample.row], &run.targets[sample.target]);
        let metrics = row.metrics.iter().copied();
        for metric in metrics.filter(|&it| it.is_exact() && is_wanted(&row.workload, it)) {
            let outcome = match &sample.outcome {
                Outcome::Measured(measurement) => measurement
                    .value(metric)
                    .map(|value| Outcome::Measured(Measurement::of(metric, value))),
                failed @ Outcome::Failed(_) => Some(failed.clone()),
                _ => None,
            };
            let key = (row.workload.as_str(), target.name.as_str(), metric);
            figures.extend(outcome.map(|outcome| (key, outcome)));
        }
    }
    figures
}

fn with_no_rows(run: &Run) -> Run {
    Run {
        environment: run.environment.clone(),
        settings: Settings {
            shard: None,
            ..run.settings.clone()
        },
        targets: vec![Target::new("saved"), Target::new("current")],
        rows: Vec::new(),
        samples: Vec::new(),
        ..*run
    }
}

fn add_row(run: &mut Run, (workload, target, metric): Key, outcomes: [&Outcome; 2]) {
    let row = run.rows.len();
    run.rows
        .push(Row::new(format!("{workload} ({target})"), &[metric]));
    let sample = |(target, outcome): (usize, &Outcome)| Sample {
        partner: None,
        row,
        target,
        block: 0,
        seconds: 0.0,
        outcome: outcome.clone(),
    };
    run.samples
        .extend(outcomes.into_iter().enumerate().map(sample));
}
