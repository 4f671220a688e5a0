//! The order of samples, budgets, retries and resuming.

use std::collections::BTreeSet;

use planlab_rounds::{
    Ending, Failure, Measurement, Metric, Observer, Outcome, Progress, Results, Run, SampleError,
    Verdict,
};

use crate::fake::{self, time};

fn targets_by_block(run: &Run) -> Vec<Vec<usize>> {
    let blocks = run
        .samples
        .chunk_by(|a, b| (a.row, a.block) == (b.row, b.block));
    blocks
        .map(|block| block.iter().map(|sample| sample.target).collect())
        .collect()
}

fn samples_by_row(results: &Results) -> Vec<usize> {
    let run = &results.runs()[0];
    (0..run.rows.len())
        .map(|row| run.samples.iter().filter(|it| it.row == row).count())
        .collect()
}

fn verdicts(results: &Results) -> Vec<Verdict> {
    results
        .comparisons()
        .map(|comparison| comparison.verdict)
        .collect()
}

/// Too noisy to resolve, and the same for every target.
pub fn noise() -> impl FnMut() -> f64 {
    let mut values = [10.0, 30.0, 10.0, 30.0, 20.0, 20.0].into_iter().cycle();
    move || values.next().unwrap()
}

#[test]
fn every_block_is_mirrored_and_every_order_occurs() {
    let mut noise = noise();
    let results = fake::measure(fake::run(&["a", "b", "c"], 1, 300), |_| time(noise()));
    let blocks = targets_by_block(&results.runs()[0]);
    assert_eq!(blocks.len(), 50);
    for block in &blocks {
        assert!(
            block.len() == 6 && block.iter().eq(block.iter().rev()),
            "{block:?}"
        );
        assert_eq!(BTreeSet::from_iter(block).len(), 3);
    }
    assert_eq!(BTreeSet::from_iter(blocks).len(), 6);
}

#[test]
fn a_budget_caps_a_row_but_one_block_always_completes() {
    for (budget, samples, has_interval) in [(0, 4, false), (11, 8, true), (12, 12, true)] {
        let mut noise = noise();
        let results = fake::measure(fake::run(&["a", "b"], 2, budget), |_| time(noise()));
        assert_eq!(samples_by_row(&results), [samples; 2]);
        for row in results.comparisons() {
            assert_eq!(row.verdict, Verdict::Unresolved);
            assert!(row.ratio.is_some());
            assert_eq!(
                [row.low.is_some(), row.smallest_change.is_some()],
                [has_interval; 2]
            );
        }
    }
}

#[test]
fn the_time_that_closed_rows_leave_goes_to_the_open_one() {
    let mut run = fake::run(&["a", "b"], 3, 1000);
    run.settings.total_budget = Some(120.0);
    let (mut noise, mut jitter) = (noise(), fake::jitter());
    let results = fake::measure(run, |request| match request.row_index {
        0 => time(noise()),
        _ => time(jitter([10.0, 30.0][request.target])),
    });
    assert_eq!(samples_by_row(&results), [96, 12, 12]);
    assert_eq!(
        verdicts(&results),
        [Verdict::Unresolved, Verdict::Worse, Verdict::Worse]
    );
}

#[test]
fn every_row_gets_an_interval_before_any_uses_its_share() {
    let mut run = fake::run(&["a", "b"], 3, 1000);
    run.settings.total_budget = Some(28.0);
    let mut noise = noise();
    let results = fake::measure(run, |_| time(noise()));
    let blocks = results.runs()[0].samples.iter().step_by(4);
    assert!(
        blocks
            .map(|sample| sample.row)
            .take(6)
            .eq([0, 1, 2, 0, 1, 2])
    );
    assert_eq!(samples_by_row(&results).iter().sum::<usize>(), 28);
}

#[test]
fn shared_time_goes_to_the_row_that_is_most_in_doubt() {
    let mut run = fake::run(&["a", "b"], 2, 10_000);
    run.settings.total_budget = Some(1000.0);
    let mut random = fastrand::Rng::with_seed(1);
    let results = fake::measure(run, |it| {
        time(100.0 + [30.0, 300.0][it.row_index] * random.f64())
    });
    let [quiet, noisy] = samples_by_row(&results)[..] else {
        panic!("there are two rows")
    };
    assert!(
        noisy > 2 * quiet && quiet + noisy == 1000,
        "{quiet} {noisy}"
    );
}

#[test]
fn a_noisy_row_does_not_starve_a_quiet_one() {
    let mut run = fake::run(&["a", "b"], 2, 10_000);
    run.settings.total_budget = Some(100.0);
    run.rows[1].metrics = vec![Metric::Memory];
    let mut noise = noise();
    let results = fake::measure(run, |request| match request.row_index {
        0 => time(noise()),
        _ => Ok(Measurement::of(Metric::Memory, 1.0)),
    });
    assert_eq!(verdicts(&results), [Verdict::Unresolved, Verdict::Same]);
    assert_eq!(samples_by_row(&results), [88, 12]);
}

#[test]
fn a_settled_candidate_is_sampled_no_more() {
    let mut noise = noise();
    let results = fake::measure(fake::run(&["a", "b", "c"], 1, 98), |request| {
        time([20.0, 2000.0, noise()][request.target])
    });
    let rows = results.comparisons().map(|it| (it.verdict, it.blocks));
    let [far, near] = Vec::from_iter(rows)[..] else {
        panic!("there are two candidates")
    };
    assert_eq!(far, (Verdict::Worse, 3));
    assert_eq!(results.runs()[0].samples.len(), 6 * 3 + 4 * (near.1 - 3));
    assert!(near.1 > 3);
}

#[test]
fn a_row_with_a_verdict_goes_on_to_the_precision_unless_it_is_far_from_the_baseline() {
    let half_width = |change: f64, precision| {
        let mut run = fake::run(&["a", "b"], 1, 10_000);
        run.settings.precision = precision;
        let mut random = fastrand::Rng::with_seed(1);
        let results = fake::measure(run, |it| {
            time((10.0 + 3.0 * random.f64()) * [1.0, change][it.target])
        });
        let row = results.comparisons().next().unwrap();
        assert_eq!(row.verdict, Verdict::Worse);
        (row.high.unwrap() - row.low.unwrap()) / 2.0
    };
    assert!(half_width(1.08, None) > 0.03);
    assert!(half_width(1.08, Some(0.03)) <= 0.03);
    assert!(half_width(2.0, Some(0.03)) > 0.1);
}

#[test]
fn an_exact_metric_takes_one_sample_of_each_target() {
    let mut run = fake::run(&["a", "b", "c"], 1, 100);
    run.rows[0].metrics = vec![Metric::Size];
    let results = fake::measure(run, |it| {
        Ok(Measurement::of(Metric::Size, [8.0, 8.0, 6.0][it.target]))
    });
    assert_eq!(samples_by_row(&results), [3]);
    assert_eq!(verdicts(&results), [Verdict::Same, Verdict::Better]);
}

#[test]
fn a_crash_is_retried_and_a_lasting_one_fails_only_its_row_and_target() {
    let crash = Failure {
        cause: "tab crashed".into(),
        console: vec!["last words".into()],
    };
    let mut crashes_once = true;
    let results = fake::measure(fake::run(&["a", "b", "c"], 2, 100), |request| {
        let crashes = match request.row_index {
            0 => request.target == 1,
            _ => std::mem::take(&mut crashes_once),
        };
        if crashes {
            Err(SampleError::Transient(crash.clone()))
        } else {
            time([30.0, 10.0, 10.0][request.target])
        }
    });
    use Verdict::{Better, Failed};
    assert_eq!(verdicts(&results), [Failed, Better, Better, Better]);
    assert_eq!(samples_by_row(&results), [12 + 3, 18 + 1]);
}

#[test]
fn a_hung_driver_is_tried_twice_and_a_wrong_result_once() {
    let failure = Failure::new("no");
    for (error, attempts) in [
        (SampleError::Transient(failure.clone()), 2),
        (SampleError::Wrong(failure), 1),
    ] {
        let mut run = fake::run(&["a", "b"], 1, 100);
        run.settings.timeout = 1.0;
        let results = fake::measure(run, |it| {
            if it.target == 0 {
                Err(error.clone())
            } else {
                time(1.0)
            }
        });
        let samples = &results.runs()[0].samples;
        assert_eq!(
            samples.iter().filter(|sample| sample.target == 0).count(),
            attempts
        );
        assert!(matches!(
            samples.last().unwrap().outcome,
            Outcome::Failed(_)
        ));
    }
}

#[test]
fn a_row_that_fails_late_gives_no_timing() {
    let wrong = SampleError::Wrong(Failure::new("wrong DOM"));
    let row = fake::compare(Metric::Time, |it| {
        if it.block == 2 {
            Err(wrong.clone())
        } else {
            time(1.0)
        }
    });
    assert_eq!(
        (row.verdict, row.ratio, row.baseline_value),
        (Verdict::Failed, None, None)
    );
}

#[test]
fn an_impossible_number_fails_the_row() {
    for number in [f64::NAN, f64::INFINITY, -1.0] {
        assert_eq!(
            fake::compare(Metric::Time, |_| time(number)).verdict,
            Verdict::Failed
        );
    }
}

#[test]
fn a_target_without_the_row_is_asked_once() {
    let results = fake::measure(
        fake::run(&["a", "b", "c"], 1, 100),
        |request| match request.target {
            2 => Err(SampleError::Skipped("no such app".into())),
            target => time([10.0, 30.0][target]),
        },
    );
    assert_eq!(verdicts(&results), [Verdict::Worse, Verdict::Skipped]);
    assert_eq!(samples_by_row(&results), [12 + 1]);
}

pub struct StopAfter(pub usize);

impl Observer for StopAfter {
    fn sampled(&mut self, _: &Progress) -> Result<(), planlab_rounds::Error> {
        self.0 -= 1;
        Ok(())
    }

    fn wants_to_stop(&self) -> bool {
        self.0 == 0
    }
}

#[test]
fn a_run_resumes_from_any_sample_without_completing_a_broken_block() {
    let sample = |request: &planlab_rounds::Request| time([10.0, 30.0][request.target]);
    for taken in 1..24 {
        let mut run = fake::run(&["a", "b"], 2, 100);
        let ending = fake::measure_observed(&mut run, &mut StopAfter(taken), sample);
        assert_eq!((ending, run.samples.len()), (Ending::Interrupted, taken));

        let before = run.samples.clone();
        let results = fake::measure(run, sample);
        let after = &results.runs()[0].samples;
        assert_eq!(after[..taken], before);
        assert_eq!(after.len(), 24 + taken % 4);
        assert!(
            results
                .comparisons()
                .all(|row| (row.verdict, row.blocks) == (Verdict::Worse, 3))
        );
    }
}

#[test]
fn a_default_budget_allows_an_interval_however_long_a_block_takes() {
    for total_budget in [None, Some(1.0)] {
        let mut run = fake::run(&["a", "b"], 3, 3);
        (run.settings.ensures_interval, run.settings.total_budget) = (true, total_budget);
        let mut noise = noise();
        let results = fake::measure(run, |_| time(noise()));
        assert_eq!(samples_by_row(&results), [8; 3]);
        assert!(results.comparisons().all(|row| row.interval().is_some()));
    }
}

struct Estimates(Vec<f64>);

impl Observer for Estimates {
    fn sampled(&mut self, progress: &Progress) -> Result<(), planlab_rounds::Error> {
        self.0.push(progress.seconds_left);
        Ok(())
    }
}

#[test]
fn the_time_left_counts_the_blocks_that_overrun_a_budget() {
    let cases = [
        (0, None, false),
        (1, None, true),
        (22, None, false),
        (1000, Some(5.0), true),
        (1000, Some(123.0), true),
    ];
    for (budget, total_budget, ensures_interval) in cases {
        let mut run = fake::run(&["a", "b", "c"], 6, budget);
        run.rows[2].metrics = vec![Metric::Size];
        run.settings.total_budget = total_budget;
        run.settings.ensures_interval = ensures_interval;
        let (mut estimates, mut random) = (Estimates(Vec::new()), fastrand::Rng::with_seed(1));
        fake::measure_observed(&mut run, &mut estimates, |request| {
            Ok(Measurement::of(
                request.row.metrics[0],
                1.0 + 50.0 * random.f64(),
            ))
        });
        // Each sample takes a second.
        let truth = (0..run.samples.len()).rev().map(|samples| samples as f64);
        assert_eq!(estimates.0, Vec::from_iter(truth), "budget {budget}");
    }
}
