//! The run in other tools' formats, under `exports/`.

mod csv;
mod js_framework_benchmark;
mod rere_benchmark;
mod rere_frameworks;

use planlab_rounds::{RowResult, Target};
use serde_json::{Value, json};

use crate::group::Group;

pub(crate) fn files(groups: &[Group]) -> Vec<(String, String)> {
    let mut files = vec![
        ("exports/summary.csv".to_owned(), csv::summary(groups)),
        ("exports/samples.csv".to_owned(), csv::samples(groups)),
    ];
    let mut documents = vec![(
        "github-action-benchmark.json".to_owned(),
        github_action_benchmark(groups),
    )];
    for (number, group) in (1..).zip(groups) {
        let suffix = if groups.len() > 1 {
            format!("-{number}")
        } else {
            String::new()
        };
        for (part, results) in (1..).zip(rere_benchmark::files(group)) {
            let name = match part {
                1 => format!("rere-benchmark{suffix}.json"),
                _ => format!("rere-benchmark{suffix}-part-{part}.json"),
            };
            documents.push((name, results));
        }
        let in_folder =
            |(name, results)| (format!("js-framework-benchmark{suffix}/{name}"), results);
        documents.extend(
            js_framework_benchmark::files(group)
                .into_iter()
                .map(in_folder),
        );
    }
    files.extend(
        documents
            .into_iter()
            .map(|(name, json)| (format!("exports/{name}"), format!("{json}\n"))),
    );
    files
}

/// The targets' names after `tidy`, numbered where that leaves two alike, as in an A/A run.
fn distinct_names(group: &Group, tidy: fn(&str) -> String) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (number, name) in (1..).zip(group.targets()) {
        let mut name = tidy(name);
        while name.is_empty() || names.contains(&name) {
            name = format!("{name}_{number}");
        }
        names.push(name);
    }
    names
}

/// Whether a row belongs to some suite and has a value for a target.
type HasValue = fn(&RowResult, usize) -> bool;

/// The targets that have any row of a suite.
fn targets_in_suite(group: &Group, has_value: HasValue) -> Vec<usize> {
    (0..group.targets().len())
        .filter(|&target| group.rows.iter().any(|row| has_value(row, target)))
        .collect()
}

/// The rows that all of `targets` have. Both suites' viewers throw on a gap in some views, and in
/// others leave it out of that column's total, which flatters the target that failed.
fn shared_rows<'a>(
    group: &Group<'a>,
    targets: &[usize],
    has_value: HasValue,
) -> Vec<RowResult<'a>> {
    let is_shared = |row: &RowResult| targets.iter().all(|&target| has_value(row, target));
    group.rows.iter().copied().filter(is_shared).collect()
}

/// The target's version for a column's heading, where a whole commit hash would be too wide.
fn short_version(target: &Target) -> Option<&str> {
    let version = target.version.as_deref()?;
    let is_commit = version.len() >= 40 && version.bytes().all(|byte| byte.is_ascii_hexdigit());
    Some(if is_commit { &version[..10] } else { version })
}

/// For its `customSmallerIsBetter` tool, so a frame rate becomes the time of a frame.
fn github_action_benchmark(groups: &[Group]) -> Value {
    let mut entries = Vec::new();
    for group in groups {
        let names = distinct_names(group, str::to_owned);
        for result in &group.rows {
            for &metric in &result.row.metrics {
                let of_metric = || result.comparisons.iter().filter(|it| it.metric == metric);
                let baseline = of_metric().find_map(|it| Some((0, it.baseline_value?)));
                let candidates =
                    of_metric().filter_map(|it| Some((it.target, it.candidate_value?)));
                for (target, value) in baseline.into_iter().chain(candidates) {
                    let (value, unit) = match metric.more_is_better() {
                        true => (1000.0 / value, "ms a frame"),
                        false => (value, result.unit(metric)),
                    };
                    // CPU time and the clock's must not be drawn as one series.
                    let clock = if result.is_in_duets() { "CPU " } else { "" };
                    let name = format!(
                        "{} {clock}{} ({})",
                        result.row.workload,
                        metric.name(),
                        names[target]
                    );
                    if value.is_finite() {
                        entries.push(
                            json!({ "name": group.titled(&name), "unit": unit, "value": value }),
                        );
                    }
                }
            }
        }
    }
    entries.into()
}
