//! `planlab report`.

use crate::support::Desk;

const FIXTURE: &str = include_str!("../../../reports/tests/fixtures/format-1.json");

#[test]
fn a_report_is_redrawn_and_only_a_gate_can_fail_it() {
    let desk = Desk::new();
    desk.write("old.json", FIXTURE);
    desk.run("planlab report old.json")
        .exits(0)
        .says("2 failed");
    for file in [
        "run.json",
        "summary.json",
        "report.md",
        "index.html",
        "changes.svg",
        "exports/summary.csv",
    ] {
        assert!(!desk.read(&format!("planlab-report/{file}")).is_empty());
    }
    desk.run("planlab report planlab-report --fail-above 5")
        .exits(3)
        .says("memory/run: plan's memory");
    assert!(!desk.path("planlab-report/previous").exists());
}

#[test]
fn exact_figures_are_gated_against_a_saved_run() {
    let desk = Desk::new();
    desk.write("saved.json", FIXTURE);
    desk.write("new.json", &FIXTURE.replace("[62.9]", "[66.0]"));
    desk.run("planlab report new.json --against saved.json --fail-above 4")
        .exits(1)
        .says("load/size (plan)");
    desk.run("planlab report new.json --against saved.json --fail-above 5")
        .exits(0);
}

#[test]
fn a_bad_run_file_leaves_the_last_report_alone() {
    let desk = Desk::new();
    desk.write("planlab-report/report.md", "kept");
    desk.write("cut.json", &FIXTURE[..5000]);
    desk.run("planlab report cut.json")
        .exits(2)
        .says("cut.json is damaged");
    desk.run("planlab report absent.json")
        .exits(2)
        .says("cannot read absent.json");
    assert_eq!(desk.read("planlab-report/report.md"), "kept");
}
