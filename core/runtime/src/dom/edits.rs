//! The edit buffer: `u32` words, and one string that holds all the text which they refer to.
//!
//! A host keeps a stack of cursors, each a parent and the node before which new nodes go. Only
//! nodes that the engine will name again have an id. The page's interpreter reads the same words.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

/// Applies edits to a DOM.
pub trait Host {
    /// Called with all edits since the buffer was last cleared. A host that applies them clears it.
    fn apply(&mut self, edits: &mut EditBuffer);
}

/// A host that leaves the edits in the buffer, so that a clock sees the engine alone.
/// `Renderer::flush` hands them to a real host later.
pub struct Deferred;

impl Host for Deferred {
    fn apply(&mut self, _: &mut EditBuffer) {}
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeId(pub u32);

impl NodeId {
    /// As a new node's id: it needs none. As a target: the parent of the top cursor,
    /// which between `OpenElement` and `CloseElement` is that element.
    pub const NONE: Self = Self(0);
}

/// An interned string. `DefineName` tells the host its text before its first use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Name(pub u32);

/// A function that listens. As in the DOM, a node holds one listener per event, callback and phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallbackId(pub u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::FromRepr)]
#[repr(u32)]
pub enum Namespace {
    #[default]
    Html,
    Svg,
    MathMl,
}

/// One word: an interned name as `name << 1 | 1`, or the next piece of the
/// buffer's string as `length << 1`, in UTF-16 units so that the page can slice it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Text<'a> {
    Interned(Name),
    Inline(&'a str),
}

/// A word for the kind, in the order declared, then a text for the last three.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PropertyValue<'a> {
    Undefined,
    Null,
    False,
    True,
    /// A number as JavaScript prints it.
    Number(Text<'a>),
    String(Text<'a>),
    /// Any object: truthy, and this when it is made a string.
    Object(Text<'a>),
}

/// One word: capture is 1, once 2, passive 4.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ListenerOptions {
    pub capture: bool,
    pub once: bool,
    pub passive: bool,
}

/// What a host needs for `SetCustom`, whichever way it decides. One word: 1, 2 and 4, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CustomWrite {
    pub is_first: bool,
    /// A property is set only then. Null and undefined also remove the attribute of its name.
    pub has_changed: bool,
    /// An attribute is removed for this value, or on a first write left alone. `true` sets it empty.
    pub omits_attribute: bool,
}

/// The first word of an edit. Each comment begins with the words that follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u32)]
pub enum EditOp {
    /// name, text
    DefineName,
    /// Pushes a cursor at the end of the host's root element.
    AppendToRoot,
    /// node. Pushes a cursor at the end of its children.
    AppendTo,
    /// node. Pushes a cursor just before it.
    InsertBefore,
    /// node. Pushes a cursor before its present next sibling.
    InsertAfter,
    PopCursor,
    /// tag name, namespace. Creates an element and pushes a cursor inside it.
    OpenElement,
    /// node. Gives this id to the parent of the top cursor.
    Identify,
    /// Pops the cursor and inserts its element at the cursor below.
    CloseElement,
    /// node, text. Inserts a text node.
    Text,
    /// node, text. Inserts a comment.
    Comment,
    /// first, last, text. Parses it in the context of the cursor's parent and inserts the nodes,
    /// or an empty comment if there are none. Gives the two ids to the outermost nodes.
    Html,
    /// node, text. Parses it as the content of a `<template>`, into a detached fragment.
    ParseFragment,
    /// node, text. The same, keeping the first node alone (an empty text node if there is none).
    ParseNode,
    /// first, last, source. Inserts a parsed node, or a fragment's children (an empty
    /// comment if it has none). Gives the two ids to the outermost nodes.
    Adopt,
    /// node, text
    SetText,
    /// node, name, text
    SetAttribute,
    /// node, name, the namespace's URL as a name, text
    SetAttributeNs,
    /// node, name
    RemoveAttribute,
    /// node, name, property value. Skipped only for a `value` that an `input` has already:
    /// a property that is given its default, as in `title = ""`, still gains its attribute.
    SetProperty,
    /// first, last. Moves these siblings and all between them to the cursor.
    MoveRange,
    /// first, last. Removes these siblings and all between them.
    RemoveRange,
    /// node. Removes all its children.
    RemoveChildren,
    /// node, event name, callback, listener options
    Listen,
    /// node, event name, callback, listener options
    Unlisten,
    /// node. Forgets the id, which may then be reused, and the listeners added through it.
    Free,
    /// text. `{{log}}`'s output, for the console.
    Log,
    /// count, then that many walk steps. Pops the cursor and keeps its
    /// element as the next skeleton, counted from 0, in place of inserting it.
    DefineSkeleton,
    /// skeleton, count, then that many nodes. Like `OpenElement` with a deep
    /// copy of the skeleton, whose walk gives the ids to its bound nodes.
    CloneSkeleton,
    /// node, name, custom write, property value. Sets a custom element's own property of this name,
    /// or of its lower case. If it had neither at the first write, this sets the attribute.
    SetCustom,
}

/// A step through a skeleton, starting at its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub enum WalkStep {
    /// The present node gets the next id.
    Bind,
    FirstChild,
    NextSibling,
    Parent,
}

#[derive(Clone, Debug, Default)]
pub struct EditBuffer {
    words: Vec<u32>,
    text: String,
}

impl EditBuffer {
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.text.clear();
    }

    /// Starts an edit, with its operands up to the first text or property value.
    #[inline]
    pub fn push<const N: usize>(&mut self, op: EditOp, operands: [u32; N]) -> &mut Self {
        self.words.reserve(N + 1);
        self.words.push(op as u32);
        self.words.extend(operands);
        self
    }

    #[inline]
    pub fn push_words(&mut self, words: impl IntoIterator<Item = u32>) {
        self.words.extend(words);
    }

    /// Each edit from this word on, with its operands.
    pub fn edits_from(&self, word: usize) -> impl Iterator<Item = (EditOp, &[u32])> {
        use EditOp::*;
        let mut rest = self.words.get(word..).unwrap_or_default();
        core::iter::from_fn(move || {
            let (&op, words) = rest.split_first()?;
            let op = EditOp::from_repr(op)?;
            let operand = |index: usize| words.get(index).map(|&word| word as usize);
            // The kinds of property value from 4 on are followed by a text.
            let up_to_property = |index| Some(index + 1 + usize::from(operand(index)? >= 4));
            let operands;
            (operands, rest) = words.split_at_checked(match op {
                AppendToRoot | PopCursor | CloseElement => 0,
                AppendTo | InsertBefore | InsertAfter | Identify | RemoveChildren | Free | Log => 1,
                DefineName | OpenElement | Text | Comment | ParseFragment | ParseNode | SetText
                | RemoveAttribute | MoveRange | RemoveRange => 2,
                Html | Adopt | SetAttribute => 3,
                SetAttributeNs | Listen | Unlisten => 4,
                SetProperty => up_to_property(2)?,
                SetCustom => up_to_property(3)?,
                DefineSkeleton => 1 + operand(0)?,
                CloneSkeleton => 2 + operand(1)?,
            })?;
            Some((op, operands))
        })
    }

    #[inline]
    pub fn push_text(&mut self, text: Text) {
        self.words.push(match text {
            Text::Interned(name) => name.0 << 1 | 1,
            Text::Inline(text) => {
                self.text.push_str(text);
                (utf16_length(text) as u32) << 1
            }
        });
    }

    pub fn push_property(&mut self, value: PropertyValue) {
        let (kind, text) = match value {
            PropertyValue::Undefined => (0, None),
            PropertyValue::Null => (1, None),
            PropertyValue::False => (2, None),
            PropertyValue::True => (3, None),
            PropertyValue::Number(text) => (4, Some(text)),
            PropertyValue::String(text) => (5, Some(text)),
            PropertyValue::Object(text) => (6, Some(text)),
        };
        self.words.push(kind);
        if let Some(text) = text {
            self.push_text(text);
        }
    }
}

impl ListenerOptions {
    pub fn to_word(self) -> u32 {
        u32::from(self.capture) | u32::from(self.once) << 1 | u32::from(self.passive) << 2
    }

    pub fn from_word(word: u32) -> Self {
        Self {
            capture: word & 1 != 0,
            once: word & 2 != 0,
            passive: word & 4 != 0,
        }
    }
}

impl CustomWrite {
    pub fn to_word(self) -> u32 {
        u32::from(self.is_first)
            | u32::from(self.has_changed) << 1
            | u32::from(self.omits_attribute) << 2
    }

    pub fn from_word(word: u32) -> Self {
        Self {
            is_first: word & 1 != 0,
            has_changed: word & 2 != 0,
            omits_attribute: word & 4 != 0,
        }
    }
}

/// A string's `length` in JavaScript.
#[inline]
pub(crate) fn utf16_length(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.encode_utf16().count()
    }
}
