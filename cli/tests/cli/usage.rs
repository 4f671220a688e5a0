//! Bad usage gets its cause, its mend and status 2, and leaves nothing behind.

use serde_json::Value;

use crate::support::{Desk, Ran};

#[test]
fn bad_arguments_are_refused() {
    let desk = Desk::new();
    let cases = [
        ("compare base", "give a baseline and"),
        ("compare base plam", "unknown target `plam`"),
        (
            "compare base plan -w table/swop",
            "did you mean `table/swap`",
        ),
        ("compare base plan --throttle 0", "from 1 to 100"),
        ("compare base plan --budget -1", "--budget"),
        ("compare base plan --timeout NaN", "--timeout"),
        ("compare base plan --shard 3/2", "I is from 1 to N"),
        (
            "compare base peer:ember --native",
            "only planlab's own variants",
        ),
        ("compare --resume", "no planlab-report/run.json to resume"),
    ];
    for (arguments, message) in cases {
        desk.run(&format!("planlab {arguments}"))
            .exits(2)
            .says(message);
    }
    assert!(!desk.path("planlab-report").exists());
}

#[test]
fn a_missing_browser_or_a_driver_that_does_not_match_is_named() {
    let desk = Desk::new();
    desk.page("app", 20);
    desk.run("export PATH=/nowhere; planlab compare app app")
        .exits(2)
        .says("--chrome");
    desk.write("old-chrome", "#!/bin/sh\necho Chromium 90.0.4430.212\n");
    desk.run("chmod +x old-chrome; planlab compare app app --chrome ./old-chrome")
        .exits(2)
        .says("does not match the browser, which is version 90");
    assert!(!desk.path("planlab-report").exists());
}

#[test]
fn a_run_file_cannot_choose_a_program_to_start() {
    let desk = Desk::new();
    let run = include_str!("../../../reports/tests/fixtures/format-1.json");
    desk.write(
        "out/run.json",
        &run.replacen(r#""compare","#, r#""compare", "--chrome", "./theirs","#, 1),
    );
    desk.run("planlab compare --resume --out out")
        .exits(2)
        .says("give its whole command");
}

#[test]
fn list_names_every_workload() {
    let listed = Desk::new().run("planlab list --json").exits(0).stdout;
    let listed: Vec<Value> = serde_json::from_str(&listed).unwrap();
    let count = |suite| {
        listed
            .iter()
            .filter(|row| row["id"].as_str().unwrap().starts_with(suite))
            .count()
    };
    assert_eq!(
        ["rere/", "table/", "memory/", "load/", "shape/", "page"].map(count),
        [15, 9, 3, 2, 8, 1]
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut planlab = std::process::Command::new(env!("CARGO_BIN_EXE_planlab"));
    assert_eq!(
        Ran::from(planlab.arg("list").stdout(writer).output().unwrap())
            .exits(0)
            .stderr,
        ""
    );
}

#[test]
fn help_has_examples_and_shells_have_completions() {
    let desk = Desk::new();
    desk.run("planlab compare --help")
        .exits(0)
        .says("planlab compare base plan");
    desk.run("planlab completions bash")
        .exits(0)
        .says("--fail-above");
}
