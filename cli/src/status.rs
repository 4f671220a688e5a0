//! The exit statuses, and which one a report or an error earns.

use planlab_browser_runner::{BrowserError, TargetError};
use planlab_contestants::SpecError;
use planlab_reports::Report;
use planlab_rounds::Verdict;

use crate::console;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    Regressed = 1,
    BadInput = 2,
    MeasurementFailed = 3,
    /// What a shell reports for a program that SIGINT ended.
    Interrupted = 130,
}

impl Status {
    /// Prints an error that ended a command.
    pub fn explain(error: &anyhow::Error) -> Self {
        if matches!(error.downcast_ref(), Some(BrowserError::Interrupted))
            || matches!(
                error.downcast_ref(),
                Some(SpecError::Own(TargetError::Interrupted))
            )
        {
            return Self::Interrupted;
        }
        console::note(format_args!("error: {}", console::describe(error)));
        Self::BadInput
    }

    /// Applies `--fail-above`, and names the rows that fail it. A failed measurement comes first,
    /// since that row may hide a regression.
    pub fn of(report: &Report, fail_above: Option<f64>) -> Self {
        let mut status = Self::Done;
        if let Some(percent) = fail_above {
            for row in report.surely_worse_than(percent) {
                let (workload, metric, candidate) =
                    (&row.workload, row.metric.name(), &row.candidate);
                console::note(format_args!(
                    "{workload}: {candidate}'s {metric} is surely more than {percent}% worse"
                ));
                status = Self::Regressed;
            }
        }
        if report.count(Verdict::Failed) > 0 {
            Self::MeasurementFailed
        } else {
            status
        }
    }
}
