//! Verdicts, gates and means on planted values.

use planlab_reports::Report;
use planlab_rounds::{Comparison, Limit, Measurement, Metric, Verdict};

use crate::fake::{self, time};

fn steady(metric: Metric, values: [f64; 2], base: &Measurement) -> Comparison {
    let mut jitter = fake::jitter();
    fake::compare(metric, |request| {
        let value = values[request.target];
        Ok(base.clone().with(
            metric,
            if metric.is_exact() {
                value
            } else {
                jitter(value)
            },
        ))
    })
}

fn plain(metric: Metric, values: [f64; 2]) -> Comparison {
    steady(metric, values, &Measurement::default())
}

#[test]
fn the_verdict_follows_the_interval() {
    for (candidate, verdict) in [
        (95.0, Verdict::Better),
        (100.0, Verdict::Same),
        (105.0, Verdict::Worse),
    ] {
        let row = plain(Metric::Time, [100.0, candidate]);
        let [low, high] = row.interval().unwrap();
        assert_eq!((row.verdict, row.blocks), (verdict, 9));
        assert!((low..high).contains(&(candidate / 100.0)));
        let quotient = row.candidate_value.unwrap() / row.baseline_value.unwrap();
        assert!((row.ratio.unwrap() - quotient).abs() < 1e-12);
    }
}

#[test]
fn an_interval_is_students_for_a_case_worked_out_apart() {
    // Each side reads 100 and then 110 in both blocks, so only the repeats give a variance:
    // (ln 1.1)² / 2, pooled 4 to 1 with zero. Student's 98% point for 5 degrees is 2.756509.
    let mut run = fake::run(&["a", "b"], 1, 8);
    run.rows[0].metrics = vec![Metric::Memory];
    let mut values = [100.0, 100.0, 110.0, 110.0].into_iter().cycle();
    let report = fake::measure(run, |_| {
        Ok(Measurement::of(Metric::Memory, values.next().unwrap()))
    });
    let margin = 2.756509 * (1.1_f64.ln().powi(2) / 2.0 * 0.8 / 2.0).sqrt();
    let high = report.comparisons().next().unwrap().high.unwrap();
    assert!((high.ln() - margin).abs() < 1e-6, "{high}");
}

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
fn more_frames_are_better_in_verdicts_gates_and_means() {
    assert_eq!(plain(Metric::Fps, [20.0, 30.0]).verdict, Verdict::Better);
    assert!(!plain(Metric::Fps, [20.0, 30.0]).is_surely_worse_than(0.0));
    assert!(plain(Metric::Fps, [30.0, 20.0]).is_surely_worse_than(10.0));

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

#[test]
fn a_gate_needs_the_whole_interval_past_it() {
    let row = plain(Metric::Time, [100.0, 105.0]);
    assert!(row.is_surely_worse_than(3.0));
    assert!(!row.is_surely_worse_than(5.0));
}

#[test]
fn frame_rates_at_the_cap_get_no_verdict() {
    let capped = Measurement {
        fps_cap: Some(60.0),
        ..Measurement::default()
    };
    let row = steady(Metric::Fps, [59.5, 59.5], &capped);
    assert_eq!(
        (row.verdict, row.limit, row.blocks),
        (Verdict::Unresolved, Some(Limit::FpsCap), 1)
    );
    assert_eq!(
        steady(Metric::Fps, [59.5, 30.0], &capped).verdict,
        Verdict::Worse
    );
}

#[test]
fn timings_near_the_timers_step_get_no_verdict_that_they_cannot_support() {
    let coarse = |values: [f64; 2]| {
        fake::compare(Metric::Time, |request| {
            Ok(Measurement {
                timer_step: Some(0.1),
                ..time(values[request.target])?
            })
        })
    };
    for values in [[0.0, 0.0], [0.0, 0.1], [0.3, 0.3], [0.2, 0.3]] {
        let row = coarse(values);
        assert_eq!(
            (row.verdict, row.limit),
            (Verdict::Unresolved, Some(Limit::TimerStep))
        );
    }
    assert_eq!(coarse([2.0, 2.0]).verdict, Verdict::Unresolved);
    assert_eq!(coarse([0.0, 20.0]).verdict, Verdict::Worse);
    assert_eq!(coarse([20.0, 20.0]).verdict, Verdict::Same);
}

#[test]
fn a_count_may_be_zero() {
    let of = |values| {
        let row = plain(Metric::Allocations, values);
        (row.verdict, row.ratio, row.is_surely_worse_than(50.0))
    };
    assert_eq!(of([0.0, 0.0]), (Verdict::Same, Some(1.0), false));
    assert_eq!(of([5.0, 0.0]), (Verdict::Better, Some(0.0), false));
    assert_eq!(of([0.0, 5.0]), (Verdict::Worse, None, true));
}

#[test]
fn drift_and_the_order_effect_are_reported_and_cancel_out() {
    let mut level = 10.0;
    let row = fake::compare(Metric::Time, |_| {
        level *= 1.01;
        time(level)
    });
    assert!((row.order_effect.unwrap() - 1.01).abs() < 1e-9);
    assert!(row.drift.unwrap() > 1.1);
    assert!((row.ratio.unwrap() - 1.0).abs() < 1e-3);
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
    assert!(first.has_gaps() && first.terminal(false).contains("Of 2 shards"));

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
    assert!(!merged.has_gaps());
    let mut elsewhere = second.runs()[0].clone();
    elsewhere.environment.browser = Some("another".into());
    let mixed = Report::new(vec![first.runs()[0].clone(), elsewhere]);
    assert!(!mixed.has_gaps());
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
fn exact_figures_are_gated_against_a_saved_run() {
    let measure = |plan: f64| {
        let mut run = fake::run(&["base", "plan"], 1, 8);
        run.rows[0].metrics = vec![Metric::Time, Metric::Instructions];
        let count = |target: usize| [1000.0, plan][target];
        fake::measure(run, |it| {
            Ok(time(plan)?.with(Metric::Instructions, count(it.target)))
        })
    };
    let gate = Report::new(vec![
        measure(930.0).runs()[0].against(&measure(900.0).runs()[0]),
    ]);
    let failing = |percent| {
        gate.surely_worse_than(percent)
            .map(|it| it.workload.as_str())
            .collect::<Vec<_>>()
    };
    assert_eq!(gate.comparisons().count(), 2);
    assert_eq!(failing(3.0), ["suite/row-0 (plan)"]);
    assert!(failing(4.0).is_empty());
}
