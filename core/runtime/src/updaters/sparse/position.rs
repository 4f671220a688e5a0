//! Where a slot lies in its instance. That is its number in the plan, until it joins a group.

use crate::program::SlotId;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Position(pub u32);

impl Position {
    /// Of an item, whose place is its list's business.
    pub const ITEM: Self = Self(u32::MAX);
    /// The one bit of a list's own instance, which a write to its items does not set.
    pub const ITERATOR: Self = Self(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Its bit among the instance's woken slots.
    #[inline]
    pub fn bit(self) -> u32 {
        1 << self.0
    }

    /// The bits of the slots that follow it.
    #[inline]
    pub fn later_bits(self) -> u32 {
        !1 << self.0
    }
}

impl From<SlotId> for Position {
    #[inline]
    fn from(slot: SlotId) -> Self {
        Self(slot.0)
    }
}
