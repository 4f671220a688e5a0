//! The report on a terminal.

use planlab_rounds::Verdict;
use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::peaker::Priority;
use tabled::settings::{Alignment, Color, Padding, Style, Width};

use super::Document;
use super::tables::Table;

const COLUMNS: usize = 100;

pub(crate) fn render(document: &Document, colour: bool) -> String {
    let tables = document.results.iter().chain(&document.means);
    let mut parts: Vec<String> = tables.map(|table| lay_out(table, colour)).collect();
    for note in &document.notes {
        let indented = textwrap::Options::new(COLUMNS)
            .initial_indent("  | ")
            .subsequent_indent("  | ");
        let console = note
            .console
            .iter()
            .map(|line| textwrap::fill(line, &indented));
        let lines = [textwrap::fill(&note.text, COLUMNS)]
            .into_iter()
            .chain(console);
        parts.push(lines.collect::<Vec<_>>().join("\n"));
    }
    parts.push(document.headline.clone());
    parts.join("\n\n") + "\n"
}

impl Table {
    /// The cells, each passed through `escape`, with the numbers aligned.
    pub(crate) fn to_tabled(&self, escape: impl Fn(&str) -> String) -> tabled::Table {
        let lines = [&self.header]
            .into_iter()
            .chain(self.lines.iter().map(|line| &line.cells));
        let mut table =
            Builder::from_iter(lines.map(|cells| cells.iter().map(|it| escape(it)))).build();
        table.modify(Columns::new(self.numbers_from..), Alignment::right());
        table
    }
}

pub(crate) fn lay_out(table: &Table, colour: bool) -> String {
    let mut grid = table.to_tabled(str::to_owned);
    grid.with(Style::empty());
    let content = grid.clone().with(Padding::zero()).total_width();
    let gap = if content + 2 * (table.header.len() - 1) <= COLUMNS {
        2
    } else {
        1
    };
    grid.with(Padding::new(0, gap, 0, 0))
        .modify(Columns::last(), Padding::zero());
    grid.with(Width::wrap(COLUMNS).priority(Priority::max(false)));
    for (row, line) in (1..).zip(&table.lines).filter(|_| colour) {
        let ink = match line.verdict {
            Some(Verdict::Better) => Color::FG_GREEN,
            Some(Verdict::Worse | Verdict::Failed) => Color::FG_RED,
            _ => continue,
        };
        grid.modify((row, table.header.len() - 1), ink);
    }
    let grid = grid.to_string();
    let lines: Vec<&str> = grid.lines().map(str::trim_end).collect();
    format!(
        "{}\n{}",
        textwrap::fill(&table.title, COLUMNS),
        lines.join("\n")
    )
}
