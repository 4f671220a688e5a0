//! What finished runs say, in every form that a reader or a tool may want.

mod document;
mod html;
mod markdown;
mod means;
mod notes;
mod tables;
mod terminal;

use std::collections::BTreeSet;
use std::ops::Deref;

use planlab_rounds::Results;
pub(crate) use planlab_rounds::RowResult;
use serde::Serialize;

pub(crate) use document::date;
pub use means::Mean;

use crate::{Comparison, Error, Run, Verdict, export, plot};

/// The results of one run or several, with the ways to show them.
pub struct Report(Results);

impl Deref for Report {
    type Target = Results;

    fn deref(&self) -> &Results {
        &self.0
    }
}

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

impl Report {
    /// A run that is given twice counts once.
    pub fn new(runs: Vec<Run>) -> Self {
        Self(Results::new(runs))
    }

    pub fn means(&self) -> Vec<Mean> {
        self.groups().iter().flat_map(means::of_group).collect()
    }

    /// The sentence that counts the verdicts.
    pub fn headline(&self) -> String {
        let total = self.comparisons().count();
        let mut counts = vec![
            format!("{} better", self.count(Verdict::Better)),
            format!("{} worse", self.count(Verdict::Worse)),
            format!("{} the same", self.count(Verdict::Same)),
            format!("{} unresolved", self.count(Verdict::Unresolved)),
        ];
        for verdict in [Verdict::Failed, Verdict::Skipped] {
            if let count @ 1.. = self.count(verdict) {
                counts.push(format!("{count} {}", verdict.name()));
            }
        }
        format!(
            "Of {total} {}: {}.",
            if total == 1 { "row" } else { "rows" },
            counts.join(", ")
        )
    }

    /// Tables that fit 100 columns, ending in the headline.
    pub fn terminal(&self, colour: bool) -> String {
        terminal::render(&document::Document::new(self), colour)
    }

    /// A table of how long this machine needs to find changes of several sizes in each row.
    pub fn resolution(&self) -> String {
        let tables = self
            .groups()
            .into_iter()
            .map(|group| tables::resolution(&group));
        tables
            .map(|table| terminal::lay_out(&table, false) + "\n")
            .collect()
    }

    /// Every file of the report but `run.json`, by its path in the output directory.
    pub fn files(&self) -> Result<Vec<(String, String)>, Error> {
        let groups = self.groups();
        let document = document::Document::new(self);
        let plots = plot::Plots::new(&groups, &self.means())?;
        let mut files = vec![
            ("summary.json".into(), self.summary(&groups)),
            ("report.md".into(), markdown::render(&document)),
            ("index.html".into(), html::render(&document, &plots)?),
        ];
        files.extend(plots.into_files());
        files.extend(export::files(&groups));
        Ok(files)
    }

    fn summary(&self, groups: &[Group]) -> String {
        #[derive(Serialize)]
        struct Line<'a> {
            #[serde(flatten)]
            comparison: &'a Comparison,
            /// Always null. Programs that read the summary may still look for it.
            noise_removed: (),
            browser: &'a Option<String>,
            throttle: f64,
            slowdown: Option<f64>,
        }
        let results = groups.iter().flat_map(|group| &group.rows);
        let lines = results.flat_map(|result| {
            let (browser, throttle) = (&result.run.environment.browser, result.throttle());
            let slowdown = result.slowdown();
            let line = move |comparison| Line {
                comparison,
                noise_removed: (),
                browser,
                throttle,
                slowdown,
            };
            result.comparisons.iter().map(line)
        });
        let lines: Vec<Line> = lines.collect();
        format!(
            "{:#}\n",
            serde_json::json!({ "rows": lines, "means": self.means() })
        )
    }

    fn groups(&self) -> Vec<Group<'_>> {
        let mut groups: Vec<Group> = Vec::new();
        for (run, rows) in self.by_run() {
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
                        shards: self.shards_beside(run),
                        lacks_a_shard: self.lacks_a_shard_of(run),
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
