//! The rows that share tables, plots and exports.

use std::collections::BTreeSet;
use std::time::{Duration, UNIX_EPOCH};

use planlab_rounds::{Comparison, Results, RowResult, Run};

/// The end of the year 9999, past which a date cannot be printed.
const LAST_MILLISECOND: u64 = 253_402_300_799_999;

/// A run, or the shards of one, whose rows share tables.
pub(crate) struct Group<'a> {
    /// Tells groups apart, and is empty if there is only one.
    pub label: String,
    pub runs: Vec<&'a Run>,
    pub rows: Vec<RowResult<'a>>,
    /// Which shards of this comparison the report has, in this group or for another browser.
    pub shards: BTreeSet<usize>,
    pub lacks_a_shard: bool,
}

/// A group for each run, except that the shards of one comparison in one browser share one.
pub(crate) fn of(results: &Results) -> Vec<Group<'_>> {
    let mut groups: Vec<Group> = Vec::new();
    for (run, rows) in results.by_run() {
        let is_sibling = |other: &&Run| {
            run.is_shard_with(other)
                && run.settings.shard != other.settings.shard
                && run.environment.browser == other.environment.browser
        };
        match groups
            .iter_mut()
            .find(|group| group.runs.iter().all(is_sibling))
        {
            Some(group) => {
                group.runs.push(run);
                group.rows.extend(rows);
            }
            None => {
                groups.push(Group {
                    label: String::new(),
                    runs: vec![run],
                    rows: rows.collect(),
                    shards: results.shards_beside(run),
                    lacks_a_shard: results.lacks_a_shard_of(run),
                });
            }
        }
    }
    if groups.len() > 1 {
        for (number, group) in (1..).zip(&mut groups) {
            let place = group.runs[0]
                .environment
                .browser
                .as_deref()
                .unwrap_or("native");
            group.label = format!("run {number}, {place}");
        }
    }
    groups
}

impl<'a> Group<'a> {
    /// The names of the targets, baseline first.
    pub fn targets(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        self.runs[0]
            .targets
            .iter()
            .map(|target| target.name.as_str())
    }

    pub fn comparisons(&self) -> impl Iterator<Item = &'a Comparison> {
        self.rows.iter().flat_map(|result| result.comparisons)
    }

    /// `title`, and which run it is about if there are several.
    pub fn titled(&self, title: &str) -> String {
        if self.label.is_empty() {
            title.to_owned()
        } else {
            format!("{title} ({})", self.label)
        }
    }
}

/// When the run began, as RFC 3339.
pub(crate) fn date(run: &Run) -> String {
    let started = UNIX_EPOCH + Duration::from_millis(run.started.min(LAST_MILLISECOND));
    humantime::format_rfc3339_seconds(started).to_string()
}
