//! Takes the machine's changes of speed out of timings, by a reference loop that ran beside them.
//!
//! How strongly a timing follows the loop is learnt from each target's two loads in a block. The
//! targets' difference plays no part in that, so the interval over the blocks stays valid.

use super::{Estimate, Quad, geometric_mean};

/// A wait does not follow the loop at all, and computing about in proportion.
const LARGEST_EXPONENT: f64 = 2.0;
/// How far above zero a slope must be to be used.
const STANDARD_ERRORS: f64 = 2.0;
/// A loop that differs between the targets by chance leaves that chance in the unscaled timings,
/// which then give a false verdict. So its test may add only this share to the chance of one.
const SHARE_OF_ERROR: f64 = 0.05;

/// The blocks as they would have been at the loop's mean speed. One with no reference is kept as
/// it is. `None` if there is nothing to learn from, or the targets themselves move the loop.
pub(crate) fn at_equal_speed(
    blocks: &[Quad],
    references: &[Option<Quad>],
    alpha: f64,
) -> Option<Vec<Quad>> {
    let known: Vec<Quad> = references.iter().flatten().copied().collect();
    let imbalance = Estimate::new(&known)?;
    if imbalance.log_ratio.abs() > imbalance.margin(alpha * SHARE_OF_ERROR)? {
        return None;
    }
    let pairs = || blocks.iter().zip(references);
    let exponent = exponent(pairs().filter_map(|(block, loops)| Some((block, loops.as_ref()?))))?;
    let usual = geometric_mean(known.iter().flat_map(Quad::sides))?;
    let adjust = |times: [f64; 2], loops: [f64; 2]| {
        [0, 1].map(|round| times[round] * (usual / loops[round]).powf(exponent))
    };
    let adjusted = |(block, loops): (&Quad, &Option<Quad>)| {
        loops.map_or(*block, |loops| Quad {
            baseline: adjust(block.baseline, loops.baseline),
            candidate: adjust(block.candidate, loops.candidate),
            ..*block
        })
    };
    Some(pairs().map(adjusted).collect())
}

/// The least-squares slope of a timing's log change between rounds on the loop's, if it is more
/// than chance. Scaling by a chance slope would only add noise.
fn exponent<'a>(pairs: impl Iterator<Item = (&'a Quad, &'a Quad)>) -> Option<f64> {
    let (mut count, mut products, mut time_squares, mut loop_squares) = (0.0, 0.0, 0.0, 0.0);
    for (block, loops) in pairs {
        for (time, reference) in block.log_repeats().into_iter().zip(loops.log_repeats()) {
            count += 1.0;
            products += time * reference;
            time_squares += time * time;
            loop_squares += reference * reference;
        }
    }
    let slope = products / loop_squares;
    let unexplained = (time_squares - slope * products).max(0.0) / (count - 1.0);
    let is_real = slope > STANDARD_ERRORS * (unexplained / loop_squares).sqrt();
    is_real.then(|| slope.min(LARGEST_EXPONENT))
}
