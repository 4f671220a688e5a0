//! The report's tables as plain text, which the terminal, Markdown and HTML each lay out.

use std::collections::{BTreeMap, BTreeSet};

use planlab_rounds::{Comparison, Metric, RowResult, Verdict};
use serde::Serialize;

use crate::group::Group;
use crate::means::Mean;
use crate::text::{change, interval, number, plain};

const NONE: &str = "-";

#[derive(Serialize)]
pub(crate) struct Table {
    pub title: String,
    pub header: Vec<String>,
    pub lines: Vec<Line>,
    /// The columns from this one on hold numbers.
    pub numbers_from: usize,
}

#[derive(Serialize)]
pub(crate) struct Line {
    pub cells: Vec<String>,
    /// What the last cell says, if it is a verdict.
    pub verdict: Option<Verdict>,
}

impl Table {
    fn new(title: String, header: &[&str], numbers_from: usize) -> Self {
        let header = header.iter().map(|name| plain(name)).collect();
        Self {
            title: plain(&title),
            header,
            lines: Vec::new(),
            numbers_from,
        }
    }

    fn push(&mut self, cells: impl IntoIterator<Item = String>, verdict: Option<Verdict>) {
        let mut cells: Vec<String> = cells.into_iter().map(|cell| plain(&cell)).collect();
        cells.extend(verdict.map(|verdict| verdict.name().to_owned()));
        cells.resize(self.header.len(), String::new());
        self.lines.push(Line { cells, verdict });
    }
}

fn or_none<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map_or(NONE.to_owned(), show)
}

/// The unit, and what it is a unit of wherever the table's title leaves a doubt.
fn unit_label(result: &RowResult, metric: Metric) -> String {
    let unit = result.unit(metric);
    match metric {
        Metric::Instructions | Metric::Allocations => metric.name().to_owned(),
        Metric::Script | Metric::Heap => format!("{} {unit}", metric.name()),
        _ => unit.to_owned(),
    }
}

fn subject(metric: Metric) -> &'static str {
    match metric {
        Metric::Memory => "Memory",
        Metric::Size => "Size",
        _ => "Timing",
    }
}

/// For each candidate, a table of timings, one of memory and one of size.
pub(crate) fn results(group: &Group) -> Vec<Table> {
    // Rows of one workload go together, as `cargo bench` has one for each tool.
    let mut first_seen = BTreeMap::new();
    for (position, result) in group.rows.iter().enumerate() {
        first_seen.entry(&result.row.workload).or_insert(position);
    }
    let mut rows = group.rows.clone();
    rows.sort_by_key(|result| first_seen[&result.row.workload]);

    let names: Vec<&str> = group.targets().collect();
    let mut tables = Vec::new();
    for wanted in ["Timing", "Memory", "Size"] {
        for target in 1..names.len() {
            let (baseline, candidate) = (names[0], names[target]);
            let header = [
                "row",
                "unit",
                baseline,
                candidate,
                "change",
                "95% interval",
                "verdict",
            ];
            let title = group.titled(&format!("{wanted}: {candidate} against {baseline}"));
            let mut table = Table::new(title, &header, 2);
            for result in &rows {
                let is_wanted = |metric| subject(metric) == wanted;
                for comparison in result.comparisons {
                    if comparison.target == target && is_wanted(comparison.metric) {
                        table.push(cells(result, comparison), Some(comparison.verdict));
                    }
                }
                push_parts(&mut table, result, target, is_wanted);
            }
            tables.push(table);
        }
    }
    tables
}

fn cells(result: &RowResult, comparison: &Comparison) -> [String; 6] {
    let side = |side: usize, value| match comparison.rounds {
        Some(rounds) => rounds[side].map(number).join(" / "),
        None => or_none(value, number),
    };
    [
        comparison.workload.clone(),
        unit_label(result, comparison.metric),
        side(0, comparison.baseline_value),
        side(1, comparison.candidate_value),
        or_none(comparison.ratio, change),
        or_none(comparison.interval(), interval),
    ]
}

fn push_parts(
    table: &mut Table,
    result: &RowResult,
    target: usize,
    is_wanted: impl Fn(Metric) -> bool,
) {
    if result
        .comparisons
        .iter()
        .all(|it| it.target != target || it.cause.is_some())
    {
        return;
    }
    for part in result
        .parts()
        .into_iter()
        .filter(|part| is_wanted(part.metric()))
    {
        let (baseline, candidate) = (result.part(0, part), result.part(target, part));
        let ratio = baseline
            .zip(candidate)
            .map(|(baseline, candidate)| candidate / baseline);
        let cells = [
            format!("· {}", part.label()),
            result.unit(part.metric()).to_owned(),
            or_none(baseline, number),
            or_none(candidate, number),
            or_none(ratio.filter(|ratio| ratio.is_finite()), change),
        ];
        table.push(cells, None);
    }
}

pub(crate) fn means(group: &Group, means: &[Mean]) -> Table {
    let header = [
        "suite",
        "metric",
        "candidate",
        "rows",
        "change",
        "95% interval",
        "verdict",
    ];
    let mut table = Table::new(group.titled("Geometric means, unweighted"), &header, 3);
    for mean in means {
        let cells = [
            mean.suite.clone(),
            mean.metric.name().to_owned(),
            mean.candidate.clone(),
            mean.rows.to_string(),
            change(mean.ratio),
            or_none(mean.interval(), interval),
        ];
        table.push(cells, Some(mean.verdict));
    }
    table
}

pub(crate) fn counts(group: &Group) -> Table {
    let header: Vec<&str> = ["row", "count"]
        .into_iter()
        .chain(group.targets())
        .collect();
    let mut table = Table::new(group.titled("Engine counts"), &header, 2);
    for result in &group.rows {
        let of_target = |target| {
            result
                .measurements(target)
                .map(|load| &load.counts)
                .find(|counts| !counts.is_empty())
        };
        let counts: Vec<_> = (0..result.run.targets.len()).map(of_target).collect();
        let names: BTreeSet<&String> = counts.iter().flatten().flat_map(|it| it.keys()).collect();
        for name in names {
            let values = counts
                .iter()
                .map(|it| or_none(it.and_then(|it| it.get(name)), u64::to_string));
            table.push(
                [result.row.workload.clone(), name.clone()]
                    .into_iter()
                    .chain(values),
                None,
            );
        }
    }
    table
}

/// How far each sampled row can be trusted.
pub(crate) fn noise(group: &Group) -> Table {
    let header = [
        "row",
        "unit",
        "candidate",
        "throttle",
        "measured slowdown",
        "blocks",
        "seconds",
        "order effect",
        "drift",
        "smallest change visible",
    ];
    let mut table = Table::new(group.titled("Sampling"), &header, 3);
    for result in &group.rows {
        let slowdown = or_none(result.slowdown(), |slowdown| format!("{slowdown:.1}x"));
        for comparison in result.comparisons.iter().filter(|it| it.rounds.is_some()) {
            let cells = [
                comparison.workload.clone(),
                unit_label(result, comparison.metric),
                comparison.candidate.clone(),
                format!("{}x", result.throttle()),
                slowdown.clone(),
                comparison.blocks.to_string(),
                format!("{:.1}", result.history.seconds),
                or_none(comparison.order_effect, change),
                or_none(comparison.drift, change),
                or_none(comparison.smallest_change, |it| {
                    format!("{:.1}%", it * 100.0)
                }),
            ];
            table.push(cells, None);
        }
    }
    table
}

pub(crate) fn resolution(group: &Group) -> Table {
    let title = "Seconds that a row needs here to find a true change, four times in five";
    let mut table = Table::new(title.into(), &["row", "unit", "10%", "5%", "2%", "1%"], 2);
    for result in &group.rows {
        for comparison in result.comparisons.iter().filter(|it| it.rounds.is_some()) {
            let per_block = result.history.seconds / comparison.blocks as f64;
            let seconds = [10.0, 5.0, 2.0, 1.0].map(|percent| {
                let blocks = comparison.blocks_to_find(percent);
                or_none(blocks, |blocks| {
                    format!("{:.0}", (blocks as f64 * per_block).ceil())
                })
            });
            let names = [
                comparison.workload.clone(),
                unit_label(result, comparison.metric),
            ];
            table.push(names.into_iter().chain(seconds), None);
        }
    }
    table
}
