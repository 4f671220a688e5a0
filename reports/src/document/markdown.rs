//! `report.md`, in GitHub's Markdown, to paste into a comment as it is.

use tabled::settings::Style;

use super::notes::Note;
use super::tables::Table;
use super::{Document, RunFacts};

pub(crate) fn render(document: &Document) -> String {
    let mut parts = vec![
        format!("**{}**", document.headline),
        format!("## {}", escape(&document.title)),
    ];
    parts.extend(document.results.iter().chain(&document.means).map(table));
    parts.push(escape(document.legend));
    if !document.notes.is_empty() {
        let notes: Vec<String> = document.notes.iter().map(note).collect();
        parts.push(format!("### Notes\n\n{}", notes.join("\n")));
    }
    parts.extend(document.details.iter().map(table));
    parts.extend(document.runs.iter().map(environment));
    parts.join("\n\n") + "\n"
}

fn table(table: &Table) -> String {
    let grid = table.to_tabled(escape).with(Style::markdown()).to_string();
    let mut lines: Vec<String> = grid.lines().map(str::to_owned).collect();
    // tabled's rule has no alignment marks.
    let rule = lines[1]
        .split_terminator('|')
        .skip(1)
        .enumerate()
        .map(|(column, dashes)| {
            let end = if column < table.numbers_from {
                '-'
            } else {
                ':'
            };
            format!("{}{end}|", &dashes[1..])
        });
    lines[1] = format!("|{}", rule.collect::<String>());
    format!("### {}\n\n{}", escape(&table.title), lines.join("\n"))
}

fn note(note: &Note) -> String {
    let console = note
        .console
        .iter()
        .map(|line| format!("\n  - console: {}", escape(line)));
    format!(
        "- {}{}",
        escape(note.text.trim_start()),
        console.collect::<String>()
    )
}

fn environment(run: &RunFacts) -> String {
    let fact = |(name, fact): &(String, String)| format!("- {}: {}\n", escape(name), escape(fact));
    let facts: String = run.facts.iter().map(fact).collect();
    let longest_run = run
        .command
        .split(|c| c != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    let fence = "`".repeat((longest_run + 1).max(3));
    format!(
        "### {}\n\n{facts}\n{fence}sh\n{}\n{fence}",
        escape(&run.title),
        run.command
    )
}

/// Text that renders as itself within a line or a cell.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut previous = ' ';
    for c in text.chars() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => escaped.extend(['\\', c]),
            // A word joiner keeps `@name` from notifying whoever has that name.
            '@' if !previous.is_alphanumeric() => escaped.push_str("@&#8288;"),
            _ => escaped.push(c),
        }
        previous = c;
    }
    escaped
}
