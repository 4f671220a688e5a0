//! Counts of the work in a pass. Counting is a type parameter, so an engine
//! that does not count has no counting code in it.

use core::cell::Cell;

/// The work of one `render` or `rerender`. What modifiers read is not in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Opcodes or filled slots that the updater met, list items included.
    pub visited: u64,
    /// Empty slots that it stepped over.
    pub holes: u64,
    /// Tags whose value was asked for.
    pub tags_validated: u64,
    /// Edits written for the host.
    pub edits: u64,
}

/// What an engine holds. After `teardown`, and once the caller has dropped its values, all are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Live {
    pub blocks: usize,
    pub node_ids: usize,
    pub modifiers: usize,
    pub callbacks: usize,
    /// Instances and subscriptions that the updater keeps.
    pub records: usize,
    /// Counted only in builds with debug assertions, where each carries a token.
    pub references: usize,
}

pub trait Meter: Default + 'static {
    const ON: bool;

    #[inline(always)]
    fn count(counter: &Cell<u64>) {
        if Self::ON {
            counter.set(counter.get() + 1);
        }
    }
}

#[derive(Default)]
pub struct Metered;

#[derive(Default)]
pub struct Unmetered;

impl Meter for Metered {
    const ON: bool = true;
}

impl Meter for Unmetered {
    const ON: bool = false;
}

#[derive(Default)]
pub(crate) struct Counters {
    pub visited: Cell<u64>,
    pub holes: Cell<u64>,
    pub tags_validated: Cell<u64>,
}

impl Counters {
    pub fn take(&self, edits: u64) -> Counts {
        Counts {
            visited: self.visited.take(),
            holes: self.holes.take(),
            tags_validated: self.tags_validated.take(),
            edits,
        }
    }
}
