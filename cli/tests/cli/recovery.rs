//! Whatever ends a run in Chrome, its samples make a report and `--resume` finishes it.

use crate::support::{Desk, Ran, signal, wait_until};

/// Identical pages need 36 loads to be called the same.
const COMPARE: &str = "planlab compare app app --throttle 1 --budget 600 --out out";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.page("app", 20);
    desk
}

fn ended_by(desk: &Desk, name: &str) -> Ran {
    let planlab = desk.start(COMPARE);
    wait_until(|| {
        desk.recorded("out")
            .is_some_and(|run| run.samples.len() >= 5)
    });
    signal(&planlab, name);
    desk.finish(planlab)
}

fn assert_recovers(desk: &Desk, resume: &str) {
    let before = desk.recorded("out").unwrap().samples;
    desk.run("planlab report out/run.json --out partial")
        .exits(0)
        .says("1 unresolved");
    assert_eq!(desk.summary("partial")[0]["ratio"], 1.0);

    desk.run(resume).exits(0).says("1 the same");
    let after = desk.recorded("out").unwrap().samples;
    assert!(after.len() > before.len() && after.starts_with(&before));
    assert!(!desk.path("out/previous").exists());
}

#[test]
fn after_ctrl_c() {
    let desk = desk();
    ended_by(&desk, "INT").exits(130).says("--resume");
    assert!(desk.read("out/report.md").contains("1 unresolved"));
    desk.run("planlab compare app app --throttle 2 --out out --resume")
        .exits(2)
        .says("throttles");
    assert_recovers(&desk, "planlab compare --resume --out out");
}

#[test]
fn after_kill_9() {
    let desk = desk();
    assert_eq!(ended_by(&desk, "KILL").status, None);
    assert_recovers(&desk, &format!("{COMPARE} --resume"));
}

/// Once the browser is up, planlab alone gets a limit on the size of its files.
#[cfg(target_os = "linux")]
#[test]
fn after_the_disk_fills_up() {
    let desk = desk();
    let planlab = desk.start(COMPARE);
    wait_until(|| desk.recorded("out").is_some());
    let limit = std::process::Command::new("prlimit")
        .args(["--fsize=2500", &format!("--pid={}", planlab.id())])
        .status();
    assert!(limit.unwrap().success());
    desk.finish(planlab)
        .exits(3)
        .says("cannot write")
        .says("--resume")
        .says("1 unresolved");
    assert_recovers(&desk, &format!("{COMPARE} --resume"));
}

#[test]
fn not_after_the_folder_was_rebuilt() {
    let desk = desk();
    let compare = "planlab compare app app --throttle 1 --budget 0 --out out --resume";
    desk.run(compare).exits(0);
    desk.page("app", 20);
    desk.run(compare).exits(0);
    desk.page("app", 30);
    desk.run(compare)
        .exits(2)
        .says("/index.html of app has changed");
}
