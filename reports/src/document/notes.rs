//! What a table cannot say: why a row failed, was skipped or is unresolved.

use std::collections::BTreeMap;

use planlab_rounds::{Comparison, Limit, Outcome, RowResult};
use serde::Serialize;

use crate::group::Group;
use crate::text::shortened;

/// The run file has it all. A report must still fit in a comment.
const LONGEST_NOTE: usize = 600;
const CONSOLE_LINES: usize = 10;

#[derive(Serialize)]
pub(crate) struct Note {
    pub text: String,
    /// The end of the page's console.
    pub console: Vec<String>,
}

impl Note {
    fn new(text: &str, console: &[String]) -> Self {
        let console = &console[console.len().saturating_sub(CONSOLE_LINES)..];
        let console = console
            .iter()
            .map(|line| shortened(line, LONGEST_NOTE / 2))
            .collect();
        Self {
            text: shortened(text, LONGEST_NOTE),
            console,
        }
    }
}

pub(crate) fn of_group(group: &Group) -> Vec<Note> {
    let mut notes: Vec<Note> = missing_shards(group).into_iter().collect();
    notes.extend(group.rows.iter().flat_map(of_attempts));
    notes.extend(clocks(group));

    // One reason often holds for many rows.
    let mut rows_by_reason: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for result in &group.rows {
        for reason in result
            .comparisons
            .iter()
            .filter_map(|it| reason(result, it))
        {
            let rows = rows_by_reason.entry(reason).or_default();
            if rows.last() != Some(&result.row.workload.as_str()) {
                rows.push(&result.row.workload);
            }
        }
    }
    let note = |(reason, rows): (String, Vec<&str>)| {
        Note::new(&format!("{reason}: {}.", rows.join(", ")), &[])
    };
    notes.extend(rows_by_reason.into_iter().map(note));
    notes.extend(out_of_budget(group));
    notes
}

fn missing_shards(group: &Group) -> Option<Note> {
    let count = group.runs[0].settings.shard?.count;
    let indexes = group.shards.iter().map(usize::to_string);
    let present = indexes.collect::<Vec<_>>().join(", ");
    let text =
        format!("Of {count} shards, this holds only {present}. `planlab report` merges them.");
    group.lacks_a_shard.then(|| Note::new(&text, &[]))
}

/// Says how the browser's timings were taken. Each row's unit tells which of these holds for it.
fn clocks(group: &Group) -> Vec<Note> {
    let describe = |(is_in_duets, how): (bool, &str)| {
        let is_timed = |it: &Comparison| it.unit == "ms" && it.ratio.is_some();
        let rows = group.rows.iter().filter(|row| {
            row.run.environment.browser.is_some()
                && row.is_in_duets() == is_in_duets
                && row.comparisons.iter().any(is_timed)
        });
        let rows: Vec<_> = rows.collect();
        let slowdowns: Vec<f64> = rows.iter().filter_map(|row| row.slowdown()).collect();
        let slowed = range(&slowdowns, |slowdown| format!("{slowdown:.1}x"))
            .map(|range| format!(" The measured slowdown was {range}."));
        let text = format!("{how}{}", slowed.unwrap_or_default());
        (!rows.is_empty()).then(|| Note::new(&text, &[]))
    };
    let clocks = [
        (
            true,
            "CPU ms are the main thread's CPU time in duets, in which two pages share a core.",
        ),
        (
            false,
            "Plain ms are wall-clock time, with one page at a time.",
        ),
    ];
    clocks.into_iter().filter_map(describe).collect()
}

/// The least and the greatest of `values`, or just one if they read alike.
fn range(values: &[f64], show: impl Fn(f64) -> String) -> Option<String> {
    let least = show(values.iter().copied().reduce(f64::min)?);
    let most = show(values.iter().copied().reduce(f64::max)?);
    Some(match least == most {
        true => least,
        false => format!("{least} to {most}"),
    })
}

fn of_attempts(result: &RowResult) -> Vec<Note> {
    let workload = &result.row.workload;
    let mut notes = Vec::new();
    for (method, reason) in result.history.restarts(result.run) {
        let text = format!("{workload} was measured {}: {reason}", method.label());
        notes.push(Note::new(&text, &[]));
    }
    for (target, name) in result
        .run
        .targets
        .iter()
        .map(|target| &target.name)
        .enumerate()
    {
        let attempts = result
            .history
            .attempts(result.run)
            .filter(|it| it.target == target);
        let mut retries = attempts.filter_map(|sample| match &sample.outcome {
            Outcome::Retried(failure) => Some(&failure.cause),
            _ => None,
        });
        if let Some(Outcome::Failed(failure)) = result.history.ending(result.run, target) {
            let text = format!("{workload} failed on {name}: {}", failure.cause);
            notes.push(Note::new(&text, &failure.console));
        } else if let Some(cause) = retries.next() {
            let count = retries.count() + 1;
            let text = format!("{workload} had to retake {count} of {name}'s samples: {cause}");
            notes.push(Note::new(&text, &[]));
        }
    }
    notes
}

fn reason(result: &RowResult, comparison: &Comparison) -> Option<String> {
    use planlab_rounds::Verdict::{Skipped, Unresolved};
    let reason = match (comparison.verdict, comparison.limit) {
        (Skipped, _) => return Some(format!("Skipped ({})", comparison.cause.as_ref()?)),
        (_, Some(Limit::TimerStep)) => "Too short for the timer, so give it more work or throttle",
        (_, Some(Limit::FpsCap)) => "At the display's frame rate, so raise --throttle",
        (Unresolved, _) if comparison.blocks == 0 => "Not measured yet, so use --resume",
        (Unresolved, _) if comparison.low.is_none() && !result.row.is_exact() => {
            "One block gives no interval, so raise --budget"
        }
        _ => return None,
    };
    Some(reason.to_owned())
}

fn out_of_budget(group: &Group) -> Option<Note> {
    let changes: Vec<f64> = group
        .comparisons()
        .filter_map(|it| it.smallest_change)
        .collect();
    let size = range(&changes, |change| format!("{:.1}%", change * 100.0))?;
    let advice = match group.runs[0].settings.fail_above {
        Some(_) => "A row stops once it is shown to be within --fail-above, even with no verdict",
        None => "Four times the --budget about halves it",
    };
    let text =
        format!("Unresolved: the smallest change that could have been seen is {size}. {advice}.");
    Some(Note::new(&text, &[]))
}
