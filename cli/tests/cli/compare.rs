//! Whole comparisons.

use planlab_rounds::{Metric, Outcome};
use serde_json::json;

use crate::support::{Desk, Ran, signal, wait_until};

#[test]
fn base_is_compared_with_plan_in_throttled_chrome() {
    let desk = Desk::new();
    let workloads =
        "-w shape/counter -w rere/one-1k-async -w table/update-10th -w memory/ready -w load/size";
    desk.run(&format!(
        "planlab compare base plan {workloads} --budget 0 --timeout 300"
    ))
    .exits(0)
    .says("Timing: plan against base")
    .says("Memory: plan against base");

    let rows = desk.summary("planlab-report");
    let metrics: Vec<_> = rows.iter().map(|row| &row["metric"]).collect();
    assert_eq!(
        metrics,
        ["time", "time", "time", "script", "memory", "size"]
    );
    assert!(rows.iter().all(|row| row["ratio"].as_f64().unwrap() > 0.0));
    assert_eq!(
        [
            &rows[0]["throttle"],
            &rows[2]["throttle"],
            &rows[4]["throttle"]
        ],
        [8.0, 4.0, 1.0]
    );
    assert!(rows[0]["slowdown"].is_number());

    let run = desk.recorded("planlab-report").unwrap();
    let measured = run
        .samples
        .iter()
        .filter(|it| matches!(it.outcome, Outcome::Measured(_)));
    assert_eq!(measured.count(), 4 * 4 + 2);
    assert!(
        desk.read("planlab-report/index.html")
            .contains("counter: 12 of its")
    );
    assert!(
        desk.path("planlab-report/exports/rere-benchmark.json")
            .exists()
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_page_is_timed_in_duets_unless_it_waits_or_solo_is_asked_for() {
    let desk = Desk::new();
    let pages = [
        (
            "works",
            "for (let step = 0; step < 2e7; step++) self.kept = step",
        ),
        ("waits", "await new Promise((go) => setTimeout(go, 200))"),
    ];
    for (name, body) in pages {
        let script = format!("performance.mark(':start'); {body}; performance.mark(':done')");
        desk.write(
            &format!("{name}/index.html"),
            &format!("<script type=module>{script}</script>"),
        );
    }
    for (arguments, method, words) in [
        ("works works", "duet", "CPU ms"),
        ("works works --solo", "solo", "wall-clock time"),
        ("works waits", "solo", "waits waits for something"),
    ] {
        desk.run(&format!(
            "planlab compare {arguments} --throttle 2 --budget 0"
        ))
        .exits(0)
        .says(words);
        assert_eq!(desk.summary("planlab-report")[0]["method"], method);
    }
    assert!(desk.summary("planlab-report")[0]["candidate_value"].as_f64() > Some(199.0));
}

#[test]
fn a_scenario_is_two_rows_and_a_wrong_dom_is_never_a_timing() {
    let desk = Desk::new();
    let mut scenario =
        json!({"template": "{{this.a}}", "state": {"a": 1}, "steps": [[{"set": "a", "to": 2}]]});
    desk.write("mine.json", &scenario.to_string());
    let frame = |html| json!({"html": html, "ids": [], "log": []});
    scenario["expect"] = json!({"frames": [frame("1"), frame("3")]});
    desk.write("wrong.json", &scenario.to_string());

    for flag in ["--native", "--throttle 1"] {
        desk.run(&format!(
            "planlab compare base plan {flag} -w mine.json -w wrong.json --budget 0"
        ))
        .exits(3);
        let rows = desk.summary("planlab-report");
        let line =
            |row: &serde_json::Value| json!([row["workload"], row["baseline_value"].is_number()]);
        let expected = json!([
            ["mine/render", true],
            ["mine/update", true],
            ["wrong/render", true],
            ["wrong/update", false]
        ]);
        assert_eq!(
            rows.iter().map(line).collect::<serde_json::Value>(),
            expected
        );
    }
}

#[test]
fn shards_of_a_native_run_merge_into_all_its_rows() {
    let desk = Desk::new();
    for shard in [1, 2] {
        let rows = "-w 'shape/*@10' --budget 0";
        desk.run(&format!(
            "planlab compare base plan --native {rows} --shard {shard}/2 --out {shard}"
        ))
        .exits(0);
        assert_eq!(desk.summary(&shard.to_string()).len(), 4);
    }
    desk.run("planlab report 1 --fail-above 5")
        .exits(3)
        .says("Of 2 shards");
    desk.run("planlab report 1/run.json 2/run.json --fail-above 5")
        .exits(4)
        .says("one block gives no interval")
        .says("Of 8 rows");
}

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
fn calibrate_plants_its_slowdown() {
    let desk = Desk::new();
    let work = "const end = performance.now() + 400; while (performance.now() < end);";
    let page =
        format!("<script>performance.mark(':start'); {work} performance.mark(':done')</script>");
    desk.write("app/index.html", &page);
    desk.run("planlab calibrate app --throttle 1 --budget 0")
        .exits(0)
        .says("identical code was unresolved")
        .says("a planted 5% was unresolved");
    let rows = desk.summary("planlab-report");
    assert_eq!(
        [&rows[0]["candidate"], &rows[1]["candidate"]],
        ["app", "app +5%"]
    );
    // A busy machine only adds time, so no load of the planted copy can be under 400 ms and 5%.
    let run = desk.recorded("planlab-report/planted").unwrap();
    let planted = run.samples.iter().filter_map(|it| match &it.outcome {
        Outcome::Measured(load) if it.target == 1 => load.value(Metric::Time),
        _ => None,
    });
    let planted = Vec::from_iter(planted);
    assert!(
        planted.len() == 2 && planted.iter().all(|&time| time > 419.5),
        "{planted:?}"
    );
}
