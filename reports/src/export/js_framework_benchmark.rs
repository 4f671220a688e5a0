//! js-framework-benchmark's result files: one for each app and row, and `results.json`.

use serde_json::{Map, Value, json};

use crate::report::{Group, RowResult};
use crate::text::slug;
use crate::{Measurement, Metric, Part, Upstream, stats};

/// The key of a series in a result file, and how to read it from a load.
type Series = (&'static str, fn(&Measurement) -> Option<f64>);

const CPU: [Series; 3] = [
    ("total", |load| load.value(Metric::Time)),
    ("script", |load| load.value(Metric::Script)),
    ("paint", |load| load.parts.get(&Part::Paint).copied()),
];
const MEMORY: [Series; 1] = [("DEFAULT", |load| load.value(Metric::Memory))];
const UNCOMPRESSED: [Series; 1] = [("DEFAULT", |load| load.parts.get(&Part::Raw).copied())];
const COMPRESSED: [Series; 1] = [("DEFAULT", |load| load.value(Metric::Size))];
const FIRST_PAINT: [Series; 1] = [("DEFAULT", |load| load.value(Metric::FirstPaint))];

/// The benchmarks that a row stands for: id, type and series.
fn benchmarks<'a>(result: &RowResult<'a>) -> Vec<(&'a str, &'static str, &'static [Series])> {
    let Some(Upstream::JsFrameworkBenchmark { id }) = &result.row.upstream else {
        return Vec::new();
    };
    match result.row.metrics.first() {
        Some(Metric::Memory) => vec![(id, "memory", &MEMORY)],
        Some(Metric::FirstPaint) => vec![(id, "size", &FIRST_PAINT)],
        Some(Metric::Size) => {
            vec![
                ("41_size-uncompressed", "size", &UNCOMPRESSED),
                (id, "size", &COMPRESSED),
            ]
        }
        _ => vec![(id, "cpu", &CPU)],
    }
}

/// Ids and names become file names, and an id may come from anybody's run file.
fn file_safe(text: &str) -> String {
    text.replace(
        |c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c),
        "-",
    )
    .chars()
    .take(60)
    .collect()
}

pub(super) fn files(group: &Group) -> Vec<(String, Value)> {
    let (mut files, mut combined) = (Vec::new(), Vec::new());
    for (target, name) in super::distinct_names(group, slug).iter().enumerate() {
        let version = group.runs[0].targets[target]
            .version
            .as_deref()
            .map(file_safe);
        let framework = format!(
            "{name}{}-keyed",
            version.map(|it| format!("-v{it}")).unwrap_or_default()
        );
        for result in &group.rows {
            for (id, kind, series) in benchmarks(result) {
                let (mut described, mut raw) = (Map::new(), Map::new());
                for (key, read) in series {
                    let round = |value: f64| {
                        if kind == "memory" {
                            value
                        } else {
                            (value * 10.0).round() / 10.0
                        }
                    };
                    let values: Vec<f64> = result
                        .measurements(target)
                        .filter_map(read)
                        .map(round)
                        .collect();
                    if !values.is_empty() {
                        described.insert((*key).into(), describe(&values));
                        raw.insert((*key).into(), values.into());
                    }
                }
                if raw.is_empty() {
                    continue;
                }
                combined.push(json!({ "framework": framework, "benchmark": id, "values": raw }));
                let file = json!({
                    "framework": framework,
                    "keyed": true,
                    "benchmark": id,
                    "type": kind,
                    "values": described,
                });
                files.push((format!("results/{framework}_{}.json", file_safe(id)), file));
            }
        }
    }
    if !combined.is_empty() {
        files.push(("results.json".into(), combined.into()));
    }
    files
}

fn describe(values: &[f64]) -> Value {
    let each = || values.iter().copied();
    json!({
        "min": each().reduce(f64::min),
        "max": each().reduce(f64::max),
        "median": stats::median(each()),
        "mean": stats::mean(each()),
        "stddev": stats::variance(values).map(f64::sqrt),
        "values": values,
    })
}
