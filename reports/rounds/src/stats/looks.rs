//! When a row may stop early, and how much of its chance of error each such look spends.
//!
//! The shares add up to 1 at most, so by the union bound the interval is valid wherever the row
//! stops.

use crate::{Method, Settings};

/// Blocks and share of each look. The first two stop only large changes, which need little.
const EARLY: [(usize, f64); 2] = [(3, 0.02), (6, 0.02)];
/// The main looks begin with this many compared blocks, since fewer miss a cost that hits one load
/// in five over 3% of the time. Each later look has a third more blocks than the one before.
pub(crate) const BLOCKS_TO_SEE_A_RARE_COST: usize = 8;
const MAIN_LOOKS: i32 = 9;
const MAIN_SHARE: f64 = 0.09;
/// Each look after the main ones spends this part of what is left.
const LATE_PART: f64 = 0.15;
/// A row that is sampled to a precision mostly ends with its budget. Its looks spend only this
/// part of their shares, which leaves more for the end.
const THRIFT: f64 = 1.0 / 3.0;
/// From this many blocks on, the first is left out as a warm-up, whatever it measured.
const WARM_UP_FROM: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Looks {
    /// Duets need no warm-up block, since auditions come before them.
    has_warm_up: bool,
    thrift: f64,
}

impl Looks {
    pub fn of(settings: &Settings, method: Method) -> Self {
        Self {
            has_warm_up: method != Method::Duet,
            thrift: settings.precision.map_or(1.0, |_| THRIFT),
        }
    }

    /// How many of the first of `blocks` are not compared.
    pub fn warm_up(self, blocks: usize) -> usize {
        usize::from(self.has_warm_up && blocks >= WARM_UP_FROM)
    }

    /// The blocks and the share of every look.
    pub fn plan(self) -> impl Iterator<Item = (usize, f64)> {
        let early: f64 = EARLY.iter().map(|look| look.1).sum();
        let late = 1.0 - early - MAIN_SHARE * f64::from(MAIN_LOOKS);
        let first = BLOCKS_TO_SEE_A_RARE_COST + usize::from(self.has_warm_up);
        let blocks = std::iter::successors(Some(first), |blocks| blocks.checked_add(blocks / 3));
        let shares = (0..).map(move |look| match look - MAIN_LOOKS {
            ..0 => MAIN_SHARE,
            past => late * LATE_PART * (1.0 - LATE_PART).powi(past),
        });
        let looks = EARLY.into_iter().chain(blocks.zip(shares));
        looks.map(move |(blocks, share)| (blocks, share * self.thrift))
    }

    /// The share that the look after `blocks` complete blocks spends, if one is planned there.
    pub fn share_at(self, blocks: usize) -> Option<f64> {
        let next = self.plan().find(|look| look.0 >= blocks);
        next.filter(|look| look.0 == blocks).map(|look| look.1)
    }

    /// What the looks before `blocks` have left. A row that ends for a reason other than its
    /// result, such as its budget, looks once more and may spend all of it.
    pub fn share_left(self, blocks: usize) -> f64 {
        let earlier = self.plan().take_while(|look| look.0 < blocks);
        1.0 - earlier.map(|look| look.1).sum::<f64>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_way_of_stopping_spends_more_than_the_whole() {
        for (has_warm_up, thrift) in [(true, 1.0), (false, THRIFT)] {
            let looks = Looks {
                has_warm_up,
                thrift,
            };
            let mut spent = 0.0;
            for blocks in 0..20_000 {
                assert!(looks.share_left(blocks) > 0.0);
                assert!((spent + looks.share_left(blocks) - 1.0).abs() < 1e-12);
                spent += looks.share_at(blocks).unwrap_or(0.0);
            }
            assert!((0.98..1.0).contains(&(spent / thrift)), "{spent}");
        }
    }
}
