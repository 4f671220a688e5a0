//! Rows that are taken in duets.

use planlab_rounds::{Failure, Method, Request, Run, SampleError, Verdict};

use crate::fake::{self, time};
use crate::schedule::{StopAfter, noise};

pub fn run(targets: &[&str], rows: usize, budget: usize) -> Run {
    let mut run = fake::run(targets, rows, budget);
    run.rows
        .iter_mut()
        .for_each(|row| row.method = Method::Duet);
    run
}

#[test]
fn each_candidate_meets_the_baseline_in_both_seats() {
    let mut noise = noise();
    let results = fake::measure(run(&["a", "b", "c"], 1, 80), |_| time(noise()));
    let samples = &results.runs()[0].samples;
    assert_eq!(samples.len(), 80);
    for block in samples.chunks(8) {
        let targets = Vec::from_iter(block.iter().map(|it| it.target));
        assert!(targets.iter().eq(targets.iter().rev()), "{targets:?}");
        let mut duets = Vec::from_iter(targets.chunks(2));
        duets.sort();
        assert_eq!(duets, [[0, 1], [0, 2], [1, 0], [2, 0]]);
    }
}

#[test]
fn a_candidate_is_compared_only_with_the_loads_that_ran_beside_it() {
    // Each duet meets a core of another speed, and the second seat is always a little slower.
    let (mut random, mut calls, mut speed) = (fastrand::Rng::with_seed(3), 0, 0.0);
    let results = fake::measure(run(&["a", "b", "c"], 1, 400), |request| {
        calls += 1;
        speed = if calls % 2 == 1 {
            10.0 + 5.0 * random.f64()
        } else {
            speed * 1.002
        };
        time(speed * [1.0, 1.03, 1.0][request.target])
    });
    let rows = results.comparisons().map(|it| (it.verdict, it.blocks));
    assert_eq!(
        Vec::from_iter(rows),
        [(Verdict::Worse, 8), (Verdict::Same, 8)]
    );
}

#[test]
fn a_failure_ends_only_the_target_that_caused_it() {
    let results = fake::measure(run(&["a", "b", "c"], 1, 100), |request| {
        match request.target {
            1 if request.block == 1 => Err(SampleError::Wrong(Failure::new("it threw"))),
            target => time([10.0, 10.0, 30.0][target]),
        }
    });
    let verdicts = results.comparisons().map(|it| it.verdict);
    assert_eq!(Vec::from_iter(verdicts), [Verdict::Failed, Verdict::Worse]);
}

#[test]
fn a_wait_reopens_even_the_candidates_that_duets_had_settled() {
    let mut noise = noise();
    let results = fake::measure(run(&["a", "b", "c"], 1, 200), |request| {
        match (request.method, request.target) {
            (Method::Duet, 2) if request.block == 5 => Err(SampleError::Unfit {
                needs: Method::Solo,
                reason: "it waits".into(),
            }),
            (Method::Duet, 2) => time(noise() / 2.0),
            (Method::Duet, target) => time([10.0, 30.0][target]),
            (_, target) => time([10.0, 20.0, 40.0][target]),
        }
    });
    let ratios = results.comparisons().map(|it| it.ratio.unwrap().round());
    assert_eq!(Vec::from_iter(ratios), [2.0, 4.0]);
}

#[test]
fn a_run_of_duets_resumes_after_any_duet() {
    let sample = |request: &Request| time([10.0, 30.0][request.target]);
    for taken in [2, 4, 6, 8, 10] {
        let mut run = run(&["a", "b"], 1, 100);
        fake::measure_observed(&mut run, &mut StopAfter(taken), sample);
        let results = fake::measure(run, sample);
        assert_eq!(results.runs()[0].samples.len(), 12 + taken % 4);
        assert_eq!(results.count(Verdict::Worse), 1);
    }
}
