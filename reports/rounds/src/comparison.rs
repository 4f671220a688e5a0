//! One metric of one row, candidate against baseline: the ratio, its interval and the verdict.

use serde::Serialize;

use crate::history::{Block, History};
use crate::stats::looks::{BLOCKS_TO_SEE_A_RARE_COST, Looks};
use crate::stats::{self, Estimate, Quad, Spread};
use crate::{Measurement, Metric, Outcome, Run};

/// The chance that a run on identical code has any row that is `better` or `worse`. The promise
/// is 5%, and the rest is for the geometric means.
pub(crate) const FALSE_VERDICTS: f64 = 0.04;
/// An interval within this of no change is `same`.
const SAME_WITHIN: f64 = 0.02;
/// What +50% on one load in five adds. An interval over too few blocks to see that is widened by it.
const RARE_COST: f64 = 0.10;
/// A timing must span this many steps of its timer, on one side at least.
const FEWEST_TIMER_STEPS: f64 = 10.0;
/// A frame rate above this part of the display's is the display's.
const AT_CAP: f64 = 0.95;
/// One 4 KiB page in MiB. Memory readings that agree more closely than this do so by luck.
const MEMORY_STEP: f64 = 1.0 / 256.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Better,
    Worse,
    Same,
    Unresolved,
    Failed,
    Skipped,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Better => "better",
            Self::Worse => "worse",
            Self::Same => "same",
            Self::Unresolved => "unresolved",
            Self::Failed => "failed",
            Self::Skipped => "skipped",
        }
    }

    /// The verdict of an interval for candidate / baseline.
    pub fn of([low, high]: [f64; 2], metric: Metric) -> Self {
        if low > 1.0 || high < 1.0 {
            if (low > 1.0) == metric.more_is_better() {
                Self::Better
            } else {
                Self::Worse
            }
        } else if low >= 1.0 - SAME_WITHIN && high <= 1.0 + SAME_WITHIN {
            Self::Same
        } else {
            Self::Unresolved
        }
    }
}

/// Why no number of blocks would give a verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Limit {
    TimerStep,
    FpsCap,
}

/// Where a comparison stands against a gate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// The whole interval is no worse than the gate allows.
    Within,
    /// The whole interval is worse than that.
    Past,
    /// The interval spans the gate, or there is none.
    Unknown,
    /// The baseline does not have the row, so nothing can have become worse.
    NoBaseline,
}

/// A line of `summary.json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Comparison {
    pub workload: String,
    pub metric: Metric,
    pub unit: &'static str,
    pub baseline: String,
    pub candidate: String,
    /// Geometric means over the blocks, so that their quotient is `ratio`.
    pub baseline_value: Option<f64>,
    pub candidate_value: Option<f64>,
    pub ratio: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub verdict: Verdict,
    /// Complete blocks.
    pub blocks: usize,
    /// Of an unresolved row: the smallest change that it could have seen, where 0.05 is 5%.
    pub smallest_change: Option<f64>,
    pub limit: Option<Limit>,
    /// Why the row failed or was skipped.
    pub cause: Option<String>,
    /// The later load of a round over the earlier one.
    pub order_effect: Option<f64>,
    /// The last third of the blocks over the first third.
    pub drift: Option<f64>,
    /// The baseline's p50 in round 1 and round 2, then the candidate's.
    #[serde(skip)]
    pub rounds: Option<[[f64; 2]; 2]>,
    /// The standard deviation of a block's log ratio.
    #[serde(skip)]
    noise: Option<f64>,
    #[serde(skip)]
    looks: Looks,
    /// What this row adds to the doubt about a mean of several. It has one if it has an interval.
    #[serde(skip)]
    pub spread: Option<Spread>,
    /// Whether the baseline was asked for the row and never gave this metric.
    #[serde(skip)]
    baseline_lacks_it: bool,
    /// Whether the baseline's frame rate is the display's.
    #[serde(skip)]
    pub(crate) baseline_is_capped: bool,
    /// The candidate's position among the run's targets.
    #[serde(skip)]
    pub target: usize,
}

impl Comparison {
    pub fn interval(&self) -> Option<[f64; 2]> {
        Some([self.low?, self.high?])
    }

    /// Where the candidate stands against a gate that lets it be `percent` worse.
    pub fn standing(&self, percent: f64) -> Standing {
        if self.verdict == Verdict::Skipped && self.baseline_lacks_it {
            return Standing::NoBaseline;
        }
        match self.interval_against(percent) {
            // The baseline may be capable of far more frames than it was seen to draw.
            Standing::Within if self.baseline_is_capped => Standing::Unknown,
            standing => standing,
        }
    }

    pub(crate) fn interval_against(&self, percent: f64) -> Standing {
        let Some([low, high]) = self.interval() else {
            // Only a count that rose from zero is worse and has no interval.
            return match self.verdict {
                Verdict::Worse => Standing::Past,
                _ => Standing::Unknown,
            };
        };
        // One division rounds as an exact ratio does, so 107 against 100 is within 7%.
        let (is_within, is_past) = if self.metric.more_is_better() {
            let least = (100.0 - percent) / 100.0;
            (low >= least, high < least)
        } else {
            let most = (100.0 + percent) / 100.0;
            (high <= most, low > most)
        };
        match (is_within, is_past) {
            (true, _) => Standing::Within,
            (_, true) => Standing::Past,
            _ => Standing::Unknown,
        }
    }

    /// The blocks after which a run of this comparison alone, with the same noise, should have
    /// found a true change of `percent` four times in five.
    pub fn blocks_to_find(&self, percent: f64) -> Option<usize> {
        let change = (percent / 100.0).ln_1p();
        let is_enough = |&(blocks, share): &(usize, f64)| {
            let compared = blocks - self.looks.warm_up(blocks);
            let reach = stats::reach(compared, FALSE_VERDICTS * share);
            self.noise
                .is_some_and(|noise| noise * reach + allowance(self.metric, compared) < change)
        };
        self.looks
            .plan()
            .take_while(|look| look.0 < 1 << 24)
            .find(is_enough)
            .map(|look| look.0)
    }

    fn end(&mut self, verdict: Verdict, cause: String) {
        (self.verdict, self.cause) = (verdict, Some(cause));
    }

    fn set_exact(&mut self, baseline: f64, candidate: f64) {
        (self.baseline_value, self.candidate_value) = (Some(baseline), Some(candidate));
        let ratio = if baseline == candidate {
            1.0
        } else {
            candidate / baseline
        };
        self.verdict = Verdict::of([ratio, ratio], self.metric);
        self.ratio = ratio.is_finite().then_some(ratio);
        (self.low, self.high) = (self.ratio, self.ratio);
        self.spread = self.ratio.map(|_| Spread::EXACT);
    }

    fn set_sampled(&mut self, blocks: &[Block], alpha: f64) {
        let metric = self.metric;
        let blocks = &blocks[self.looks.warm_up(blocks.len())..];
        let loads = || blocks.iter().flat_map(|block| block.loads.as_flattened());
        let step = match metric {
            Metric::Memory => MEMORY_STEP,
            Metric::Fps => 0.0,
            _ => loads()
                .filter_map(|load| load.timer_step)
                .fold(0.0, f64::max),
        };
        let p50 = |side: usize, round: usize| {
            stats::median(
                blocks
                    .iter()
                    .filter_map(|block| block.loads[side][round].value(metric)),
            )
        };
        let rounds = |side| Some([p50(side, 0)?, p50(side, 1)?]);
        self.rounds = rounds(0).zip(rounds(1)).map(Into::into);

        // A reading of zero means less than a step, and has no logarithm.
        let value = |load: &Measurement| load.value(metric).unwrap_or(0.0).max(step / 2.0);
        let quad = |block: &Block| Quad {
            baseline: block.loads[0].map(value),
            candidate: block.loads[1].map(value),
            baseline_first: block.baseline_first,
            is_duet: block.is_duet,
        };
        let quads: Vec<Quad> = blocks.iter().map(quad).collect();
        let is_readable = loads().all(|load| value(load) >= f64::MIN_POSITIVE);
        let side = |side: usize| stats::geometric_mean(quads.iter().map(|quad| quad.sides()[side]));
        let (Some(baseline), Some(candidate)) = (side(0), side(1)) else {
            return;
        };
        (self.baseline_value, self.candidate_value) = (Some(baseline), Some(candidate));
        if !is_readable {
            self.limit = Some(Limit::TimerStep);
            return;
        }
        self.ratio = Some(candidate / baseline);
        (self.order_effect, self.drift) = (stats::order_effect(&quads), stats::drift(&quads));

        let (lower, higher) = (baseline.min(candidate), baseline.max(candidate));
        let cap = loads()
            .find_map(|load| load.fps_cap)
            .filter(|_| metric == Metric::Fps);
        let is_capped = |fps: f64| cap.is_some_and(|cap| fps >= cap * AT_CAP);
        self.baseline_is_capped = is_capped(baseline);
        if is_capped(lower) {
            self.limit = Some(Limit::FpsCap);
        } else if metric.is_timing() && higher < step * FEWEST_TIMER_STEPS {
            self.limit = Some(Limit::TimerStep);
        } else if let Some(estimate) = Estimate::new(&quads)
            && let Some(margin) = estimate.margin(alpha)
        {
            self.noise = Some(estimate.noise);
            let (least, allowance) = ((step / lower).ln_1p(), allowance(metric, quads.len()));
            let margin = margin.max(least) + allowance;
            let interval = [-margin, margin].map(|end| (estimate.log_ratio + end).exp());
            match Verdict::of(interval, metric) {
                // The capped side may be capable of far more.
                Verdict::Same if is_capped(higher) => self.limit = Some(Limit::FpsCap),
                verdict => {
                    self.verdict = verdict;
                    [self.low, self.high] = interval.map(Some);
                    self.spread = Some(estimate.spread(least + allowance));
                    self.smallest_change =
                        (verdict == Verdict::Unresolved).then(|| margin.exp_m1());
                }
            }
        }
    }
}

/// What a margin gains for a rare cost that so few blocks may have missed.
fn allowance(metric: Metric, blocks: usize) -> f64 {
    if metric.is_timing() && blocks < BLOCKS_TO_SEE_A_RARE_COST {
        RARE_COST.ln_1p()
    } else {
        0.0
    }
}

pub(crate) fn compare(
    run: &Run,
    row: usize,
    history: &History,
    target: usize,
    metric: Metric,
    blocks: &[Block],
    alpha: f64,
) -> Comparison {
    let mut comparison = Comparison {
        workload: run.rows[row].workload.clone(),
        metric,
        unit: metric.unit(),
        baseline: run.targets[0].name.clone(),
        candidate: run.targets[target].name.clone(),
        baseline_value: None,
        candidate_value: None,
        ratio: None,
        low: None,
        high: None,
        verdict: Verdict::Unresolved,
        blocks: blocks.len(),
        smallest_change: None,
        limit: None,
        cause: None,
        order_effect: None,
        drift: None,
        baseline_lacks_it: false,
        baseline_is_capped: false,
        rounds: None,
        noise: None,
        looks: history.looks(run),
        spread: None,
        target,
    };
    for side in [0, target] {
        let name = &run.targets[side].name;
        match history.ending(run, side) {
            Some(Outcome::Failed(failure)) => {
                comparison.end(Verdict::Failed, format!("{name}: {}", failure.cause));
                return comparison;
            }
            Some(Outcome::Skipped(reason)) => {
                comparison.end(Verdict::Skipped, format!("{name}: {reason}"));
            }
            _ if history
                .measurements(run, side)
                .any(|load| load.value(metric).is_none()) =>
            {
                comparison.end(
                    Verdict::Skipped,
                    format!("{name}: no {} figure", metric.name()),
                );
            }
            _ => {}
        }
    }
    if comparison.cause.is_some() {
        let mut figures = history.measurements(run, 0).map(|load| load.value(metric));
        comparison.baseline_lacks_it =
            history.has_answered(run, 0) && figures.all(|figure| figure.is_none());
        return comparison;
    }
    let first = |side| history.measurements(run, side).next()?.value(metric);
    if !metric.is_exact() {
        comparison.set_sampled(blocks, alpha);
    } else if let (Some(baseline), Some(candidate)) = (first(0), first(target)) {
        comparison.set_exact(baseline, candidate);
    }
    comparison
}
