//! The static part of an element and its descendants, which the host builds once and then clones.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::NONE;
use crate::dom::Name;

/// One of a skeleton's bound nodes, counted in the order of its walk.
#[derive(Clone, Copy, Default)]
pub struct BoundId(pub u32);

impl BoundId {
    /// As an operand that may be left out.
    pub fn to_word(node: Option<Self>) -> u32 {
        node.map_or(NONE, |node| node.0)
    }

    #[inline]
    pub fn from_word(word: u32) -> Option<Self> {
        (word != NONE).then_some(Self(word))
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Skeleton {
    /// One element, in document order.
    pub parts: Vec<Part>,
    /// The `WalkStep`s from that element to each bound node.
    pub walk: Vec<u8>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Part {
    Open(Name),
    Attribute {
        name: Name,
        value: Name,
        namespace: Option<Name>,
    },
    Close,
    Text(Name),
    Comment(Name),
    /// The element just opened, or the text or comment just before, gets an id in each clone.
    Bind,
}
