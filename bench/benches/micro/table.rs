//! The one table that `cargo bench` ends with: a column for each variant, and a line for each figure.

use planlab_reports::{Report, plain};
use planlab_rounds::{Comparison, Measurement, Metric, Outcome, Part, Run, Verdict};
use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::{Alignment, Padding, Style};

/// Pairs of rows that differ only in size: how much the larger costs over the smaller.
const GROWTH: [(&str, &str, &str); 2] = [
    ("10k to 100k rows", "render/table-10k", "render/table-100k"),
    (
        "one of 1k to of 100k",
        "update/one-of-1k",
        "update/one-of-100k",
    ),
];

struct Table<'a> {
    report: &'a Report,
    run: &'a Run,
    lines: Vec<Vec<String>>,
}

pub fn render(report: &Report) -> String {
    let run = &report.runs()[0];
    let mut table = Table {
        report,
        run,
        lines: Vec::new(),
    };
    table.push("row", |target| (run.targets[target].name.clone(), None));
    let mut rows: Vec<_> = run
        .rows
        .iter()
        .map(|row| (&row.workload, row.size))
        .collect();
    rows.dedup();
    for (workload, size) in rows {
        table.push_workload(workload, size);
    }
    for (title, smaller, larger) in GROWTH {
        table.push_growth(title, smaller, larger);
    }

    let mut grid = Builder::from_iter(table.lines).build();
    grid.with(Style::empty()).with(Padding::new(0, 1, 0, 0));
    for target in 0..run.targets.len() {
        grid.modify(Columns::one(1 + 2 * target), Alignment::right());
    }
    let mut text: Vec<String> = grid
        .to_string()
        .lines()
        .map(|line| line.trim_end().into())
        .collect();
    text.push(
        "\nRatios are to base, and `?` is unresolved. Figures of update/ rows are per pass.".into(),
    );
    for it in report.comparisons() {
        let name = format!(
            "{} of {} on {}",
            it.metric.name(),
            it.workload,
            it.candidate
        );
        text.extend(
            it.cause
                .iter()
                .map(|cause| plain(&format!("{name}: {cause}"))),
        );
    }
    text.push(report.headline());
    text.join("\n")
}

impl<'a> Table<'a> {
    /// A line with a value for each target, and perhaps a note after it.
    fn push(&mut self, label: &str, cell: impl Fn(usize) -> (String, Option<String>)) {
        let cells = (0..self.run.targets.len()).map(cell);
        let cells = cells.flat_map(|(value, note)| [value, note.unwrap_or_default()]);
        self.lines
            .push([plain(label)].into_iter().chain(cells).collect());
    }

    /// A line with no verdict, unless no target has more than 0 for it.
    fn push_figures(&mut self, label: &str, value: impl Fn(usize) -> Option<String>) {
        if (0..self.run.targets.len()).any(|target| value(target).is_some_and(|value| value != "0"))
        {
            self.push(&format!("  {label}"), |target| {
                (value(target).unwrap_or("-".into()), None)
            });
        }
    }

    fn push_workload(&mut self, workload: &'a str, size: Option<u64>) {
        let (report, run) = (self.report, self.run);
        self.push(workload, |_| Default::default());
        let rows = run.rows.iter().filter(|row| row.workload == workload);
        for &metric in rows.flat_map(|row| &row.metrics) {
            self.push(&format!("  {}", metric.name()), |target| {
                let value =
                    value(report, workload, metric, target).map(|value| show(metric, value));
                let note = comparison(report, workload, metric, target).map(against_base);
                (value.unwrap_or("-".into()), note)
            });
            if metric == Metric::Time {
                self.push_figures("time by criterion", |target| {
                    let mut samples = measurements(run, workload, target);
                    samples.find_map(|it| Some(show(metric, *it.parts.get(&Part::Criterion)?)))
                });
            }
        }
        self.push_figures("heap per row", |target| {
            let heap = value(report, workload, Metric::Heap, target)?;
            Some(show(Metric::Heap, (heap / size? as f64).round()))
        });
        for name in planlab_bench::native::COUNT_NAMES {
            self.push_figures(name, |target| {
                let count =
                    measurements(run, workload, target).find_map(|it| it.counts.get(name))?;
                Some(scaled(*count as f64, 1000.0, &COUNT_UNITS))
            });
        }
    }

    fn push_growth(&mut self, title: &str, smaller: &str, larger: &str) {
        let report = self.report;
        let growth = |metric, target| {
            Some(value(report, larger, metric, target)? / value(report, smaller, metric, target)?)
        };
        let metrics = [Metric::Time, Metric::Heap];
        if metrics.iter().any(|&metric| growth(metric, 0).is_some()) {
            self.push(title, |_| Default::default());
        }
        for metric in metrics {
            self.push_figures(metric.name(), |target| {
                Some(format!("{}x", digits(growth(metric, target)?)))
            });
        }
    }
}

fn comparison<'a>(
    report: &'a Report,
    workload: &str,
    metric: Metric,
    target: usize,
) -> Option<&'a Comparison> {
    let name = &report.runs()[0].targets[target].name;
    report
        .comparisons()
        .find(|it| it.workload == workload && it.metric == metric && it.candidate == *name)
}

fn value(report: &Report, workload: &str, metric: Metric, target: usize) -> Option<f64> {
    match target {
        0 => comparison(report, workload, metric, 1)?.baseline_value,
        _ => comparison(report, workload, metric, target)?.candidate_value,
    }
}

fn measurements<'a>(
    run: &'a Run,
    workload: &'a str,
    target: usize,
) -> impl Iterator<Item = &'a Measurement> {
    run.samples
        .iter()
        .filter_map(move |sample| match &sample.outcome {
            Outcome::Measured(it)
                if sample.target == target && run.rows[sample.row].workload == workload =>
            {
                Some(it)
            }
            _ => None,
        })
}

fn against_base(comparison: &Comparison) -> String {
    let verdict = match comparison.verdict {
        Verdict::Unresolved => "?",
        verdict => verdict.name(),
    };
    match comparison.ratio {
        Some(ratio) if ratio > 0.0 && ratio < 0.05 => format!("1/{:.0} {verdict}", ratio.recip()),
        // Two decimals would show no change beside a verdict that there is one.
        Some(ratio) if ratio != 1.0 && (ratio - 1.0).abs() < 0.005 => {
            format!("{ratio:.4}x {verdict}")
        }
        Some(ratio) => format!("{ratio:.2}x {verdict}"),
        None => verdict.into(),
    }
}

const COUNT_UNITS: [&str; 4] = ["", "k", "M", "G"];

fn show(metric: Metric, value: f64) -> String {
    match metric {
        Metric::Time => scaled(value * 1e6, 1000.0, &[" ns", " us", " ms", " s"]),
        Metric::Heap => scaled(value, 1024.0, &[" B", " KiB", " MiB", " GiB"]),
        _ => scaled(value, 1000.0, &COUNT_UNITS),
    }
}

/// The value in the largest unit that leaves it at 1 or more.
fn scaled(value: f64, step: f64, units: &[&str; 4]) -> String {
    let power = (1..4)
        .take_while(|&power| value >= step.powi(power))
        .count();
    format!(
        "{}{}",
        digits(value / step.powi(power as i32)),
        units[power]
    )
}

/// Three significant digits, or a whole number as it is.
fn digits(value: f64) -> String {
    match value {
        _ if value >= 100.0 || value.fract() == 0.0 => format!("{value:.0}"),
        10.0.. => format!("{value:.1}"),
        _ => format!("{value:.2}"),
    }
}
