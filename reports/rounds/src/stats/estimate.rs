//! The log ratio of two targets over mirrored blocks, and its margin.
//!
//! Nothing is trimmed: a robust mean would hide a cost that hits few loads.

use statrs::distribution::{ContinuousCDF, Normal};

use super::{Spread, mean, student_quantile, variance};

/// The most weight, in degrees of freedom, that the repeats within blocks have in the variance.
const REPEATS_WEIGHT: f64 = 16.0;
/// The interval credits them with far fewer. Where position has an effect they understate the
/// noise, and blocks that agree by luck would then be trusted too much.
const REPEATS_CREDIT: f64 = 2.0;
/// Below this many in all, they are credited with more, so that a large change resolves early.
const FEW_DEGREES: f64 = 8.0;

/// One block's four values, all above zero.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Quad {
    pub baseline: [f64; 2],
    pub candidate: [f64; 2],
    pub baseline_first: bool,
    /// Whether the two values of each round were taken at the same time.
    pub is_duet: bool,
}

impl Quad {
    /// The mean of each side.
    pub fn sides(&self) -> [f64; 2] {
        [self.baseline, self.candidate].map(|[first, second]| first.midpoint(second))
    }

    fn log_ratio(&self) -> f64 {
        let [baseline, candidate] = self.sides();
        (candidate / baseline).ln()
    }

    /// Each side's second value over its first.
    fn log_repeats(&self) -> [f64; 2] {
        [self.baseline, self.candidate].map(|[first, second]| (second / first).ln())
    }

    /// The variance of the log ratio, as judged by how each side differs from itself.
    fn repeat_variance(&self) -> f64 {
        let [baseline, candidate] = self.log_repeats();
        match self.is_duet {
            // What both sides of a duet did alike cancels in their ratio.
            true => (candidate - baseline).powi(2) / 4.0,
            false => (baseline.powi(2) + candidate.powi(2)) / 4.0,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Estimate {
    pub log_ratio: f64,
    /// The standard deviation of one block's log ratio.
    pub noise: f64,
    blocks: f64,
    degrees_of_freedom: f64,
}

impl Estimate {
    /// `None` with fewer than two blocks.
    pub fn new(blocks: &[Quad]) -> Option<Self> {
        let ratios: Vec<f64> = blocks.iter().map(Quad::log_ratio).collect();
        let count = ratios.len() as f64;
        let between = variance(&ratios)?;
        let within = mean(blocks.iter().map(Quad::repeat_variance))?;

        // A few blocks can agree by luck, above all when timings are bimodal. The repeats within
        // them guard against that and add degrees of freedom, but may only raise the variance:
        // an effect of position shows between blocks alone.
        let is_duet = blocks[0].is_duet;
        let repeats = if is_duet { count } else { 2.0 * count };
        let (between_df, within_df) = (count - 1.0, repeats.min(REPEATS_WEIGHT));
        let pooled = (between * between_df + within * within_df) / (between_df + within_df);
        let credit = match is_duet {
            // The two duets of a block are two readings of the ratio, each with both targets.
            true => within_df,
            false => (FEW_DEGREES - between_df).clamp(REPEATS_CREDIT, within_df),
        };
        let pooled_df = between_df + credit;
        let excess = (between - pooled).max(0.0);
        let total = pooled + excess;
        // Welch-Satterthwaite, over the pooled part and the excess.
        let part = if total > 0.0 { excess / total } else { 0.0 };
        let degrees_of_freedom = ((1.0 - part).powi(2) / pooled_df + part.powi(2) / between_df)
            .recip()
            .min(pooled_df);

        Some(Self {
            log_ratio: mean(ratios)?,
            noise: total.sqrt(),
            blocks: count,
            degrees_of_freedom,
        })
    }

    /// Half the width of the interval that misses the true log ratio with chance `alpha`.
    pub fn margin(&self, alpha: f64) -> Option<f64> {
        Some(student_quantile(self.degrees_of_freedom, alpha)? * self.standard_error())
    }

    pub fn spread(&self, unseen: f64) -> Spread {
        Spread {
            standard_error: self.standard_error(),
            degrees_of_freedom: self.degrees_of_freedom,
            unseen,
        }
    }

    fn standard_error(&self) -> f64 {
        self.noise / self.blocks.sqrt()
    }
}

/// The true log ratio, in units of noise, that `blocks` find four times in five at level `alpha`.
pub(crate) fn reach(blocks: usize, alpha: f64) -> f64 {
    let quantile = |chance| Normal::standard().inverse_cdf(chance);
    (quantile(0.8) - quantile(alpha / 2.0)) / (blocks as f64).sqrt()
}

/// The later load of a round over the earlier one, whichever target each was.
pub(crate) fn order_effect(blocks: &[Quad]) -> Option<f64> {
    let effect = |block: &Quad| {
        let round = |round: usize| (block.candidate[round] / block.baseline[round]).ln();
        let sign = if block.baseline_first { 1.0 } else { -1.0 };
        sign * (round(0) - round(1)) / 2.0
    };
    mean(blocks.iter().map(effect)).map(f64::exp)
}

/// The last third of the blocks over the first third, both targets together.
pub(crate) fn drift(blocks: &[Quad]) -> Option<f64> {
    let third = (blocks.len() + 1) / 3;
    let level = |blocks: &[Quad]| mean(blocks.iter().flat_map(Quad::sides).map(f64::ln));
    Some((level(&blocks[blocks.len() - third..])? - level(&blocks[..third])?).exp())
}
