//! Seeded runs on data whose answer is known, through the real schedule and its early stopping.
//!
//! `cargo test -p planlab-reports simulation -- --nocapture` prints the rates.

use fastrand::Rng;
use planlab_reports::Report;
use planlab_rounds::{Measurement, Metric, Verdict};

use crate::fake;

macro_rules! recorded {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../noise/", $name, ".csv")))),*] };
}

const RECORDED: [(&str, &str); 7] = recorded!(
    "load-x1",
    "load-x8",
    "load5-x8",
    "load8-x1",
    "load5-x1-busy",
    "tab5-x1",
    "warm-x1"
);

const WITH_REFERENCE: [(&str, &str); 2] = recorded!("reference-layout", "reference-sines");

/// Gives the iterations of the `n`th load of a row, and its reference. It never learns the target.
type Series = Box<dyn Fn(usize, &mut Rng) -> (Vec<f64>, Option<f64>)>;

fn normal(random: &mut Rng) -> f64 {
    (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos()
}

fn made_up(log_noise: fn(f64, &mut Rng) -> f64) -> Series {
    Box::new(move |load, random| (vec![30.0 * log_noise(load as f64, random).exp()], None))
}

fn recorded(text: &str) -> Series {
    let load = |line: &str| {
        line.split(',')
            .map(|value| value.parse().unwrap())
            .collect()
    };
    let loads: Vec<Vec<f64>> = text.lines().map(load).collect();
    Box::new(move |load, _| (loads[load % loads.len()].clone(), None))
}

fn with_reference(text: &str) -> Series {
    let series = recorded(text);
    Box::new(move |load, random| {
        let (mut values, _) = series(load, random);
        let reference = values.pop();
        (values, reference)
    })
}

/// A core with two speeds, and a loop that feels `share` of the difference.
fn two_speeds(share: f64) -> Series {
    Box::new(move |_, random| {
        let slowness = 0.5 * f64::from(random.bool());
        let time = 30.0 * (slowness + 0.03 * normal(random)).exp();
        let reference = (share * slowness + 0.03 * normal(random)).exp();
        (vec![time], (random.u8(..50) > 0).then_some(reference))
    })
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
    all.extend([
        ("two speeds", two_speeds(1.0)),
        ("useless reference", two_speeds(0.0)),
    ]);
    all.extend(RECORDED.map(|(name, text)| (name, recorded(text))));
    all.extend(WITH_REFERENCE.map(|(name, text)| (name, with_reference(text))));
    all
}

/// What the candidate's `n`th iteration costs, relative to the baseline's.
type Change = fn(&mut Rng) -> f64;

fn simulate(series: &Series, rows: usize, blocks: usize, change: Change, seed: u64) -> Report {
    let mut random = Rng::with_seed(seed);
    let mut run = fake::run(&["a", "b"], rows, blocks * 4);
    run.settings.seed = random.u64(..);
    let mut positions: Vec<usize> = (0..rows).map(|_| 4 * random.usize(..200)).collect();
    fake::measure(run, |request| {
        let (mut values, reference) = series(positions[request.row_index], &mut random);
        positions[request.row_index] += 1;
        if request.target == 1 {
            values
                .iter_mut()
                .for_each(|value| *value *= change(&mut random));
        }
        Ok(Measurement {
            values: [(Metric::Time, values)].into(),
            reference,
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

fn has_a_change(report: &Report) -> bool {
    report.count(Verdict::Better) + report.count(Verdict::Worse) > 0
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
            let report = simulate(&series, 1, 40, |_| 1.05, seed);
            let [low, high] = report.comparisons().next().unwrap().interval().unwrap();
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
                let report = simulate(&series, 1, blocks, change, seed);
                report.count(Verdict::Same) + report.count(Verdict::Better) > 0
            };
            let label = format!("rare cost hidden, {name}, {blocks} blocks");
            assert!(percent(&label, 300, is_hidden) <= 5.0, "{label}");
        }
    }
}

#[test]
fn a_true_five_percent_is_found_on_recorded_noise() {
    for (name, text) in RECORDED {
        let series = recorded(text);
        let reports: Vec<Report> = (0..60)
            .map(|seed| simulate(&series, 1, 200, |_| 1.05, seed))
            .collect();
        let mut loads: Vec<usize> = reports
            .iter()
            .map(|it| it.runs()[0].samples.len())
            .collect();
        loads.sort_unstable();
        let label = format!(
            "+5% found, {name}, after a median of {} loads",
            loads[loads.len() / 2]
        );
        let found = percent(&label, 60, |seed| {
            reports[seed as usize].count(Verdict::Worse) == 1
        });
        assert!(found >= 90.0, "{label}");
    }
}

#[test]
fn the_reference_loop_finds_five_percent_in_fewer_loads() {
    for (name, text) in WITH_REFERENCE {
        let series = with_reference(text);
        let without: Series = Box::new(move |load, random| (series(load, random).0, None));
        let [with, without] = [with_reference(text), without].map(|series| {
            let loads = |seed| {
                simulate(&series, 1, 200, |_| 1.05, seed).runs()[0]
                    .samples
                    .len()
            };
            (0..60).map(loads).sum::<usize>() / 60
        });
        println!("+5% found, {name}: a mean of {with} loads, and {without} without the loop");
        assert!(3 * with < 2 * without, "{name}");
    }
}

#[test]
fn a_target_that_slows_the_reference_loop_is_not_excused() {
    let (series, mut random) = (two_speeds(1.0), Rng::with_seed(1));
    let comparison = fake::compare(Metric::Time, |request| {
        let (values, reference) = series(0, &mut random);
        let slowness = [1.0, 4.0][request.target];
        Ok(Measurement {
            reference: reference.map(|time| time * slowness),
            ..Measurement::of(Metric::Time, values[0] * slowness)
        })
    });
    assert_eq!(
        (comparison.verdict, comparison.noise_removed),
        (Verdict::Worse, None)
    );
}
