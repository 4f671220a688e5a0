//! The summary and the samples as CSV, in which no cell is a formula.

use planlab_rounds::Outcome;
use serde::Serialize;

use crate::group::Group;
use crate::text::plain;

/// A spreadsheet runs a cell that begins with one of these, unless a quote comes first.
fn text(cell: &str) -> String {
    let cell = plain(cell);
    if cell.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{cell}")
    } else {
        cell
    }
}

struct Sheet(csv::Writer<Vec<u8>>);

impl Sheet {
    fn new(header: &str) -> Self {
        let mut sheet = Self(csv::Writer::from_writer(Vec::new()));
        sheet.push(header.split(',').collect::<Vec<_>>());
        sheet
    }

    fn push(&mut self, record: impl Serialize) {
        self.0
            .serialize(record)
            .expect("every record is as long as the header");
    }

    fn finish(self) -> String {
        let bytes = self.0.into_inner().expect("writing to memory cannot fail");
        String::from_utf8(bytes).expect("every cell is text")
    }
}

pub(super) fn summary(groups: &[Group]) -> String {
    let mut sheet = Sheet::new(
        "run,workload,metric,unit,baseline,candidate,baseline_value,candidate_value,\
         ratio,low,high,verdict,blocks,cause,method",
    );
    for (run, group) in (1..).zip(groups) {
        let rows = group.rows.iter();
        for (it, result) in rows.flat_map(|row| row.comparisons.iter().map(move |it| (it, row))) {
            let names = (
                text(&it.workload),
                it.metric,
                it.unit,
                text(&it.baseline),
                text(&it.candidate),
            );
            let values = (
                it.baseline_value,
                it.candidate_value,
                it.ratio,
                it.low,
                it.high,
            );
            sheet.push((
                run,
                names,
                values,
                it.verdict,
                it.blocks,
                it.cause.as_deref().map(text),
                result.history.method,
            ));
        }
    }
    sheet.finish()
}

/// A line for each iteration, row by row, in the order taken.
pub(super) fn samples(groups: &[Group]) -> String {
    let mut sheet =
        Sheet::new("run,workload,throttle,target,block,load,iteration,metric,unit,value,method");
    for (run, group) in (1..).zip(groups) {
        let names: Vec<String> = super::distinct_names(group, text);
        for result in &group.rows {
            let row = (run, text(&result.row.workload), result.throttle());
            for (load, sample) in result.history.attempts(result.run).enumerate() {
                let Outcome::Measured(measurement) = &sample.outcome else {
                    continue;
                };
                for (metric, values) in &measurement.values {
                    for (iteration, value) in values.iter().enumerate() {
                        let place = (&names[sample.target], sample.block, load, iteration);
                        sheet.push((
                            &row,
                            place,
                            metric,
                            metric.unit(),
                            value,
                            result.history.method,
                        ));
                    }
                }
            }
        }
    }
    sheet.finish()
}
