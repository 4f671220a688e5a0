//! An output directory that also holds files of the user's.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use planlab_rounds::{Error, Measurement, Metric, Recorder, check_directory, load, write_report};

use crate::fake::{self, Planted};
use crate::files::{record, report_files};

/// Enough of each file of a report by release 0.1.0 to know it by.
const RELEASED: [(&str, &str); 11] = [
    ("summary.json", "{\n  \"rows\": [],\n  \"means\": []\n}\n"),
    (
        "report.md",
        "**Of 1 row: 0 better, 1 worse, 0 the same, 0 unresolved.**\n",
    ),
    (
        "index.html",
        "<title>b against a - planlab</title>\n<dt>planlab</dt><dd>0.1.0</dd>",
    ),
    (
        "changes.svg",
        "<svg width=\"580\" height=\"336\">\n← better · worse →",
    ),
    (
        "plots/load-size-by-kind.svg",
        "<svg width=\"580\" height=\"152\">",
    ),
    (
        "exports/summary.csv",
        "run,workload,metric,unit,baseline,candidate",
    ),
    (
        "exports/samples.csv",
        "run,workload,throttle,target,block,load",
    ),
    (
        "exports/github-action-benchmark.json",
        r#"[{"name":"page time (a)"}]"#,
    ),
    (
        "exports/rere-benchmark-2.json",
        r#"{"date":"2027-01-02T16:00:00Z","sha":"","args":{}}"#,
    ),
    (
        "exports/js-framework-benchmark/results.json",
        r#"[{"framework":"a-keyed"}]"#,
    ),
    (
        "exports/js-framework-benchmark/results/a-keyed_01_run1k.json",
        r#"{"framework":"a-keyed"}"#,
    ),
];

fn write(path: PathBuf, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn contents(directory: &Path) -> BTreeMap<PathBuf, String> {
    let entries = walkdir::WalkDir::new(directory).into_iter().flatten();
    let read = |path: PathBuf| Some((path.clone(), fs::read_to_string(path).ok()?));
    entries.filter_map(|it| read(it.into_path())).collect()
}

fn only_shelf(directory: &Path) -> PathBuf {
    let shelves = Vec::from_iter(fs::read_dir(directory.join("previous")).unwrap().flatten());
    assert_eq!(shelves.len(), 1);
    shelves[0].path()
}

fn empty(_: &Path) {}

fn with_a_report(directory: &Path) {
    record(directory, 30.0);
}

fn with_a_killed_run(directory: &Path) {
    Recorder::start(directory, fake::run(&["a", "b"], 1, 100)).unwrap();
}

fn with_a_released_report(directory: &Path) {
    with_a_killed_run(directory);
    for (name, text) in RELEASED {
        write(directory.join(name), text);
    }
}

#[test]
fn a_file_of_the_users_under_one_of_our_names_is_refused_and_nothing_is_touched() {
    let names = [
        "index.html",
        "report.md",
        "summary.json",
        "changes.svg",
        "run.json",
        "planlab-files.json",
        "plots/mine.svg",
        "exports/deep/mine.csv",
    ];
    for prepare in [
        empty,
        with_a_report,
        with_a_killed_run,
        with_a_released_report,
    ] {
        for name in names {
            let directory = tempfile::tempdir().unwrap();
            let path = directory.path();
            prepare(path);
            write(path.join(name), "{}");
            let before = contents(path);

            let run = fake::run(&["a", "b"], 1, 100);
            let runs = load(path).unwrap_or(vec![run.clone()]);
            let errors = [
                check_directory(path).err(),
                Recorder::start(path, run.clone()).err(),
                Recorder::resume(path, run).err(),
                write_report(path, &runs, &report_files()).err(),
            ];
            for error in errors {
                assert!(
                    matches!(error, Some(Error::NotOurs(at)) if at == path.join(name)),
                    "{name}"
                );
            }
            assert_eq!(contents(path), before);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_never_written_through() {
    for name in ["index.html", "plots", "run.json"] {
        let directory = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink("elsewhere", directory.path().join(name)).unwrap();
        assert!(matches!(
            check_directory(directory.path()),
            Err(Error::NotOurs(_))
        ));
    }
}

#[test]
fn a_file_that_appears_during_the_run_is_kept() {
    let directory = tempfile::tempdir().unwrap();
    let recorder = Recorder::start(&directory, fake::run(&["a", "b"], 1, 100)).unwrap();
    let page = directory.path().join("index.html");
    write(page.clone(), "mine");
    assert!(matches!(
        recorder.finish(&report_files()),
        Err(Error::NotOurs(_))
    ));
    assert_eq!(fs::read_to_string(page).unwrap(), "mine");
}

#[test]
fn a_report_of_the_first_release_moves_into_previous() {
    let directory = tempfile::tempdir().unwrap();
    with_a_released_report(directory.path());
    record(directory.path(), 30.0);
    let shelf = only_shelf(directory.path());
    for (name, text) in RELEASED {
        assert_eq!(fs::read_to_string(shelf.join(name)).unwrap(), text);
    }
    assert!(!directory.path().join("exports").exists());
}

#[test]
fn files_that_are_in_no_ones_way_stay_where_they_are() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path();
    let mut recorder = Recorder::start(path, fake::run(&["a", "b"], 1, 0)).unwrap();
    let mut executor = Planted(|_: &planlab_rounds::Request| {
        write(path.join("traces/ours.json"), "[]");
        Ok(Measurement {
            trace: Some("out/traces/ours.json".into()),
            ..Measurement::of(Metric::Time, 1.0)
        })
    });
    recorder.measure(&mut executor, &mut ()).unwrap();
    recorder.finish(&report_files()).unwrap();

    let names = [
        "traces/mine.json",
        "plots/.DS_Store",
        "run.json.new",
        "src/index.html",
    ];
    for name in names {
        write(path.join(name), "mine");
    }
    record(path, 30.0);
    for name in names {
        assert_eq!(fs::read_to_string(path.join(name)).unwrap(), "mine");
    }
    assert!(only_shelf(path).join("traces/ours.json").exists());
}
