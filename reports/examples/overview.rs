//! Prints a run as one Markdown table with a column for each target. `scripts/publish` uses it.
//! With `--best` after the file, it also sets the baseline against each row's best candidate.
//!
//! ```sh
//! cargo run -p planlab-reports --example overview -- planlab-report/run.json
//! ```

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;

use planlab_reports::{Report, number};
use planlab_rounds::{Comparison, Verdict, load};
use tabled::builder::Builder;
use tabled::settings::Style;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name a run file")?;
    let report = Report::new(load(Path::new(&path))?);
    let names = report.runs()[0]
        .targets
        .iter()
        .map(|target| target.name.as_str());
    let mut table = Builder::new();
    table.push_record(["row", "metric", "blocks"].into_iter().chain(names));

    let mut comparisons: Vec<&Comparison> = report.comparisons().collect();
    while let Some(&first) = comparisons.first() {
        let is_in_line =
            |it: &mut &Comparison| it.workload == first.workload && it.metric == first.metric;
        let label = [
            format!("`{}`", first.workload),
            format!("{}, {}", first.metric.name(), first.unit),
            first.blocks.to_string(),
            first.baseline_value.map_or("-".into(), number),
        ];
        let cells =
            comparisons
                .extract_if(.., is_in_line)
                .map(|it| match (it.candidate_value, it.ratio) {
                    (Some(value), Some(ratio)) => {
                        format!("{} ({})", number(value), judged(ratio, it.verdict))
                    }
                    _ => it.verdict.name().into(),
                });
        table.push_record(label.into_iter().chain(cells));
    }

    let mut means = report.means();
    while let Some((suite, metric)) = means.first().map(|it| (it.suite.clone(), it.metric)) {
        let label = [
            format!("`{suite}`, unweighted geometric mean"),
            metric.name().into(),
            String::new(),
            "1".into(),
        ];
        let cells = means.extract_if(.., |it| it.suite == suite && it.metric == metric);
        table.push_record(
            label
                .into_iter()
                .chain(cells.map(|it| judged(it.ratio, it.verdict) + &bounds(it.interval()))),
        );
    }
    println!("{}", table.build().with(Style::markdown()));
    if std::env::args().nth(2).is_some_and(|flag| flag == "--best") {
        println!("\n{}", against_best(&report).ok_or("a row has no ratio")?);
    }
    Ok(())
}

/// For a run with one metric, of which less is better. Its intervals hold together, so the least
/// of a row's lower ends and the least of its upper ends bound the best candidate's ratio.
fn against_best(report: &Report) -> Option<String> {
    let comparisons: Vec<&Comparison> = report.comparisons().collect();
    let rows: BTreeSet<&str> = comparisons.iter().map(|it| &*it.workload).collect();
    let mean = |figure: fn(&Comparison) -> Option<f64>| {
        let best = |row: &&str| {
            let mut candidates = comparisons.iter().filter(|it| it.workload == *row);
            candidates.try_fold(f64::INFINITY, |best, it| Some(best.min(figure(it)?.ln())))
        };
        Some((-rows.iter().map(best).sum::<Option<f64>>()? / rows.len() as f64).exp())
    };
    let interval = mean(|it| it.high).zip(mean(|it| it.low));
    Some(format!(
        "Over these {} rows, `{}` took {:.2}x{} the time of each row's fastest other target.",
        rows.len(),
        comparisons.first()?.baseline,
        mean(|it| it.ratio)?,
        bounds(interval.map(Into::into)),
    ))
}

fn bounds(interval: Option<[f64; 2]>) -> String {
    interval.map_or(String::new(), |[low, high]| {
        format!(" ({low:.2} to {high:.2})")
    })
}

fn judged(ratio: f64, verdict: Verdict) -> String {
    let decimals = if ratio < 0.1 { 3 } else { 2 };
    let verdict = if verdict == Verdict::Unresolved {
        "?"
    } else {
        verdict.name()
    };
    format!("{ratio:.decimals$}x {verdict}")
}
