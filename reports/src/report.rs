//! What finished runs say, in every form that a reader or a tool may want.

use std::ops::Deref;

use planlab_rounds::{Comparison, Method, Results, Run, Verdict};
use serde::Serialize;

use crate::document::{Document, html, markdown, tables, terminal};
use crate::error::Error;
use crate::group::{self, Group};
use crate::means::{self, Mean};
use crate::{export, plot};

/// The results of one run or several, with the ways to show them.
pub struct Report(Results);

impl Deref for Report {
    type Target = Results;

    fn deref(&self) -> &Results {
        &self.0
    }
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
        terminal::render(&Document::new(&self.groups(), self.headline()), colour)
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
        let document = Document::new(&groups, self.headline());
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
            method: Method,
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
                method: result.history.method,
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
        group::of(self)
    }
}
