//! The output directory and the run file.

use std::fs;
use std::path::Path;

use planlab_rounds::{Error, Recorder, Request, Results, load, write_report};

use crate::fake::{self, Planted, time};

pub fn report_files() -> Vec<(String, String)> {
    let names = ["index.html", "plots/row.svg"];
    names.map(|name| (name.into(), "drawn".into())).into()
}

pub fn record(directory: &Path, candidate: f64) -> Results {
    let mut recorder = Recorder::start(directory, fake::run(&["a", "b"], 1, 100)).unwrap();
    let mut executor = Planted(|request: &Request| time([10.0, candidate][request.target]));
    recorder.measure(&mut executor, &mut ()).unwrap();
    let results = Results::new(vec![recorder.run().clone()]);
    recorder.finish(&report_files()).unwrap();
    results
}

#[test]
fn the_run_file_is_whole_after_every_sample() {
    let directory = tempfile::tempdir().unwrap();
    let mut recorder = Recorder::start(&directory, fake::run(&["a", "b"], 1, 100)).unwrap();
    let mut on_disk = Vec::new();
    let mut executor = Planted(|request: &Request| {
        on_disk.push(load(directory.path()).unwrap()[0].samples.len());
        time([10.0, 30.0][request.target])
    });
    recorder.measure(&mut executor, &mut ()).unwrap();
    assert_eq!(on_disk, Vec::from_iter(0..12));
    assert_eq!(load(directory.path()).unwrap(), [recorder.run().clone()]);
}

#[test]
fn earlier_runs_move_into_previous_and_other_files_stay() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path();
    fs::write(path.join("notes.txt"), "mine").unwrap();
    let reports = [20.0, 30.0, 40.0].map(|candidate| record(path, candidate));

    assert_eq!(load(path).unwrap(), reports[2].runs());
    let shelves: Vec<_> = fs::read_dir(path.join("previous"))
        .unwrap()
        .map(|it| it.unwrap().path())
        .collect();
    assert_eq!(shelves.len(), 2);
    for report in &reports[..2] {
        let shelf = shelves
            .iter()
            .find(|shelf| load(shelf).unwrap() == report.runs())
            .unwrap();
        assert!(shelf.join("index.html").exists() && shelf.join("plots").exists());
    }
    assert!(path.join("notes.txt").exists());

    write_report(path, &load(path).unwrap(), &[]).unwrap();
    assert_eq!(
        fs::read_dir(path.join("previous")).unwrap().count(),
        2,
        "redrawing is no new run"
    );
}

#[test]
fn two_runs_at_once_keep_apart() {
    let directory = tempfile::tempdir().unwrap();
    let run = fake::run(&["first", "first"], 1, 100);
    let first = Recorder::start(&directory, run.clone()).unwrap();
    let second = record(directory.path(), 30.0);
    assert_eq!(load(first.directory()).unwrap()[0], run);
    assert_eq!(
        load(&directory.path().join("concurrent-2")).unwrap(),
        second.runs()
    );
    assert!(matches!(
        Recorder::resume(&directory, run),
        Err(Error::Busy(_))
    ));
}

#[test]
fn a_merged_file_opens_as_its_runs() {
    let directory = tempfile::tempdir().unwrap();
    let merged = Results::new(
        [20.0, 30.0]
            .map(|time| record(directory.path(), time).runs()[0].clone())
            .into(),
    );
    write_report(directory.path(), merged.runs(), &[]).unwrap();
    assert_eq!(load(directory.path()).unwrap(), merged.runs());
}

#[test]
fn a_damaged_or_newer_file_is_named_with_its_cause() {
    let directory = tempfile::tempdir().unwrap();
    let report = record(directory.path(), 30.0);
    let path = directory.path().join("run.json");
    let good = fs::read_to_string(&path).unwrap();
    // At the end of a line: the file's length varies, and a cut inside a number is another error.
    let middle = good[..good.len() / 2].rfind('\n').unwrap();
    let cases = [
        (good[..middle].to_owned(), "EOF while parsing"),
        (String::new(), "EOF while parsing"),
        ("[".repeat(100_000), "damaged"),
        (r#"{"rows": []}"#.to_owned(), "missing field `format`"),
        (r#"{"format": 1, "runs": []}"#.to_owned(), "lists no run"),
        (
            r#"{"format": 2, "shape": "unknown"}"#.to_owned(),
            "newer planlab",
        ),
        (good.replace(r#""target":1"#, r#""target":7"#), "not listed"),
        (good.replace("[30.0]", "[-30.0]"), "impossible value"),
    ];
    for (text, cause) in cases {
        fs::write(&path, text).unwrap();
        let message = load(&path).unwrap_err().to_string();
        assert!(
            message.contains("run.json") && message.contains(cause),
            "{message}"
        );
    }
    fs::write(&path, format!("\u{feff}{}", good.replace('\n', "\r\n"))).unwrap();
    assert_eq!(load(&path).unwrap(), report.runs());
}
