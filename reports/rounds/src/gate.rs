//! The gate: the exit status that results earn, and the reasons for it.
//!
//! `planlab compare`, `planlab report` and `cargo bench` all decide here. Under `--fail-above`, a
//! run passes only by what it has shown, never for lack of evidence.

use crate::budget::Ledger;
use crate::{Comparison, Limit, Results, Standing, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    /// A row is surely worse than the gate allows.
    Regressed = 1,
    /// Bad usage or input, which includes a run in which no row could be measured.
    BadInput = 2,
    MeasurementFailed = 3,
    /// No row is surely past the gate, but some row was not shown to be within it.
    Inconclusive = 4,
    /// What a shell reports for a program that SIGINT ended.
    Interrupted = 130,
}

/// When several statuses apply, the first of these is given.
const RANKING: [Status; 4] = [
    Status::MeasurementFailed,
    Status::BadInput,
    Status::Regressed,
    Status::Inconclusive,
];

/// Why a command ends as it does.
#[derive(Debug)]
pub struct Decision {
    pub status: Status,
    /// A sentence for each thing that stands in the way of [`Status::Done`]. They quote names
    /// from the run as they are.
    pub reasons: Vec<String>,
}

impl Decision {
    /// For a command that measured. A shard answers for its own rows alone.
    pub fn of_run(results: &Results, fail_above: Option<f64>) -> Self {
        let mut decision = Self::of_rows(results, fail_above);
        for row in results
            .comparisons()
            .filter(|it| it.verdict == Verdict::Failed)
        {
            let cause = row.cause.as_deref().unwrap_or_default();
            let headline = cause.lines().next().unwrap_or_default();
            let reason = format!("{} failed on {headline:.200}", row.workload);
            decision.object(Status::MeasurementFailed, reason);
        }
        decision
    }

    /// For stored runs. A gate needs every shard. With no gate, a failure is only reported.
    pub fn of_stored(results: &Results, fail_above: Option<f64>) -> Self {
        if fail_above.is_none() {
            return Self::of_rows(results, None);
        }
        let mut decision = Self::of_run(results, fail_above);
        if results.runs().iter().any(|it| results.lacks_a_shard_of(it)) {
            let reason = "a shard is missing, so the gate cannot pass";
            decision.object(Status::MeasurementFailed, reason.into());
        }
        decision
    }

    fn of_rows(results: &Results, fail_above: Option<f64>) -> Self {
        let mut decision = Self {
            status: Status::Done,
            reasons: Vec::new(),
        };
        if has_nothing_to_measure(results) {
            let cause = results.comparisons().find_map(|it| it.cause.as_deref());
            let cause = cause.unwrap_or("the run has no rows");
            decision.object(
                Status::BadInput,
                format!("no row could be measured ({cause})"),
            );
        } else if let Some(percent) = fail_above {
            for (run, rows) in results.by_run() {
                let ledger = Ledger::of(run);
                for (index, row) in rows.enumerate() {
                    let was_stopped = ledger.is_waiting(run, index);
                    for comparison in row.comparisons {
                        decision.hold_to(percent, comparison, was_stopped);
                    }
                }
            }
        }
        decision
    }

    /// `was_stopped` says that the run ended while the row was still waiting for a block.
    fn hold_to(&mut self, percent: f64, row: &Comparison, was_stopped: bool) {
        let subject = format!(
            "{}: {}'s {}",
            row.workload,
            row.candidate,
            row.metric.name()
        );
        match row.standing(percent) {
            _ if row.verdict == Verdict::Failed => {}
            Standing::NoBaseline => {}
            Standing::Within if !was_stopped => {}
            Standing::Past => self.object(
                Status::Regressed,
                format!("{subject} is surely more than {percent}% worse"),
            ),
            _ if was_stopped && row.blocks == 0 && row.cause.is_none() => self.object(
                Status::MeasurementFailed,
                format!("{subject} is missing: finish the run with --resume"),
            ),
            _ => self.object(
                Status::Inconclusive,
                format!(
                    "{subject} was not shown to be within {percent}%: {}",
                    doubt(row, was_stopped)
                ),
            ),
        }
    }

    fn object(&mut self, status: Status, reason: String) {
        let first = RANKING
            .into_iter()
            .find(|it| [status, self.status].contains(it));
        self.status = first.unwrap_or(status);
        if !self.reasons.contains(&reason) {
            self.reasons.push(reason);
        }
    }
}

/// A shard gets no rows when there are more shards than rows, which is no fault of its own.
fn has_nothing_to_measure(results: &Results) -> bool {
    let runs = results.runs();
    let are_spare_shards = runs
        .iter()
        .all(|run| run.rows.is_empty() && run.settings.shard.is_some());
    !are_spare_shards
        && results
            .comparisons()
            .all(|it| it.verdict == Verdict::Skipped)
}

fn doubt(row: &Comparison, was_stopped: bool) -> String {
    if let Some(cause) = &row.cause {
        return format!("it was skipped ({cause})");
    }
    let doubt = match (row.limit, row.interval()) {
        _ if was_stopped => "the run was stopped, so finish it with --resume",
        (Some(Limit::TimerStep), _) => "it is too short for the timer, so give it more work",
        (limit, _) if limit == Some(Limit::FpsCap) || row.baseline_is_capped => {
            "it is at the display's frame rate, so raise --throttle"
        }
        (_, None) => "one block gives no interval, so raise --budget",
        (_, Some(_)) => "its interval spans that, so measure with this gate and a larger --budget",
    };
    doubt.to_owned()
}
