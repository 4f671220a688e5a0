//! How a dynamic attribute is written. Ember asks the element; here the compiler has already decided.

use serde::{Deserialize, Serialize};

use crate::dom::Name;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AttributeRule {
    pub name: Name,
    pub namespace: Option<Name>,
    /// On an SVG element it is always `Attribute`.
    pub setter: Setter,
    pub sanitizer: Sanitizer,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Setter {
    Attribute,
    Property(Name),
    /// `onclick` and the like, with the name of the event.
    Handler(Name),
    InputValue(Name),
    TextareaValue(Name),
    OptionSelected(Name),
    /// On a custom element, whose own properties only the host knows.
    AskHost,
}

/// Which values get the prefix `unsafe:`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Sanitizer {
    None,
    ScriptUrls,
    ScriptAndDataUrls,
    Everything,
}

/// Stands for every custom element in a program's `rule_overrides`, since all have the same rules.
pub const ANY_CUSTOM_ELEMENT: Name = Name(u32::MAX);

pub fn is_custom_element(tag: &str) -> bool {
    tag.bytes().any(|byte| byte == b'-')
}
