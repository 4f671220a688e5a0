//! The table app on plain vectors: what its `tbody` must hold, worked out without the engine.

use crate::apps::table::RowSource;
use crate::catalogue::Click;

#[derive(Default)]
pub(super) struct TableModel {
    rows: Vec<(usize, String)>,
    selected_id: Option<usize>,
    source: RowSource,
}

impl TableModel {
    pub fn with_rows(count: usize) -> Self {
        let mut table = Self::default();
        table.fill(0, count);
        table
    }

    pub fn after<'a>(clicks: impl IntoIterator<Item = &'a Click>) -> Self {
        let mut table = Self::default();
        clicks.into_iter().for_each(|&click| table.click(click));
        table
    }

    pub fn relabel(&mut self, index: usize, label: &str) {
        self.rows[index].1 = label.to_owned();
    }

    fn fill(&mut self, kept: usize, added: usize) {
        self.rows.truncate(kept);
        self.rows.extend(self.source.by_ref().take(added));
    }

    fn click(&mut self, click: Click) {
        match click {
            Click::Run => self.fill(0, 1000),
            Click::RunLots => self.fill(0, 10_000),
            Click::Add => self.fill(self.rows.len(), 1000),
            Click::Clear => self.fill(0, 0),
            Click::Update => self
                .rows
                .iter_mut()
                .step_by(10)
                .for_each(|row| row.1 += " !!!"),
            Click::SwapRows if self.rows.len() > 998 => self.rows.swap(1, 998),
            Click::SwapRows => {}
            Click::Select(row) => self.selected_id = Some(self.rows[row - 1].0),
            Click::Remove(row) => drop(self.rows.remove(row - 1)),
        }
    }

    pub fn html(&self) -> String {
        if self.rows.is_empty() {
            return "<!---->".into();
        }
        let row = |(id, label): &(usize, String)| {
            let class = if self.selected_id == Some(*id) {
                " class=\"danger\""
            } else {
                ""
            };
            format!(
                "<tr{class}><td class=\"col-md-1\">{id}</td><td class=\"col-md-4\"><a>{label}</a></td>\
                 <td class=\"col-md-1\"><a>\
                 <span class=\"glyphicon glyphicon-remove\" aria-hidden=\"true\"></span></a></td>\
                 <td class=\"col-md-6\"></td></tr>"
            )
        };
        self.rows.iter().map(row).collect()
    }
}
