//! The static part of an element and its descendants, which the host builds once and then clones.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::dom::Name;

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
