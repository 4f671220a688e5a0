//! `--fail-above`, `--resume` and `--out`, from the command line. planlab-rounds tests each rule.

use serde_json::json;

use crate::support::Desk;

const NATIVE: &str = "planlab compare base plan --native";

#[test]
fn a_fifth_more_fails_a_gate_of_a_tenth_and_the_report_agrees() {
    let desk = Desk::new();
    desk.page("before", 100);
    desk.page("after", 120);
    desk.run("planlab compare before after --throttle 1 --budget 600 --fail-above 10")
        .exits(1);
    for (percent, status) in [(10, 1), (20, 4), (30, 0)] {
        desk.run(&format!(
            "planlab report planlab-report --fail-above {percent}"
        ))
        .exits(status);
    }
}

#[test]
fn a_run_of_skipped_rows_is_bad_input_and_an_empty_shard_is_not() {
    let desk = Desk::new();
    desk.run(&format!("{NATIVE} -w load/size"))
        .exits(2)
        .says("no row could be measured");
    desk.run("planlab report planlab-report").exits(2);
    desk.run(&format!("{NATIVE} -w load/size --shard 2/2 --fail-above 3"))
        .exits(0);
}

#[test]
fn a_native_run_does_not_resume_on_another_scenario_or_engine() {
    let desk = Desk::new();
    let scenario = |text| json!({"template": text, "state": {"a": 1}, "steps": []}).to_string();
    desk.write("mine.json", &scenario("{{this.a}}"));
    desk.run(&format!("{NATIVE} -w mine.json --budget 0"))
        .exits(0);
    desk.run("planlab compare --resume").exits(0);

    let planlab = env!("CARGO_BIN_EXE_planlab");
    desk.run(&format!(
        "cp '{planlab}' rebuilt; echo >> rebuilt; ./rebuilt compare --resume"
    ))
    .exits(2)
    .says("the engine has changed");
    desk.write("mine.json", &scenario("<b>{{this.a}}</b>"));
    desk.run("planlab compare --resume")
        .exits(2)
        .says("the scenario of mine/render has changed");
}

#[test]
fn every_command_refuses_an_out_folder_with_the_users_own_page() {
    let desk = Desk::new();
    desk.page("app", 20);
    let page = desk.read("app/index.html");
    desk.write(
        "run.json",
        include_str!("../../../reports/tests/fixtures/format-1.json"),
    );
    for command in ["compare app app", "calibrate app", "report run.json"] {
        desk.run(&format!("planlab {command} --out app"))
            .exits(2)
            .says("app/index.html is in the way");
    }
    assert_eq!(desk.read("app/index.html"), page);
    assert_eq!(desk.path("app").read_dir().unwrap().count(), 1);
}
