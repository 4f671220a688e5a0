//! When a row may stop early, and how much of its chance of error each such look spends.
//!
//! The shares add up to 1, so by the union bound the interval is valid wherever the row stops.

/// Blocks and share of each look. The first two stop only large changes, which need little.
const EARLY: [(usize, f64); 2] = [(3, 0.02), (6, 0.02)];
/// Where the main looks begin. Each has a third more blocks than the one before.
const FIRST_MAIN: usize = 9;
const MAIN_LOOKS: i32 = 9;
const MAIN_SHARE: f64 = 0.09;
/// Each look after the main ones spends this part of what is left.
const LATE_PART: f64 = 0.15;

/// The blocks and the share of every look.
pub(crate) fn plan() -> impl Iterator<Item = (usize, f64)> {
    let early: f64 = EARLY.iter().map(|look| look.1).sum();
    let late = 1.0 - early - MAIN_SHARE * f64::from(MAIN_LOOKS);
    let blocks = std::iter::successors(Some(FIRST_MAIN), |blocks| blocks.checked_add(blocks / 3));
    let shares = (0..).map(move |look| match look - MAIN_LOOKS {
        ..0 => MAIN_SHARE,
        past => late * LATE_PART * (1.0 - LATE_PART).powi(past),
    });
    EARLY.into_iter().chain(blocks.zip(shares))
}

/// The share that the look after `blocks` complete blocks spends, if one is planned there.
pub(crate) fn share_at(blocks: usize) -> Option<f64> {
    plan()
        .find(|look| look.0 >= blocks)
        .filter(|look| look.0 == blocks)
        .map(|look| look.1)
}

/// What the looks before `blocks` have left. A row that ends for a reason other than its result,
/// such as its budget, looks once more and may spend all of it.
pub(crate) fn share_left(blocks: usize) -> f64 {
    1.0 - plan()
        .take_while(|look| look.0 < blocks)
        .map(|look| look.1)
        .sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_way_of_stopping_spends_more_than_the_whole() {
        let mut spent = 0.0;
        for blocks in 0..20_000 {
            assert!(share_left(blocks) > 0.0);
            assert!((spent + share_left(blocks) - 1.0).abs() < 1e-12);
            spent += share_at(blocks).unwrap_or(0.0);
        }
        assert!((0.98..1.0).contains(&spent), "{spent}");
    }
}
