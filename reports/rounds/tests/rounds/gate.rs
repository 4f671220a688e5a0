//! `--fail-above`: when a row stops, and the status that a run earns.

use planlab_rounds::Status::{BadInput, Done, Inconclusive, MeasurementFailed, Regressed};
use planlab_rounds::{
    Decision, Environment, Failure, Measurement, Metric, Request, Results, Run, SampleError,
    Status, Verdict, against, load, write_report,
};

use crate::fake::{self, Sampled, time};
use crate::schedule::StopAfter;

fn gated(rows: usize, budget: usize, percent: f64) -> Run {
    let mut run = fake::run(&["a", "b"], rows, budget);
    run.settings.fail_above = Some(percent);
    run
}

/// The status of the command that measures `run`, which a report of its file must repeat.
#[track_caller]
fn status(run: Run, sample: impl FnMut(&Request) -> Sampled) -> Status {
    let percent = run.settings.fail_above;
    let results = fake::measure(run, sample);
    let decision = Decision::of_run(&results, percent);
    assert_eq!(decision.reasons.is_empty(), decision.status == Done);

    let directory = tempfile::tempdir().unwrap();
    write_report(directory.path(), results.runs(), &[]).unwrap();
    assert_eq!(
        stored(load(directory.path()).unwrap(), percent),
        decision.status
    );
    decision.status
}

fn stored(runs: Vec<Run>, percent: Option<f64>) -> Status {
    Decision::of_stored(&Results::new(runs), percent).status
}

fn steady(values: [f64; 2]) -> impl FnMut(&Request) -> Sampled {
    let mut jitter = fake::jitter();
    move |request| time(jitter(values[request.target]))
}

fn skip() -> Sampled {
    Err(SampleError::Skipped("no such row".into()))
}

#[test]
fn a_row_goes_on_until_its_interval_is_on_one_side_of_the_gate() {
    let cases = [
        (120.0, Regressed),
        (112.0, Regressed),
        (110.0, Inconclusive),
        (108.0, Done),
        (50.0, Done),
    ];
    for (candidate, expected) in cases {
        assert_eq!(
            status(gated(1, 200, 10.0), steady([100.0, candidate])),
            expected
        );
    }
}

#[test]
fn a_row_that_stopped_for_its_verdict_does_not_pass_a_later_gate() {
    let results = fake::measure(fake::run(&["a", "b"], 1, 200), steady([100.0, 120.0]));
    let mut run = results.runs()[0].clone();
    assert_eq!(stored(vec![run.clone()], Some(10.0)), Inconclusive);
    run.settings.fail_above = Some(10.0);
    assert_eq!(status(run, steady([100.0, 120.0])), Regressed);
}

#[test]
fn a_row_within_the_gate_stops_with_no_verdict() {
    let results = fake::measure(gated(1, 200, 20.0), steady([100.0, 100.0]));
    let row = results.comparisons().next().unwrap();
    assert_eq!((row.verdict, row.blocks), (Verdict::Unresolved, 3));
    assert_eq!(Decision::of_run(&results, Some(20.0)).status, Done);
}

#[test]
fn one_block_shows_nothing() {
    for candidate in [700.0, 100.0, 10.0] {
        assert_eq!(
            status(gated(1, 0, 10.0), steady([100.0, candidate])),
            Inconclusive
        );
    }
}

#[test]
fn a_failure_outranks_a_regression_which_outranks_a_doubt() {
    let sample = |request: &Request| match (request.row_index, request.target) {
        (_, 0) => time(100.0),
        (0, _) => skip(),
        (1, _) => time(200.0),
        _ => Err(SampleError::Wrong(Failure::new("it threw"))),
    };
    assert_eq!(status(gated(2, 100, 10.0), sample), Regressed);
    assert_eq!(status(gated(3, 100, 10.0), sample), MeasurementFailed);
}

#[test]
fn frame_rates_are_gated_on_a_fall_and_never_pass_at_the_baselines_cap() {
    let cases = [
        ([30.0, 20.0], Regressed),
        ([30.0, 29.0], Done),
        ([30.0, 45.0], Done),
        ([30.0, 60.0], Done),
        ([60.0, 30.0], Regressed),
        ([60.0, 56.0], Inconclusive),
        ([60.0, 60.0], Inconclusive),
    ];
    for (rates, expected) in cases {
        let mut run = gated(1, 200, 10.0);
        run.rows[0].metrics = vec![Metric::Fps];
        let sample = |request: &Request| {
            Ok(Measurement {
                fps_cap: Some(60.0),
                ..Measurement::of(Metric::Fps, rates[request.target])
            })
        };
        assert_eq!(status(run, sample), expected, "{rates:?}");
    }
}

#[test]
fn a_row_too_short_for_the_timer_does_not_pass() {
    let sample = |request: &Request| {
        Ok(Measurement {
            timer_step: Some(0.1),
            ..time([0.2, 0.6][request.target])?
        })
    };
    assert_eq!(status(gated(1, 200, 10.0), sample), Inconclusive);
}

#[test]
fn an_exact_row_is_within_the_gate_up_to_its_very_edge() {
    let cases = [
        ([100.0, 114.0], Done),
        ([100.0, 114.001], Regressed),
        ([0.0, 0.0], Done),
        ([0.0, 1.0], Regressed),
    ];
    for (counts, expected) in cases {
        let mut run = gated(1, 0, 14.0);
        run.rows[0].metrics = vec![Metric::Allocations];
        let count = |it: &Request| Ok(Measurement::of(Metric::Allocations, counts[it.target]));
        assert_eq!(status(run, count), expected, "{counts:?}");
    }
}

#[test]
fn only_a_row_that_the_baseline_has_must_be_measured() {
    let cases = [
        ([false, true], Inconclusive),
        ([true, false], Done),
        ([true, true], Done),
    ];
    for (lacks, expected) in cases {
        // The seed decides which target is asked first.
        for seed in 0..8 {
            let mut run = gated(2, 100, 10.0);
            run.settings.seed = seed;
            let sample = |it: &Request| match it.row_index == 1 && lacks[it.target] {
                true => skip(),
                false => time(10.0),
            };
            assert_eq!(status(run, sample), expected, "{lacks:?}");
        }
    }
}

#[test]
fn a_metric_that_only_the_baseline_has_does_not_pass() {
    for (owner, expected) in [(0, Inconclusive), (1, Done)] {
        let mut run = gated(1, 100, 10.0);
        run.rows[0].metrics.push(Metric::Script);
        let sample = |it: &Request| match it.target == owner {
            true => Ok(time(10.0)?.with(Metric::Script, 1.0)),
            false => time(10.0),
        };
        assert_eq!(status(run, sample), expected);
    }
}

#[test]
fn a_run_with_no_row_to_measure_is_bad_input_with_or_without_a_gate() {
    for rows in [0, 2] {
        assert_eq!(status(gated(rows, 100, 10.0), |_| skip()), BadInput);
        assert_eq!(
            status(fake::run(&["a", "b"], rows, 100), |_| skip()),
            BadInput
        );
    }
}

#[test]
fn a_killed_run_never_passes() {
    let whole = fake::measure(gated(2, 100, 50.0), |_| time(10.0));
    for taken in 0..whole.runs()[0].samples.len() {
        let mut run = gated(2, 100, 50.0);
        fake::measure_observed(&mut run, &mut StopAfter(taken), |_| time(10.0));
        let gate = stored(vec![run.clone()], Some(50.0));
        assert!([MeasurementFailed, Inconclusive].contains(&gate), "{taken}");
        assert_eq!(stored(vec![run.clone()], None), Done);
        assert_eq!(status(run, |_| time(10.0)), Done);
    }
}

#[test]
fn a_shard_answers_for_its_own_rows_and_a_report_for_all() {
    let shards = [1, 2, 3].map(|index| {
        let mut run = gated(2, 100, 10.0);
        run.keep_shard(index, 3);
        let results = fake::measure(run, |_| time(10.0));
        assert_eq!(Decision::of_run(&results, Some(10.0)).status, Done);
        results.runs()[0].clone()
    });
    assert!(shards[2].rows.is_empty());
    assert_eq!(stored(shards.to_vec(), Some(10.0)), Done);
    assert_eq!(stored(shards[1..].to_vec(), Some(10.0)), MeasurementFailed);
    assert_eq!(stored(shards[2..].to_vec(), Some(10.0)), MeasurementFailed);
}

#[test]
fn a_figure_that_the_saved_run_has_must_still_be_there() {
    let counted = |rows, count: Sampled| {
        let mut run = fake::run(&["base", "plan"], rows, 8);
        for row in &mut run.rows {
            row.metrics = vec![Metric::Time, Metric::Instructions];
        }
        let results = fake::measure(run, |it| match (it.row_index, it.target) {
            (0, 1) => count.clone(),
            _ => Ok(time(1.0)?.with(Metric::Instructions, 1000.0)),
        });
        results.runs().to_vec()
    };
    let count = |count| Ok(time(count)?.with(Metric::Instructions, count));
    let cases = [
        (2, count(927.0), Done),
        (2, count(928.0), Regressed),
        (3, count(900.0), Done),
        (1, count(900.0), Inconclusive),
        (2, skip(), Inconclusive),
        (
            2,
            Err(SampleError::Wrong(Failure::new("no"))),
            MeasurementFailed,
        ),
    ];
    let saved = counted(2, count(900.0));
    for (rows, now, expected) in cases {
        let compared = against(&counted(rows, now.clone()), &saved, |_, _| true);
        assert_eq!(
            stored(compared, Some(3.0)),
            expected,
            "{rows} rows, {now:?}"
        );
    }
}

fn in_a_browser(run: Run) -> Run {
    let environment = Environment {
        browser: Some("chrome".into()),
        ..run.environment
    };
    Run::new(environment, run.settings, run.targets, run.rows)
}

#[test]
fn in_a_browser_good_news_takes_six_blocks() {
    let cases = [
        (None, 100, 10.0, 6),
        (None, 16, 10.0, 4),
        (None, 100, 300.0, 3),
        (Some(50.0), 100, 100.0, 6),
        (Some(500.0), 100, 300.0, 6),
        (Some(50.0), 100, 300.0, 3),
    ];
    for (percent, budget, candidate, blocks) in cases {
        let mut run = in_a_browser(fake::run(&["a", "b"], 1, budget));
        run.settings.fail_above = percent;
        let results = fake::measure(run, steady([100.0, candidate]));
        assert_eq!(results.comparisons().next().unwrap().blocks, blocks);
    }
}

#[test]
fn a_fast_build_that_fails_one_load_in_four_is_seen_to_fail() {
    let passes = |seed: &u64| {
        let mut random = fastrand::Rng::with_seed(*seed);
        let run = in_a_browser(fake::run(&["a", "b"], 1, 100));
        let results = fake::measure(run, |request| match request.target {
            1 if random.u8(..4) == 0 => Err(SampleError::Wrong(Failure::new("it threw"))),
            target => time([100.0, 10.0][target]),
        });
        results.count(Verdict::Failed) == 0
    };
    assert!((0..1000).filter(passes).count() <= 50);
}
