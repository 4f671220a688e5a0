//! The files from which js-framework-benchmark builds its table of results.
//!
//! That suite lists the apps under `frameworks/`, and opens only the result files that are named
//! after one of them and its version. So each target gets an app with nothing but a manifest.

use planlab_rounds::{Measurement, Metric, Part, RowResult, Target, Upstream, stats};
use serde_json::{Map, Value, json};

use crate::group::Group;
use crate::text::slug;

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

fn has_value(result: &RowResult, target: usize) -> bool {
    benchmarks(result).iter().any(|(_, _, series)| {
        let (_, read) = series[0];
        result.measurements(target).any(|load| read(load).is_some())
    })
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

/// A target as an app of that suite.
struct App {
    /// The prefix keeps an export from overwriting that suite's own apps and results.
    folder: String,
    version: String,
    is_keyed: bool,
}

impl App {
    fn new(name: &str, target: &Target) -> Self {
        Self {
            folder: format!("planlab-{name}"),
            version: file_safe(super::short_version(target).unwrap_or_default()),
            is_keyed: !target.name.split('/').any(|part| part == "non-keyed"),
        }
    }

    fn kind(&self) -> &'static str {
        if self.is_keyed { "keyed" } else { "non-keyed" }
    }

    /// What the suite's server makes of the manifest, and so how result files must begin.
    fn full_name(&self) -> String {
        match self.version.as_str() {
            "" => format!("{}-{}", self.folder, self.kind()),
            version => format!("{}-v{version}-{}", self.folder, self.kind()),
        }
    }

    /// The server passes over a folder that lacks either file.
    fn manifests(&self) -> [(String, Value); 2] {
        let path = |file| format!("frameworks/{}/{}/{file}", self.kind(), self.folder);
        let package = json!({
            "private": true,
            "js-framework-benchmark": { "frameworkVersion": self.version },
        });
        let lock = json!({ "lockfileVersion": 3, "packages": {} });
        [
            (path("package.json"), package),
            (path("package-lock.json"), lock),
        ]
    }
}

/// Lower case, since some file systems ignore case. The viewer cuts `-keyed` out of a heading
/// wherever it first appears, so the suite's own folders are left out.
fn app_name(target: &str) -> String {
    let parts: Vec<&str> = target
        .split('/')
        .filter(|part| !["frameworks", "keyed", "non-keyed"].contains(part))
        .collect();
    slug(&parts.join("/")).to_ascii_lowercase()
}

/// Each file by its path in the export's folder. There are none if the group has no row of the suite.
pub(super) fn files(group: &Group) -> Vec<(String, Value)> {
    let (mut files, mut combined) = (Vec::new(), Vec::new());
    let names = super::distinct_names(group, app_name);
    let targets = super::targets_in_suite(group, has_value);
    let rows = super::shared_rows(group, &targets, has_value);
    for target in targets {
        let app = App::new(&names[target], &group.runs[0].targets[target]);
        let framework = app.full_name();
        files.extend(app.manifests());
        for result in &rows {
            for (id, kind, series) in benchmarks(result) {
                // The viewer throws on a series that is absent, so one with no values is still there.
                let series: Vec<(&str, Vec<f64>)> = series
                    .iter()
                    .map(|&(key, read)| {
                        (key, result.measurements(target).filter_map(read).collect())
                    })
                    .collect();
                if series[0].1.is_empty() {
                    continue;
                }
                let by_key = |convert: fn(&[f64]) -> Value| -> Map<String, Value> {
                    series
                        .iter()
                        .map(|(key, values)| (key.to_string(), convert(values)))
                        .collect()
                };
                let raw = by_key(|values| values.into());
                combined.push(json!({ "framework": framework, "benchmark": id, "values": raw }));
                let file = json!({
                    "framework": framework,
                    "keyed": app.is_keyed,
                    "benchmark": id,
                    "type": kind,
                    "values": by_key(describe),
                });
                files.push((format!("results/{framework}_{}.json", file_safe(id)), file));
            }
        }
    }
    if combined.is_empty() {
        return Vec::new();
    }
    files.push(("results.json".into(), combined.into()));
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
