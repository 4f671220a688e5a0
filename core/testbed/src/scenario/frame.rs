//! What is observed after each render of a scenario.

use std::collections::BTreeMap;
use std::string::String;
use std::vec::Vec;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Frame {
    /// The root's `innerHTML`.
    pub html: String,
    /// One for each element in document order, numbered in order of first sight over all frames.
    pub ids: Vec<usize>,
    /// What the `trace` modifier did.
    pub log: Vec<String>,
    /// The state of each `input` and `textarea`, by its position in `ids`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub props: BTreeMap<usize, FormState>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FormState {
    Value(String),
    /// Of a checkbox.
    Checked(bool),
}
