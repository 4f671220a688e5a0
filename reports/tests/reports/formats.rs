//! What the tables, pages, plots and exports hold.

use std::collections::BTreeMap;

use planlab_reports::Report;
use planlab_rounds::{Failure, Measurement, Metric, Part, PlanPicture, SampleError, Upstream};
use serde_json::{Value, json};

use crate::fake::{self, time};
use crate::fixture::fixture;

fn files(report: &Report) -> BTreeMap<String, String> {
    report.files().unwrap().into_iter().collect()
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn the_timing_table_has_each_sides_p50_by_round() {
    let mut loads = [0, 0];
    let report = fake::measure(fake::run(&["base", "plan"], 1, 100), |request| {
        loads[request.target] += 1;
        time([[102.0, 100.0], [51.0, 50.0]][request.target][loads[request.target] % 2])
    });
    let text = report.terminal(false);
    let line: Vec<&str> = text.lines().nth(2).unwrap().split_whitespace().collect();
    assert_eq!(
        line[..9],
        [
            "suite/row-0",
            "ms",
            "100",
            "/",
            "102",
            "50",
            "/",
            "51",
            "-50.0%"
        ]
    );
    assert!(text.ends_with("Of 1 row: 1 better, 0 worse, 0 the same, 0 unresolved.\n"));
    assert!(!text.contains('\u{1b}') && report.terminal(true).contains("\u{1b}[32mbetter"));
}

#[test]
fn the_summary_has_every_field_even_for_a_failed_row() {
    let summary = parsed(&files(&fixture())["summary.json"]);
    let fields = "workload metric unit baseline candidate baseline_value candidate_value ratio low high verdict";
    for row in summary["rows"].as_array().unwrap() {
        assert!(
            row.as_object()
                .unwrap()
                .keys()
                .take(11)
                .eq(fields.split(' ')),
            "{row}"
        );
    }
}

#[test]
fn markdown_leads_with_the_verdict_and_ends_with_the_command() {
    let markdown = &files(&fixture())["report.md"];
    let sections = [
        "**Of ",
        "# Timing",
        "· GC",
        "# Memory",
        "# Size",
        "# Geometric means, unweighted",
        "# Engine counts",
        "# Sampling",
        "```sh\nplanlab compare base plan",
    ];
    let positions = sections.map(|section| markdown.find(section).expect(section));
    assert!(positions[0] == 0 && positions.is_sorted(), "{markdown}");
}

#[test]
fn the_page_has_every_kind_of_plot_and_fetches_nothing() {
    let html = &files(&fixture())["index.html"];
    let captions = [
        "Change in cost",
        "The ladder: unweighted",
        "against size",
        "of each load",
        "create-1k: by kind",
        "run: by kind",
        "slots are empty",
    ];
    for caption in captions {
        assert!(html.contains(caption), "{caption}");
    }
    for fetch in ["<script", "<link", "src=", "url(", "href=\"http"] {
        assert!(!html.contains(fetch), "{fetch}");
    }
}

#[test]
fn foreign_text_stays_text_and_within_the_terminal() {
    let nasty = format!("=1+1|<img src=x>[a](b)\u{1b}[2J\n`../{}", "long".repeat(30));
    let mut run = fake::run(&[&nasty, &nasty], 2, 100);
    run.settings.command = vec!["planlab".into(), "```; echo $HOME".into()];
    run.rows[0].workload = nasty.clone();
    run.rows[0].plan = Some(PlanPicture {
        template: nasty.clone(),
        instance: nasty.clone(),
    });
    run.rows[0].upstream = Some(Upstream::JsFrameworkBenchmark { id: nasty.clone() });
    let report = fake::measure(run, |request| match request.row_index {
        0 => {
            let counts = [(nasty.clone(), 1)].into();
            Ok(Measurement {
                counts,
                ..time(10.0)?.with_part(Part::Gc, 1.0)
            })
        }
        _ => Err(SampleError::Wrong(Failure {
            cause: nasty.clone(),
            console: vec![nasty.clone()],
        })),
    });

    let terminal = report.terminal(false);
    assert!(!terminal.contains('\u{1b}'));
    assert!(
        terminal.lines().all(|line| line.chars().count() <= 100),
        "{terminal}"
    );
    for (name, text) in files(&report) {
        assert!(!name.contains("../") && !text.contains('\u{1b}'), "{name}");
        if name.ends_with(".csv") {
            let records = csv::Reader::from_reader(text.as_bytes()).into_records();
            assert!(
                records
                    .map(Result::unwrap)
                    .all(|it| it.iter().all(|cell| !cell.starts_with('=')))
            );
            assert!(text.contains("'=1+1"), "{name}");
        } else if !name.ends_with(".json") {
            assert!(!text.contains("<img"), "{name}");
        }
    }
    let markdown = &files(&report)["report.md"];
    assert!(!markdown.contains("1|") && !markdown.contains("[a](b)"));
    assert!(
        markdown.ends_with("````sh\nplanlab '```; echo $HOME'\n````\n"),
        "{markdown}"
    );
}

#[test]
fn a_run_with_no_samples_or_only_zeros_still_draws() {
    let empty = Report::new(vec![fake::run(&["a", "b"], 2, 100)]);
    assert!(files(&empty)["report.md"].contains("Not measured yet"));
    let zeros = fake::measure(fake::run(&["a", "b"], 1, 100), |_| time(0.0));
    assert!(files(&zeros)["report.md"].contains("Too short for the timer"));
    let no_rows = Report::new(vec![fake::run(&["a", "b"], 0, 100)]);
    assert_eq!(parsed(&files(&no_rows)["summary.json"])["rows"], json!([]));
}

#[test]
fn the_export_for_github_action_benchmark_turns_a_frame_rate_into_time() {
    let report = fixture();
    let files = files(&report);

    let entries = parsed(&files["exports/github-action-benchmark.json"]);
    let fps = report
        .comparisons()
        .find(|it| it.metric == Metric::Fps)
        .unwrap();
    let frame = 1000.0 / fps.baseline_value.unwrap();
    assert_eq!(
        entries[0],
        json!({"name": "rere/dbmon fps (base)", "unit": "ms a frame", "value": frame})
    );
}
