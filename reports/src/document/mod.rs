//! The report's words and tables, before any markup.

pub mod html;
pub mod markdown;
mod notes;
pub mod tables;
pub mod terminal;

use planlab_rounds::Run;
use serde::Serialize;

use crate::group::{Group, date};
use crate::means;
use crate::text::plain;
use notes::Note;
use tables::Table;

const LEGEND: &str = "Two values are the p50s of round 1 / round 2. Change is the \
    candidate over the baseline; less is better, except for FPS. Intervals hold together, over all \
    rows of a run. Lines that begin with · are means, and get no verdict.";

#[derive(Serialize)]
pub(crate) struct Document {
    pub title: String,
    pub headline: String,
    pub legend: &'static str,
    /// Timing, memory and size.
    pub results: Vec<Table>,
    pub means: Vec<Table>,
    pub notes: Vec<Note>,
    /// Engine counts and sampling, which the terminal leaves out.
    pub details: Vec<Table>,
    pub runs: Vec<RunFacts>,
}

#[derive(Serialize)]
pub(crate) struct RunFacts {
    pub title: String,
    pub facts: Vec<(String, String)>,
    /// Quoted for a POSIX shell.
    pub command: String,
}

impl Document {
    pub fn new(groups: &[Group], headline: String) -> Self {
        let mut titles = Vec::new();
        let (mut results, mut means, mut details) = (Vec::new(), Vec::new(), Vec::new());
        let (mut notes, mut runs) = (Vec::new(), Vec::new());
        for group in groups {
            let names: Vec<&str> = group.targets().collect();
            if let [baseline, candidates @ ..] = names.as_slice() {
                let title = plain(&format!("{} against {baseline}", candidates.join(", ")));
                if !titles.contains(&title) {
                    titles.push(title);
                }
            }
            results.extend(tables::results(group));
            means.push(tables::means(group, &means::of_group(group)));
            details.extend([tables::counts(group), tables::noise(group)]);
            notes.extend(notes::of_group(group));
            runs.extend(
                group
                    .runs
                    .iter()
                    .map(|run| facts(run, group.titled("Environment"))),
            );
        }
        for tables in [&mut results, &mut means, &mut details] {
            tables.retain(|table| !table.lines.is_empty());
        }
        let title = titles.join("; ");
        Self {
            title,
            headline,
            legend: LEGEND,
            results,
            means,
            notes,
            details,
            runs,
        }
    }
}

fn facts(run: &Run, title: String) -> RunFacts {
    let Run {
        environment,
        settings,
        ..
    } = run;
    let gibibytes = environment.memory_bytes as f64 / f64::from(1 << 30);
    let machine = format!(
        "{}, {} cores, {gibibytes:.1} GiB",
        environment.cpu, environment.cores
    );
    let seconds: f64 = run.samples.iter().map(|sample| sample.seconds).sum();
    let samples = run.samples.len();
    let budget = match settings.total_budget {
        Some(total) if total <= settings.budget => format!("{total} s for all rows"),
        _ => format!("{} s a row", settings.budget),
    };
    let mut facts = vec![
        ("date", date(run)),
        ("machine", machine),
        (
            "system",
            format!("{} {}", environment.os, environment.os_version),
        ),
        (
            "browser",
            environment
                .browser
                .clone()
                .unwrap_or_else(|| "none (native)".into()),
        ),
        ("planlab", environment.planlab.clone()),
        (
            "samples",
            format!("{samples} in {seconds:.0} s, with a budget of {budget}"),
        ),
    ];
    facts.extend(settings.fail_above.map(|percent| {
        (
            "gate",
            format!("{percent}% worse, with each row sampled until it was on one side"),
        )
    }));
    facts.extend(
        environment
            .tools
            .iter()
            .map(|(name, tool)| (name.as_str(), tool.clone())),
    );
    facts.extend(
        run.targets
            .iter()
            .filter_map(|it| Some((it.name.as_str(), it.version.clone()?))),
    );
    facts.extend(
        settings
            .shard
            .map(|shard| ("shard", format!("{}/{}", shard.index, shard.count))),
    );

    let words: Vec<String> = settings.command.iter().map(|word| plain(word)).collect();
    RunFacts {
        title: plain(&title),
        facts: facts
            .into_iter()
            .map(|(name, fact)| (plain(name), plain(&fact)))
            .collect(),
        command: shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default(),
    }
}
