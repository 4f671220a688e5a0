//! Which rows share a table or a mean, and what the notes say of them.

use planlab_reports::Report;
use planlab_rounds::{Failure, Measurement, Method, Metric, SampleError, Verdict};
use serde_json::Value;

use crate::fake::{self, time};

#[test]
fn a_scenario_named_after_a_suite_has_a_mean_of_its_own() {
    let mut run = fake::run(&["a", "b"], 4, 12);
    for (row, name) in run
        .rows
        .iter_mut()
        .zip(["swap", "render", "clear", "update"])
    {
        row.workload = format!("table/{name}");
    }
    let report = fake::measure(run, |request| {
        time([10.0, [20.0, 5.0][request.row_index % 2]][request.target])
    });
    let means = report.means();
    let means = means
        .iter()
        .map(|mean| format!("{} {:.1}", mean.suite, mean.ratio));
    assert_eq!(
        Vec::from_iter(means),
        ["table/ 2.0", "table/render+update 0.5"]
    );
}

#[test]
fn more_frames_are_better_in_means() {
    let mut run = fake::run(&["a", "b"], 2, 100);
    run.rows[0].metrics = vec![Metric::Fps];
    let report = fake::measure(run, |request| match request.row_index {
        0 => Ok(Measurement::of(Metric::Fps, [10.0, 20.0][request.target])),
        _ => time([80.0, 10.0][request.target]),
    });
    let [mean] = &report.means()[..] else {
        panic!("{:?}", report.means())
    };
    let [low, high] = mean.interval().unwrap();
    assert!((mean.ratio - 0.25).abs() < 1e-9 && low < 0.25 && 0.25 < high);
    assert_eq!(mean.verdict, Verdict::Better);
}

/// `cargo test -p planlab-reports a_mean -- --nocapture` prints the figures.
#[test]
fn a_mean_covers_the_truth_and_is_far_narrower_than_its_rows() {
    for (changes, precision) in [([1.0; 9], None), ([1.06; 9], None), ([1.06; 9], Some(0.03))] {
        let (mut misses, mut narrowing) = (0, 0.0);
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut run = fake::run(&["a", "b"], changes.len(), 4 * 30);
            (run.settings.seed, run.settings.precision) = (seed, precision);
            let report = fake::measure(run, |request| {
                let noise = (0..3).map(|_| 0.12 * random.f64()).sum::<f64>().exp();
                time(30.0 * noise * [1.0, changes[request.row_index]][request.target])
            });
            let [low, high] = report.means()[0].interval().unwrap();
            misses += usize::from(!(low..=high).contains(&changes[0]));
            let rows = report
                .comparisons()
                .map(|it| it.high.unwrap() - it.low.unwrap());
            narrowing += rows.sum::<f64>() / changes.len() as f64 / (high - low) / 200.0;
        }
        println!(
            "{:?} {precision:?}: {misses} of 200 miss, {narrowing:.1} times narrower",
            changes[0]
        );
        assert!(misses <= 10 && narrowing > 3.5);
    }
}

#[test]
fn the_report_tells_cpu_time_from_the_clocks() {
    let mut run = fake::run(&["a", "b"], 2, 100);
    run.environment.browser = Some("chrome".into());
    run.rows[0].method = Method::Duet;
    let report = fake::measure(run, |request| {
        Ok(Measurement {
            slowdown: Some([8.2, 5.0][request.row_index]),
            ..Measurement::of(Metric::Time, [10.0, 30.0][request.target])
        })
    });
    let text = report
        .terminal(false)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    for part in [
        "row-0 CPU ms",
        "row-1 ms",
        "core. The measured slowdown was 8.2x",
        "time. The measured slowdown was 5.0x",
    ] {
        assert!(text.contains(part), "{part}: {text}");
    }
    let files = report.files().unwrap();
    let summary: Value = serde_json::from_str(&files[0].1).unwrap();
    assert_eq!(
        [0, 1].map(|row| &summary["rows"][row]["method"]),
        ["duet", "solo"]
    );
}

#[test]
fn shards_split_the_rows_and_keep_the_whole_runs_correction() {
    let measure = |shard: Option<usize>| {
        let mut run = fake::run(&["a", "b"], 5, 8);
        shard.inspect(|&index| run.keep_shard(index, 2));
        let mut values = [10.0, 10.0, 11.0, 11.0].into_iter().cycle();
        fake::measure(run, |_| time(values.next().unwrap()))
    };
    let (whole, first, second) = (measure(None), measure(Some(1)), measure(Some(2)));
    assert!(first.terminal(false).contains("Of 2 shards"));

    let merged = Report::new([first.runs(), second.runs(), first.runs()].concat());
    let lines = |report: &Report| {
        let mut lines: Vec<_> = report
            .comparisons()
            .map(|it| (it.workload.clone(), it.interval()))
            .collect();
        lines.sort_by(|a, b| a.0.cmp(&b.0));
        lines
    };
    assert_eq!(lines(&merged), lines(&whole));
    assert!(!merged.terminal(false).contains("Of 2 shards"));
    let mut elsewhere = second.runs()[0].clone();
    elsewhere.environment.browser = Some("another".into());
    let mixed = Report::new(vec![first.runs()[0].clone(), elsewhere]);
    assert!(!mixed.terminal(false).contains("Of 2 shards"));
    assert_eq!(mixed.terminal(false).matches("Timing").count(), 2);
    assert_eq!(merged.terminal(false).matches("Timing").count(), 1);
}

#[test]
fn runs_of_different_browsers_are_never_pooled() {
    let measure = |browser: &str, candidate: f64| {
        let mut run = fake::run(&["a", "b"], 1, 100);
        run.environment.browser = Some(browser.into());
        fake::measure(run, |request| time([10.0, candidate][request.target])).runs()[0].clone()
    };
    let merged = Report::new(vec![measure("chrome 1", 20.0), measure("chrome 2", 5.0)]);
    assert_eq!(
        [merged.count(Verdict::Worse), merged.count(Verdict::Better)],
        [1, 1]
    );
    assert!(merged.terminal(false).contains("(run 2, chrome 2)"));
}

#[test]
fn notes_give_a_failure_with_its_console_and_count_retaken_samples() {
    let crash = Failure {
        cause: "tab crashed".into(),
        console: vec!["last words".into()],
    };
    let mut crashes_once = true;
    let report = fake::measure(fake::run(&["a", "b"], 2, 100), |it| match it.row_index {
        0 if it.target == 1 => Err(SampleError::Wrong(crash.clone())),
        1 if std::mem::take(&mut crashes_once) => Err(SampleError::Transient(crash.clone())),
        _ => time(10.0),
    });
    let text = report.terminal(false);
    assert!(
        text.contains("suite/row-0 failed on b: tab crashed\n  | last words"),
        "{text}"
    );
    assert!(text.contains("suite/row-1 had to retake 1 of"), "{text}");
}

#[test]
fn a_restarted_row_shows_its_reason_and_only_its_later_samples() {
    let mut run = fake::run(&["a", "b"], 1, 100);
    run.rows[0].throttle = 8.0;
    let report = fake::measure(run, |request| match request.method {
        Method::Unthrottled => time([10.0, 30.0][request.target]),
        _ if request.block == 0 => time(7777.0),
        _ => Err(SampleError::Unfit {
            needs: Method::Unthrottled,
            reason: "b has a worker".into(),
        }),
    });
    let files = report.files().unwrap();
    assert!(files.iter().all(|(_, text)| !text.contains("7777")));
    let file = |name| &files.iter().find(|file| file.0 == name).unwrap().1;
    let markdown = file("report.md");
    assert!(markdown.contains("was measured without a throttle: b has a worker"));
    assert!(
        markdown.contains(" 1x |") && !markdown.contains(" 8x |"),
        "{markdown}"
    );
    let summary: Value = serde_json::from_str(file("summary.json")).unwrap();
    assert_eq!(summary["rows"][0]["throttle"], 1.0);
    assert_eq!(summary["rows"][0].get("noise_removed"), Some(&Value::Null));
}
