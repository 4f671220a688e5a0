//! What a page must show for a sample to count. Workloads state it, and the browser's executor tests it.

use serde::Serialize;

/// A page reads this as the `Check` of the runner's `probes/js/check.js`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Check {
    pub selector: String,
    #[serde(flatten)]
    pub expect: Expect,
    /// Whether text is compared without any of its whitespace.
    pub squeeze: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Expect {
    /// Exactly this many elements match.
    Count(usize),
    AtLeast(usize),
    /// The first match has this text, once trimmed.
    Text(String),
    /// The first match has this in its text.
    Contains(String),
}

impl Check {
    pub fn new(selector: impl Into<String>, expect: Expect) -> Self {
        Self {
            selector: selector.into(),
            expect,
            squeeze: false,
        }
    }
}
