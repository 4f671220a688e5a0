//! The log ratio of two targets over mirrored blocks, and its margin.
//!
//! Nothing is trimmed: a robust mean would hide a cost that hits few loads.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::{mean, variance};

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
        (baseline.powi(2) + candidate.powi(2)) / 4.0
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
        let (between_df, within_df) = (count - 1.0, (2.0 * count).min(REPEATS_WEIGHT));
        let pooled = (between * between_df + within * within_df) / (between_df + within_df);
        let pooled_df = between_df + (FEW_DEGREES - between_df).clamp(REPEATS_CREDIT, within_df);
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
        let student = StudentsT::new(0.0, 1.0, self.degrees_of_freedom).ok()?;
        Some(-student.inverse_cdf(alpha / 2.0) * self.noise / self.blocks.sqrt())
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
