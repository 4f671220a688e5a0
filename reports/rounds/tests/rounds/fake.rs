//! An executor that measures nothing: a closure gives each result, and each takes a set time.

use std::cell::Cell;

use planlab_rounds::schedule::{self, Clock};
use planlab_rounds::{
    Comparison, DuetResult, Ending, Environment, Executor, Measurement, Metric, Observer, Request,
    Results, Row, Run, SampleError, Settings, Target,
};

pub type Sampled = Result<Measurement, SampleError>;

pub struct Planted<F>(pub F);

impl<F: FnMut(&Request) -> Sampled> Executor for Planted<F> {
    fn sample(&mut self, request: &Request) -> Sampled {
        (self.0)(request)
    }

    fn duet(&mut self, requests: &[Request; 2]) -> DuetResult {
        let mut sample = |seat: usize| (self.0)(&requests[seat]).map_err(|error| (seat, error));
        Ok([sample(0)?, sample(1)?])
    }
}

struct Ticks(Cell<f64>);

impl Clock for Ticks {
    fn seconds(&self) -> f64 {
        self.0.get()
    }
}

/// A run of `rows` timed rows, with a budget in samples, since each takes a second.
pub fn run(targets: &[&str], rows: usize, budget: usize) -> Run {
    let settings = Settings {
        budget: budget as f64,
        seed: 1,
        ..Settings::default()
    };
    let targets = targets.iter().map(|&name| Target::new(name)).collect();
    let rows = (0..rows)
        .map(|row| Row::new(format!("suite/row-{row}"), &[Metric::Time]))
        .collect();
    Run::new(Environment::default(), settings, targets, rows)
}

pub fn time(milliseconds: f64) -> Sampled {
    Ok(Measurement::of(Metric::Time, milliseconds))
}

pub fn measure_observed(
    run: &mut Run,
    observer: &mut dyn Observer,
    mut sample: impl FnMut(&Request) -> Sampled,
) -> Ending {
    let clock = Ticks(Cell::new(0.0));
    let mut executor = Planted(|request: &Request| {
        clock.0.set(clock.0.get() + 1.0);
        sample(request)
    });
    schedule::measure(run, &mut executor, &clock, observer).unwrap()
}

pub fn measure(mut run: Run, sample: impl FnMut(&Request) -> Sampled) -> Results {
    assert_eq!(
        measure_observed(&mut run, &mut (), sample),
        Ending::Finished
    );
    Results::new(vec![run])
}

/// Multiplies by a little noise, within 1%.
pub fn jitter() -> impl FnMut(f64) -> f64 {
    let mut random = fastrand::Rng::with_seed(7);
    move |value| value * (0.99 + 0.02 * random.f64())
}

/// The only comparison of a run with one row of `metric`.
pub fn compare(metric: Metric, sample: impl FnMut(&Request) -> Sampled) -> Comparison {
    let mut run = run(&["a", "b"], 1, 200);
    run.rows[0].metrics = vec![metric];
    measure(run, sample).comparisons().next().unwrap().clone()
}
