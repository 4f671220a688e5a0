//! The static shape of an updating pass: one slot for each instruction that can record.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::NONE;

pub type PlanId = u32;

/// A slot of a plan, and so of each of that plan's instances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SlotId(pub u32);

impl SlotId {
    pub const NONE: Self = Self(NONE);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The spike's kinds, with its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(u8)]
pub enum SlotKind {
    Leaf = 1,
    /// Any number of leaves, for an instruction whose count depends on the data.
    Multi,
    Guard,
    GuardEnd,
    Block,
    List,
    /// The callee's plan is known only at run time, so the instance carries it.
    Call,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct UpdatePlan {
    pub kinds: Vec<SlotKind>,
    /// A block's plan or a list's item plan, and `NONE` in other slots.
    pub children: Vec<PlanId>,
    /// Pairs a guard with its end, and is `NONE` in other slots.
    pub links: Vec<SlotId>,
    /// With sub-plans, a block's own plan holds only its assertion, and each of these starts with it.
    pub clauses: Vec<PlanId>,
}

impl UpdatePlan {
    #[inline]
    pub fn size(&self) -> usize {
        self.kinds.len()
    }
}
