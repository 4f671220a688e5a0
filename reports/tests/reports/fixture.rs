//! The frozen run file of format 1, and the folder that its report fills.

use std::fs;
use std::path::Path;

use planlab_reports::Report;
use planlab_rounds::{Verdict, check_directory, load, write_report};

pub fn fixture() -> Report {
    Report::new(
        load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1.json")).unwrap(),
    )
}

/// The fixture is frozen: mend the reader, never the file.
#[test]
fn format_1_opens() {
    let report = fixture();
    let verdict = |workload: &str| {
        report
            .comparisons()
            .find(|it| it.workload == workload)
            .unwrap()
            .verdict
    };
    assert_eq!(verdict("table/create-1k"), Verdict::Better);
    assert_eq!(verdict("rere/dbmon"), Verdict::Better);
    assert_eq!(verdict("load/size"), Verdict::Worse);
    assert_eq!(verdict("table/swap"), Verdict::Failed);
    assert_eq!(verdict("page"), Verdict::Skipped);
}

#[test]
fn every_file_of_a_report_is_known_again_and_moves_with_its_run() {
    let (directory, report) = (tempfile::tempdir().unwrap(), fixture());
    let (path, files) = (directory.path(), report.files().unwrap());
    write_report(path, report.runs(), &files).unwrap();
    check_directory(path).unwrap();

    write_report(path, &[crate::fake::run(&["a", "b"], 1, 1)], &[]).unwrap();
    let shelf = fs::read_dir(path.join("previous")).unwrap().next().unwrap();
    let shelf = shelf.unwrap().path();
    for (name, text) in files {
        assert_eq!(fs::read_to_string(shelf.join(&name)).unwrap(), text);
        assert!(!path.join(name).exists());
    }
}
