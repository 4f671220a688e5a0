//! The exports against the rules by which the two suites' viewers read them.

use std::collections::{BTreeMap, BTreeSet};

use planlab_reports::Report;
use planlab_rounds::{Measurement, Metric, Request, Row, Run, SampleError, Upstream};
use serde_json::{Value, json};

use crate::fake::{self, Sampled};
use crate::fixture::fixture;

/// rere-benchmark's viewer throws on any other name.
const RERE_FRAMEWORKS: &str = "angular ember ember-canary lit-signals preact react solid solid-1 \
                               solid-2 svelte vue vue-vapor";
const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

/// Every form of target, with names that clash or that no file could have.
const TARGETS: [&[&str]; 7] = [
    &["base", "plan", "sparse", "fused"],
    &["base", "base"],
    &["fused", "peer:ember", "peer:ember@./a.tgz", "peer:ember"],
    &["old/dist", "old-dist", "Old/Dist", "../..", "日本語"],
    &["https://example.test/vue", "http://localhost:1/?a=<b>&c"],
    &["git:HEAD^1", "git:HEAD"],
    &["frameworks/keyed/vue/", "frameworks/non-keyed/vue", "keyed"],
];

/// Two rows of each suite.
fn run(targets: &[&str]) -> Run {
    let mut run = fake::run(targets, 0, 100);
    for name in ["one", "two"] {
        let mut row = Row::new(format!("rere/{name}"), &[Metric::Time]);
        let (name, app, query) = (name.into(), "app".into(), String::new());
        row.upstream = Some(Upstream::RereBenchmark { name, app, query });
        run.rows.push(row);
    }
    for id in ["01_run1k", "05_swap1k"] {
        let mut row = Row::new(format!("table/{id}"), &[Metric::Time]);
        row.upstream = Some(Upstream::JsFrameworkBenchmark { id: id.into() });
        run.rows.push(row);
    }
    for target in &mut run.targets {
        target.version = match target.name.as_str() {
            "peer:ember" => Some("7.5.0-beta.1+a".into()),
            "peer:solid" => Some("2.0.0".into()),
            name => name.starts_with("git:").then(|| COMMIT.into()),
        };
    }
    run
}

/// A target's time is its place among the targets, from 1, so a column shows whose it is.
fn place(request: &Request) -> Sampled {
    Ok(Measurement::of(Metric::Time, request.target as f64 + 1.0))
}

/// The JSON files whose paths begin with `prefix`, by the rest of their paths.
fn exported(report: &Report, prefix: &str) -> BTreeMap<String, Value> {
    let mut files = BTreeMap::new();
    let mut seen = BTreeSet::new();
    for (path, text) in report.files().unwrap() {
        assert!(seen.insert(path.to_lowercase()), "two files are {path}");
        if let Some(rest) = path.strip_prefix(prefix) {
            files.insert(rest.into(), serde_json::from_str(&text).unwrap());
        }
    }
    files
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[derive(Debug)]
struct RereColumn {
    framework: String,
    label: String,
    version: String,
    /// The first value of each row.
    cells: Vec<f64>,
}

/// Reads each file as rere-benchmark's viewer does, and panics where that would throw or show NaN.
fn rere_tables(report: &Report) -> Vec<Vec<RereColumn>> {
    let cell = |entry: &Value| {
        let marks = list(&entry["times"][0]);
        let mark = |name| marks.iter().find(|mark| mark["name"] == name).unwrap();
        match entry["measure"].as_str() {
            Some(name) => mark(name)["detail"].as_f64().unwrap(),
            None => mark(":done")["at"].as_f64().unwrap() - mark(":start")["at"].as_f64().unwrap(),
        }
    };
    let table = |file: &Value| {
        humantime::parse_rfc3339(text(&file["date"])).unwrap();
        assert!(file["environment"]["monitor"]["hz"].is_number());
        let frameworks = list(&file["selections"]["frameworks"]);
        assert_eq!(frameworks.len(), file["results"].as_object().unwrap().len());
        let benches = list(&file["benchmarkInfo"]);
        let column = |framework: &str| {
            assert!(RERE_FRAMEWORKS.split(' ').any(|it| it == framework));
            let entry = |bench: &Value| &file["results"][framework][text(&bench["name"])];
            assert!(
                benches
                    .iter()
                    .all(|it| it["measure"] == entry(it)["measure"])
            );
            RereColumn {
                framework: framework.into(),
                label: text(&file["notes"][framework]["variant"]).into(),
                version: text(&entry(&benches[0])["version"]).into(),
                cells: benches.iter().map(entry).map(cell).collect(),
            }
        };
        frameworks.iter().map(text).map(column).collect()
    };
    let files = exported(report, "exports/rere-benchmark");
    files.values().map(table).collect()
}

/// Finds the results as js-framework-benchmark does, from the apps' folders and manifests. Gives
/// each app's full name, and its first value by benchmark. Panics if a result file is never opened.
fn table_columns(report: &Report) -> BTreeMap<String, BTreeMap<String, f64>> {
    let files = exported(report, "exports/js-framework-benchmark/");
    let mut columns = BTreeMap::new();
    for (path, package) in &files {
        let ["frameworks", kind, folder, "package.json"] = path.split('/').collect::<Vec<_>>()[..]
        else {
            continue;
        };
        assert!(files.contains_key(&path.replace("package.json", "package-lock.json")));
        let name = match text(&package["js-framework-benchmark"]["frameworkVersion"]) {
            "" => format!("{folder}-{kind}"),
            version => format!("{folder}-v{version}-{kind}"),
        };
        let mut cells = BTreeMap::new();
        for (id, series) in [
            ("01_run1k", &["total", "script", "paint"][..]),
            ("05_swap1k", &["total", "script", "paint"]),
            ("22_run-memory", &["DEFAULT"]),
            ("41_size-uncompressed", &["DEFAULT"]),
            ("42_size-compressed", &["DEFAULT"]),
        ] {
            let Some(file) = files.get(&format!("results/{name}_{id}.json")) else {
                continue;
            };
            assert_eq!([&file["framework"], &file["benchmark"]], [&*name, id]);
            assert_eq!(file["keyed"], kind == "keyed");
            let values = |key: &str| list(&file["values"][key]["values"]);
            assert!(
                series
                    .iter()
                    .flat_map(|it| values(it))
                    .all(Value::is_number)
            );
            cells.insert(id.into(), values(series[0])[0].as_f64().unwrap());
        }
        columns.insert(name, cells);
    }
    let results = files.keys().filter(|path| path.starts_with("results/"));
    assert_eq!(results.count(), columns.values().flatten().count());
    columns
}

#[test]
fn rere_benchmark_shows_every_target_under_its_own_name() {
    for targets in TARGETS {
        let tables = rere_tables(&fake::measure(run(targets), place));
        assert_eq!((tables.len(), tables[0].len()), (1, targets.len()));
        for ((column, name), place) in tables[0].iter().zip(targets).zip(1..) {
            assert!(column.label.starts_with(name), "{column:?}");
            assert_eq!(column.cells, [f64::from(place); 2]);
        }
        let labels: BTreeSet<_> = tables[0].iter().map(|it| &it.label).collect();
        assert_eq!(labels.len(), targets.len());
    }
}

#[test]
fn rere_benchmark_gives_a_framework_its_own_logo_and_marks_a_borrowed_one() {
    let targets = ["git:HEAD", "peer:ember", "peer:solid", "a/vue/", "b/vue"];
    let tables = rere_tables(&fake::measure(run(&targets), place));
    let headings = tables[0].iter().map(|it| (&*it.framework, &*it.version));
    assert_eq!(
        headings.collect::<Vec<_>>(),
        [
            ("ember-canary", "0123456789, logo borrowed"),
            ("ember", "7.5.0-beta.1+a"),
            ("solid-2", "2.0.0"),
            ("vue", ""),
            ("solid", "logo borrowed"),
        ]
    );
}

#[test]
fn targets_beyond_rere_benchmarks_twelve_go_in_another_file_with_the_baseline() {
    let tables = rere_tables(&fake::measure(run(&["dist"; 14]), place));
    let places = |table: &Vec<RereColumn>| table.iter().map(|it| it.cells[0] as u8).collect();
    assert_eq!(
        tables.iter().map(places).collect::<BTreeSet<Vec<u8>>>(),
        [(1..=12).collect(), vec![1, 13, 14]].into()
    );
}

#[test]
fn js_framework_benchmark_finds_every_targets_results() {
    for targets in TARGETS {
        let columns = table_columns(&fake::measure(run(targets), place));
        for id in ["01_run1k", "05_swap1k"] {
            let mut places: Vec<usize> = columns.values().map(|it| it[id] as usize).collect();
            places.sort();
            assert_eq!(places, Vec::from_iter(1..=targets.len()), "{targets:?}");
        }
    }
}

#[test]
fn js_framework_benchmarks_own_apps_are_never_overwritten() {
    let targets = ["frameworks/keyed/vue", "frameworks/non-keyed/art", "git:a"];
    let columns = table_columns(&fake::measure(run(&targets), place));
    assert_eq!(
        Vec::from_iter(columns.keys()),
        [
            "planlab-art-non-keyed",
            "planlab-git-a-v0123456789-keyed",
            "planlab-vue-keyed"
        ]
    );
}

#[test]
fn what_was_not_measured_leaves_no_gap_that_a_viewer_throws_on() {
    let report = fake::measure(run(&["a", "b", "c"]), |request| {
        match (request.target, request.row.workload.as_str()) {
            (2, _) | (1, "rere/one" | "table/01_run1k") => {
                Err(SampleError::Skipped("no such app".into()))
            }
            _ => place(request),
        }
    });
    let tables = rere_tables(&report);
    let cells: Vec<_> = tables[0].iter().map(|it| &it.cells).collect();
    assert_eq!(cells, [&[1.0], &[2.0]]);
    assert_eq!(
        json!(table_columns(&report)),
        json!({"planlab-a-keyed": {"05_swap1k": 1.0}, "planlab-b-keyed": {"05_swap1k": 2.0}})
    );

    let nothing = fake::measure(run(&["a", "b"]), |_| Err(SampleError::Skipped("".into())));
    assert!(rere_tables(&nothing).is_empty() && table_columns(&nothing).is_empty());
}

#[test]
fn a_stored_run_opens_in_both_viewers_with_its_frame_rates_memory_and_sizes() {
    let report = fixture();
    let rere = &exported(&report, "exports/rere-benchmark")[".json"];
    let kinds = list(&rere["benchmarkInfo"])
        .iter()
        .map(|it| (text(&it["units"]), text(&it["whatsBetter"])));
    assert!(kinds.eq([("FPS", "bigger"), ("ms", "smaller")]));
    assert!(rere_tables(&report)[0].iter().all(|it| it.cells.len() == 2));
    // Its `table/swap` failed.
    assert_eq!(
        Vec::from_iter(table_columns(&report)["planlab-base-keyed"].keys()),
        [
            "01_run1k",
            "22_run-memory",
            "41_size-uncompressed",
            "42_size-compressed"
        ]
    );

    let create = report
        .comparisons()
        .find(|it| it.workload == "table/create-1k");
    let file = &exported(&report, "exports/js-framework-benchmark/results/")["planlab-plan-keyed_01_run1k.json"];
    for series in ["total", "script", "paint"] {
        let loads = list(&file["values"][series]["values"]).len();
        assert_eq!(loads, 2 * create.unwrap().blocks);
    }
}
