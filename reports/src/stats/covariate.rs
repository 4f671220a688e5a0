//! Takes the machine's changes of speed out of timings, by a reference loop that ran beside them.
//!
//! How strongly a timing follows the loop is learnt from each target's two loads in a block. The
//! targets' difference plays no part in that, so the interval over the blocks stays valid.

use super::{Estimate, Quad, geometric_mean};

/// A wait does not follow the loop at all, and computing about in proportion.
const LARGEST_EXPONENT: f64 = 2.0;
/// How rarely a loop that is alike for both targets is taken to differ between them.
const FALSE_IMBALANCE: f64 = 0.0005;

/// The blocks as they would have been at the loop's mean speed. One with no reference is kept as
/// it is. `None` if there is nothing to learn from, or the targets themselves move the loop.
pub(crate) fn at_equal_speed(blocks: &[Quad], references: &[Option<Quad>]) -> Option<Vec<Quad>> {
    let known: Vec<Quad> = references.iter().flatten().copied().collect();
    let imbalance = Estimate::new(&known)?;
    if imbalance.log_ratio.abs() > imbalance.margin(FALSE_IMBALANCE)? {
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

/// The least-squares slope of a timing's log change between rounds on the loop's.
fn exponent<'a>(pairs: impl Iterator<Item = (&'a Quad, &'a Quad)>) -> Option<f64> {
    let (mut products, mut squares) = (0.0, 0.0);
    for (block, loops) in pairs {
        for (time, reference) in block.log_repeats().into_iter().zip(loops.log_repeats()) {
            products += time * reference;
            squares += reference * reference;
        }
    }
    (squares > 0.0).then(|| (products / squares).clamp(0.0, LARGEST_EXPONENT))
}
