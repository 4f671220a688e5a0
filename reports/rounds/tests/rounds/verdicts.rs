//! Verdicts and standings on planted values.

use planlab_rounds::{Comparison, Limit, Measurement, Metric, Standing, Verdict};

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
    let results = fake::measure(run, |_| {
        Ok(Measurement::of(Metric::Memory, values.next().unwrap()))
    });
    let margin = 2.756509 * (1.1_f64.ln().powi(2) / 2.0 * 0.8 / 2.0).sqrt();
    let high = results.comparisons().next().unwrap().high.unwrap();
    assert!((high.ln() - margin).abs() < 1e-6, "{high}");
}

#[test]
fn more_frames_are_better_in_verdicts_and_gates() {
    assert_eq!(plain(Metric::Fps, [20.0, 30.0]).verdict, Verdict::Better);
    assert_eq!(
        plain(Metric::Fps, [20.0, 30.0]).standing(0.0),
        Standing::Within
    );
    assert_eq!(
        plain(Metric::Fps, [30.0, 20.0]).standing(10.0),
        Standing::Past
    );
}

#[test]
fn a_gate_needs_the_whole_interval_on_one_side() {
    let row = plain(Metric::Time, [100.0, 105.0]);
    assert_eq!(
        [3.0, 5.0, 7.0].map(|percent| row.standing(percent)),
        [Standing::Past, Standing::Unknown, Standing::Within]
    );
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
        (row.verdict, row.ratio, row.standing(50.0) == Standing::Past)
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
