//! Seeded runs on data whose answer is known, through the real schedule and its early stopping.
//!
//! `cargo test -p planlab-rounds simulation -- --nocapture` prints the rates.

use fastrand::Rng;
use planlab_rounds::{Decision, Measurement, Method, Metric, Results, Run, Status, Verdict};

use crate::fake;

macro_rules! recorded {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../noise/", $name, ".csv")))),*] };
}

const RECORDED: [(&str, &str); 11] = recorded!(
    "duet-json-x8",
    "duet-garbage-x1",
    "duet-one-1k-x8-busy",
    "duet-fanout-x8",
    "load-x1",
    "load-x8",
    "load5-x8",
    "load8-x1",
    "load5-x1-busy",
    "tab5-x1",
    "warm-x1"
);

/// Gives the iterations of the `n`th load of a row. It never learns the target.
type Loads = Box<dyn Fn(usize, &mut Rng) -> Vec<f64>>;

struct Series {
    loads: Loads,
    method: Method,
}

fn normal(random: &mut Rng) -> f64 {
    (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos()
}

fn made_up(log_noise: fn(f64, &mut Rng) -> f64) -> Series {
    Series {
        loads: Box::new(move |load, random| vec![30.0 * log_noise(load as f64, random).exp()]),
        method: Method::Solo,
    }
}

fn recorded(name: &str, text: &str) -> Series {
    let load = |line: &str| {
        line.split(',')
            .map(|value| value.parse().unwrap())
            .collect()
    };
    let loads: Vec<Vec<f64>> = text.lines().map(load).collect();
    Series {
        loads: Box::new(move |load, _| loads[load % loads.len()].clone()),
        method: if name.starts_with("duet") {
            Method::Duet
        } else {
            Method::Solo
        },
    }
}

/// A core with two speeds.
fn two_speeds(_load: f64, random: &mut Rng) -> f64 {
    0.5 * f64::from(random.bool()) + 0.03 * normal(random)
}

fn all_series() -> Vec<(&'static str, Series)> {
    let mut all = vec![
        ("quiet", made_up(|_, random| 0.005 * normal(random))),
        ("normal", made_up(|_, random| 0.1 * normal(random))),
        (
            "drifting",
            made_up(|at, random| 0.004 * at + 0.2 * (at / 9.0).sin() + 0.03 * normal(random)),
        ),
        (
            "bimodal",
            made_up(|_, random| 0.6 * f64::from(random.bool()) + 0.005 * normal(random)),
        ),
        (
            "heavy-tailed",
            made_up(|_, random| 0.03 * (1.0 - random.f64()).powf(-0.5).min(100.0)),
        ),
        // The inner two loads of every block are slower, which mirroring alone does not cancel.
        (
            "positional",
            made_up(|at, random| 0.1 * f64::from((at + 3.0) % 4.0 < 2.0) + 0.02 * normal(random)),
        ),
    ];
    all.push(("two speeds", made_up(two_speeds)));
    all.extend(RECORDED.map(|(name, text)| (name, recorded(name, text))));
    all
}

/// What the candidate's `n`th iteration costs, relative to the baseline's.
type Change = fn(&mut Rng) -> f64;

fn simulate(series: &Series, rows: usize, blocks: usize, change: Change, seed: u64) -> Results {
    play(
        fake::run(&["a", "b"], rows, blocks * 4),
        series,
        change,
        seed,
    )
}

fn play(mut run: Run, series: &Series, change: Change, seed: u64) -> Results {
    let mut random = Rng::with_seed(seed);
    run.settings.seed = random.u64(..);
    run.rows
        .iter_mut()
        .for_each(|row| row.method = series.method);
    let mut positions: Vec<usize> = (0..run.rows.len())
        .map(|_| 4 * random.usize(..200))
        .collect();
    fake::measure(run, |request| {
        let mut values = (series.loads)(positions[request.row_index], &mut random);
        positions[request.row_index] += 1;
        if request.target == 1 {
            values
                .iter_mut()
                .for_each(|value| *value *= change(&mut random));
        }
        Ok(Measurement {
            values: [(Metric::Time, values)].into(),
            ..Measurement::default()
        })
    })
}

/// The percentage of `trials` seeds for which `happens` holds.
fn percent(label: &str, trials: u64, happens: impl Fn(u64) -> bool) -> f64 {
    let percent = 100.0 * (0..trials).filter(|&seed| happens(seed)).count() as f64 / trials as f64;
    println!("{label}: {percent:.1}%");
    percent
}

fn has_a_change(results: &Results) -> bool {
    results.count(Verdict::Better) + results.count(Verdict::Worse) > 0
}

#[test]
fn identical_code_gets_a_false_verdict_in_at_most_one_run_in_twenty() {
    for (name, series) in all_series() {
        for (rows, blocks, trials) in [(1, 60, 400), (8, 4, 200), (8, 14, 300)] {
            let label = format!("false verdicts, {name}, {rows} rows of {blocks} blocks");
            let is_false = |seed| has_a_change(&simulate(&series, rows, blocks, |_| 1.0, seed));
            assert!(percent(&label, trials, is_false) <= 5.0, "{label}");
        }
    }
}

#[test]
fn intervals_cover_a_true_change_wherever_the_row_stops() {
    for (name, series) in all_series() {
        let covers = |seed| {
            let results = simulate(&series, 1, 40, |_| 1.05, seed);
            let [low, high] = results.comparisons().next().unwrap().interval().unwrap();
            (low..=high).contains(&1.05)
        };
        assert!(
            percent(&format!("coverage, {name}"), 400, covers) >= 95.0,
            "{name}"
        );
    }
}

#[test]
fn a_cost_that_hits_one_load_or_iteration_in_five_is_not_hidden() {
    fn rare(random: &mut Rng) -> f64 {
        if random.u8(..5) == 0 { 1.5 } else { 1.0 }
    }
    // The second is faster four times in five, and still slower on the whole.
    let changes: [Change; 2] = [rare, |random| 0.96 * rare(random)];
    for (name, series) in all_series() {
        for (change, blocks) in changes
            .into_iter()
            .zip([30, 30])
            .chain([(rare as Change, 4)])
        {
            let is_hidden = |seed| {
                let results = simulate(&series, 1, blocks, change, seed);
                results.count(Verdict::Same) + results.count(Verdict::Better) > 0
            };
            let label = format!("rare cost hidden, {name}, {blocks} blocks");
            assert!(percent(&label, 300, is_hidden) <= 5.0, "{label}");
        }
    }
}

#[test]
fn a_true_five_percent_is_found_on_recorded_noise() {
    for (name, text) in RECORDED {
        let series = recorded(name, text);
        let outcomes: Vec<Results> = (0..60)
            .map(|seed| simulate(&series, 1, 200, |_| 1.05, seed))
            .collect();
        let mut loads: Vec<usize> = outcomes
            .iter()
            .map(|it| it.runs()[0].samples.len())
            .collect();
        loads.sort_unstable();
        let label = format!(
            "+5% found, {name}, after a median of {} loads",
            loads[loads.len() / 2]
        );
        let found = percent(&label, 60, |seed| {
            outcomes[seed as usize].count(Verdict::Worse) == 1
        });
        assert!(found >= 90.0, "{label}");
    }
}

/// Stored run files have the time of a loop that ran beside the page. Scaling timings by it would
/// excuse a build that slows both.
#[test]
fn a_true_five_percent_that_also_slows_the_reference_loop_is_not_excused() {
    let is_excused = |seed| {
        let mut random = Rng::with_seed(seed);
        let mut run = fake::run(&["a", "b"], 1, 60 * 4);
        run.settings.seed = random.u64(..);
        let results = fake::measure(run, |request| {
            let slowness = two_speeds(0.0, &mut random).exp() * [1.0, 1.05][request.target];
            let mut reading = || slowness * (0.01 * normal(&mut random)).exp();
            Ok(Measurement {
                reference: Some(reading()),
                ..Measurement::of(Metric::Time, 30.0 * reading())
            })
        });
        results.count(Verdict::Same) + results.count(Verdict::Better) > 0
    };
    assert!(percent("+5% that slows the loop is excused", 400, is_excused) <= 5.0);
}

#[test]
fn a_gate_errs_in_at_most_one_run_in_twenty_at_its_very_edge() {
    for (name, series) in all_series() {
        // The true change is the gate itself, so both 0 and 1 claim more than is so.
        let errs = |seed| {
            let mut run = fake::run(&["a", "b"], 1, 40 * 4);
            run.settings.fail_above = Some(10.0);
            let results = play(run, &series, |_| 1.1, seed);
            Decision::of_run(&results, Some(10.0)).status != Status::Inconclusive
        };
        let label = format!("gate decided at its edge, {name}");
        assert!(percent(&label, 300, errs) <= 5.0, "{label}");
    }
}

#[test]
fn rows_that_share_their_time_keep_the_promise() {
    for (name, series) in all_series() {
        for precision in [None, Some(0.03)] {
            let is_false = |seed| {
                let mut run = fake::run(&["a", "b"], 4, 1000);
                (run.settings.total_budget, run.settings.precision) = (Some(240.0), precision);
                has_a_change(&play(run, &series, |_| 1.0, seed))
            };
            let label = format!("false verdicts, {name}, shared time, precision {precision:?}");
            assert!(percent(&label, 200, is_false) <= 5.0, "{label}");
        }
    }
}
