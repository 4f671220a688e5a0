//! A row whose executor finds the method unfit.

use planlab_rounds::{Failure, Method, Outcome, Recorder, Request, SampleError, Verdict, load};

use crate::fake::{self, Planted, Sampled, time};
use crate::schedule::StopAfter;

fn unfit(needs: Method) -> Sampled {
    let reason = "it has a worker".into();
    Err(SampleError::Unfit { needs, reason })
}

/// In the first row, the candidate looks faster under the throttle until its worker is noticed.
fn worker(request: &Request) -> Sampled {
    match (request.row_index, request.method) {
        (0, Method::Unthrottled) => time([10.0, 20.0][request.target]),
        (0, _) if request.block == 1 && request.target == 1 => unfit(Method::Unthrottled),
        _ => time([80.0, 40.0][request.target]),
    }
}

#[test]
fn only_that_row_starts_again_and_only_its_later_samples_count() {
    let results = fake::measure(fake::run(&["a", "b"], 2, 100), worker);
    let rows = results.comparisons().map(|it| (it.verdict, it.blocks));
    assert_eq!(
        Vec::from_iter(rows),
        [(Verdict::Worse, 3), (Verdict::Better, 3)]
    );
    assert!((results.comparisons().next().unwrap().ratio.unwrap() - 2.0).abs() < 1e-9);

    let samples = &results.runs()[0].samples;
    let is_restart = |it: &planlab_rounds::Sample| matches!(it.outcome, Outcome::Restarted { .. });
    let restart = samples.iter().position(is_restart).unwrap();
    assert_eq!([samples[restart].block, samples[restart + 1].block], [1, 2]);
}

#[test]
fn the_method_outlasts_a_resume() {
    let directory = tempfile::tempdir().unwrap();
    let mut recorder = Recorder::start(&directory, fake::run(&["a", "b"], 1, 100)).unwrap();
    recorder
        .measure(&mut Planted(worker), &mut StopAfter(7))
        .unwrap();
    let run = load(directory.path()).unwrap().remove(0);
    let results = fake::measure(run, |request| {
        assert_eq!(request.method, Method::Unthrottled);
        worker(request)
    });
    assert_eq!(results.count(Verdict::Worse), 1);
}

#[test]
fn an_unfit_method_with_no_later_one_fails_the_row() {
    for needs in [Method::Solo, Method::Unthrottled] {
        let results = fake::measure(fake::run(&["a", "b"], 1, 100), |_| unfit(needs));
        assert_eq!(results.count(Verdict::Failed), 1);
    }
}

#[test]
fn a_restart_does_not_forgive_a_failure() {
    let results = fake::measure(fake::run(&["a", "b", "c"], 1, 100), |request| {
        match (request.target, request.block) {
            (2, 0) => Err(SampleError::Wrong(Failure::new("it threw"))),
            _ => worker(request),
        }
    });
    let verdicts = results.comparisons().map(|it| it.verdict);
    assert_eq!(Vec::from_iter(verdicts), [Verdict::Worse, Verdict::Failed]);
}
