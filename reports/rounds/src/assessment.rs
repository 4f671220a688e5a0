//! What a row's samples say so far, and which candidates need no more of them.

use crate::comparison::{FALSE_VERDICTS, compare};
use crate::{Comparison, History, Limit, Run, Settings, Standing, Verdict};

/// A candidate that is surely this far from the baseline needs no narrow interval.
const FAR_APART: f64 = 0.10;

/// One candidate in one row.
pub(crate) struct Assessment {
    /// One for each metric.
    pub comparisons: Vec<Comparison>,
    /// Complete blocks.
    pub blocks: usize,
    /// Whether the candidate has its answer, so that it needs no more blocks.
    pub is_closed: bool,
}

impl Assessment {
    /// One for each candidate.
    pub fn of_row(run: &Run, row: usize, history: &History) -> Vec<Self> {
        let assess = |candidate| Self::new(run, row, history, candidate);
        (1..run.targets.len()).map(assess).collect()
    }

    pub fn new(run: &Run, row: usize, history: &History, candidate: usize) -> Self {
        let alpha = FALSE_VERDICTS / run.sampled_comparisons().max(1) as f64;
        let blocks = history.blocks(run, candidate);
        let look = |share: f64, closes: fn(&Comparison, &Settings) -> bool| {
            let compare =
                |&metric| compare(run, row, history, candidate, metric, &blocks, alpha * share);
            let comparisons: Vec<_> = run.rows[row].metrics.iter().map(compare).collect();
            Self {
                is_closed: comparisons.iter().all(|it| closes(it, &run.settings)),
                comparisons,
                blocks: blocks.len(),
            }
        };
        let looks = history.looks(run);
        let planned = looks
            .share_at(blocks.len())
            .map(|share| look(share, is_settled));
        planned
            .filter(|it| it.is_closed)
            .unwrap_or_else(|| look(looks.share_left(blocks.len()), is_certain))
    }

    /// The sum of the squared log widths of the intervals that should be narrower.
    ///
    /// It leaves verdicts aside. To withhold time from a row that seems to have one would be to
    /// stop it with more than its look's chance of error.
    pub fn doubt(&self) -> f64 {
        let intervals = || self.comparisons.iter().filter_map(Comparison::interval);
        let are_all_far = intervals().all(is_far_apart);
        let wanted = intervals().filter(|&it| are_all_far || !is_far_apart(it));
        wanted.map(|[low, high]| (high / low).ln().powi(2)).sum()
    }
}

/// Whether the comparison has the answer that `settings` ask for, or can never have it.
fn is_settled(comparison: &Comparison, settings: &Settings) -> bool {
    if comparison.cause.is_some() || comparison.limit.is_some() {
        return true;
    }
    let (is_answered, passes) = match settings.fail_above {
        Some(percent) => {
            let standing = comparison.interval_against(percent);
            (standing != Standing::Unknown, standing == Standing::Within)
        }
        None => (
            comparison.verdict != Verdict::Unresolved && is_narrow_enough(comparison, settings),
            comparison.verdict == Verdict::Better,
        ),
    };
    let is_too_soon = !comparison.metric.is_exact() && comparison.blocks < settings.blocks_to_pass;
    is_answered && !(passes && is_too_soon)
}

fn is_narrow_enough(comparison: &Comparison, settings: &Settings) -> bool {
    let (Some(wanted), Some([low, high])) = (settings.precision, comparison.interval()) else {
        return true;
    };
    (high - low) / 2.0 <= wanted || is_far_apart([low, high])
}

fn is_far_apart([low, high]: [f64; 2]) -> bool {
    low > 1.0 + FAR_APART || high < 1.0 - FAR_APART
}

/// Between looks, only what is not a matter of chance may close a comparison.
fn is_certain(comparison: &Comparison, settings: &Settings) -> bool {
    comparison.cause.is_some()
        || comparison.limit == Some(Limit::FpsCap)
        || (comparison.metric.is_exact() && is_settled(comparison, settings))
}
