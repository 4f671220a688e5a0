//! Prints a run as one Markdown table with a column for each target. `scripts/publish` uses it.
//!
//! ```sh
//! cargo run -p planlab-reports --example overview -- planlab-report/run.json
//! ```

use std::error::Error;
use std::path::Path;

use planlab_reports::{Comparison, Report, Verdict, load, number};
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
            format!("`{suite}`, geometric mean"),
            metric.name().into(),
            String::new(),
            "1".into(),
        ];
        let cells = means.extract_if(.., |it| it.suite == suite && it.metric == metric);
        table.push_record(
            label
                .into_iter()
                .chain(cells.map(|it| judged(it.ratio, it.verdict))),
        );
    }
    println!("{}", table.build().with(Style::markdown()));
    Ok(())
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
