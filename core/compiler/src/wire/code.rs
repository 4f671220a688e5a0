//! The numbers of the JSON form, shared by its writer and its reader.

use super::{CurryKind, FreePosition};

pub const APPEND: u32 = 1;
pub const TRUSTING_APPEND: u32 = 2;
pub const COMMENT: u32 = 3;
pub const MODIFIER: u32 = 4;
pub const BLOCK: u32 = 6;
pub const COMPONENT: u32 = 8;
pub const OPEN_ELEMENT: u32 = 10;
pub const OPEN_ELEMENT_WITH_SPLAT: u32 = 11;
pub const FLUSH_ELEMENT: u32 = 12;
pub const CLOSE_ELEMENT: u32 = 13;
pub const STATIC_ATTR: u32 = 14;
pub const DYNAMIC_ATTR: u32 = 15;
pub const COMPONENT_ATTR: u32 = 16;
pub const ATTR_SPLAT: u32 = 17;
pub const YIELD: u32 = 18;
pub const TRUSTING_DYNAMIC_ATTR: u32 = 22;
pub const TRUSTING_COMPONENT_ATTR: u32 = 23;
pub const STATIC_COMPONENT_ATTR: u32 = 24;
pub const DEBUGGER: u32 = 26;
pub const UNDEFINED: u32 = 27;
pub const CALL: u32 = 28;
pub const CONCAT: u32 = 29;
pub const GET_SYMBOL: u32 = 30;
pub const GET_LEXICAL_SYMBOL: u32 = 32;
pub const IN_ELEMENT: u32 = 40;
pub const IF: u32 = 41;
pub const EACH: u32 = 42;
pub const LET: u32 = 44;
pub const WITH_DYNAMIC_VARS: u32 = 45;
pub const INVOKE_COMPONENT: u32 = 46;
pub const HAS_BLOCK: u32 = 48;
pub const HAS_BLOCK_PARAMS: u32 = 49;
pub const CURRY: u32 = 50;
pub const NOT: u32 = 51;
pub const IF_INLINE: u32 = 52;
pub const GET_DYNAMIC_VAR: u32 = 53;
pub const LOG: u32 = 54;

/// A name in one of these tables is written as its index.
pub const SHORT_TAGS: &[&str] = &["div", "span", "p", "a"];
pub const SHORT_ATTRIBUTES: &[&str] = &["class", "id", "value", "name", "type", "style", "href"];

pub const FREE_POSITIONS: [FreePosition; 5] = [
    FreePosition::Argument,
    FreePosition::Content,
    FreePosition::Helper,
    FreePosition::Modifier,
    FreePosition::Component,
];

pub const fn free(position: FreePosition) -> u32 {
    match position {
        FreePosition::Argument => 31,
        FreePosition::Content => 35,
        FreePosition::Helper => 37,
        FreePosition::Modifier => 38,
        FreePosition::Component => 39,
    }
}

pub const CURRY_KINDS: [CurryKind; 3] =
    [CurryKind::Component, CurryKind::Helper, CurryKind::Modifier];

pub const fn curry(kind: CurryKind) -> u32 {
    match kind {
        CurryKind::Component => 0,
        CurryKind::Helper => 1,
        CurryKind::Modifier => 2,
    }
}
