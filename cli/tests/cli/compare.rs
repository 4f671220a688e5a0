//! Whole comparisons.

use crate::support::{Desk, Ran, signal, wait_until};

#[test]
fn two_pages_are_compared_gated_and_kept_apart_from_a_run_beside_them() {
    let desk = Desk::new();
    desk.page("quick", 20);
    desk.page("slow", 40);
    let line =
        |targets| format!("planlab compare {targets} --throttle 1 --budget 600 --fail-above 10");
    let first = desk.start(&line("quick slow"));
    wait_until(|| desk.recorded("planlab-report").is_some());
    // Stopped, so that it surely holds the folder when the second run starts.
    signal(&first, "STOP");
    let second = desk.start(&line("slow quick")).wait_with_output().unwrap();
    signal(&first, "CONT");

    Ran::from(second)
        .exits(0)
        .says("1 better")
        .says("concurrent-2");
    desk.finish(first)
        .exits(1)
        .says("1 worse")
        .says("surely more than 10% worse");
    for (out, ratio) in [
        ("planlab-report", 2.0),
        ("planlab-report/concurrent-2", 0.5),
    ] {
        let [row] = &desk.summary(out)[..] else {
            panic!("a page is one row")
        };
        assert!(
            (row["ratio"].as_f64().unwrap() - ratio).abs() < 1e-9,
            "{row}"
        );
        assert_eq!(
            [&row["workload"], &row["metric"], &row["unit"]],
            ["page", "time", "ms"]
        );
    }
}

#[test]
fn a_page_that_throws_fails_its_row_and_the_others_go_on() {
    let desk = Desk::new();
    desk.page("good", 20);
    desk.write(
        "bad/index.html",
        "<script>console.log('so far'); throw Error('no luck')</script>",
    );
    desk.run("planlab compare good bad good --throttle 1 --budget 0 -w page -w table/swap")
        .exits(3)
        .says("no luck")
        .says("so far");
    let verdicts: Vec<_> = desk
        .summary("planlab-report")
        .iter()
        .map(|row| row["verdict"].clone())
        .collect();
    assert_eq!(
        verdicts,
        [
            "failed",
            "unresolved",
            "skipped",
            "skipped",
            "skipped",
            "skipped"
        ]
    );
}

#[test]
fn calibrate_finds_its_planted_slowdown() {
    let desk = Desk::new();
    let work = "const end = performance.now() + 30; while (performance.now() < end);";
    let page =
        format!("<script>performance.mark(':start'); {work} performance.mark(':done')</script>");
    desk.write("app/index.html", &page);
    desk.run("planlab calibrate app --throttle 1 --slowdown 900 --budget 0")
        .exits(0)
        .says("identical code was")
        .says("a planted 900% was");
    let rows = desk.summary("planlab-report");
    assert_eq!(
        [&rows[0]["candidate"], &rows[1]["candidate"]],
        ["app", "app +900%"]
    );
    assert!(
        rows[1]["candidate_value"].as_f64().unwrap() >= 300.0,
        "{}",
        rows[1]
    );
}
