//! A scenario's state and steps as plain data. Their serde form is for postcard, not the file's JSON.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Script {
    /// The names of its own helpers, each of which prints its arguments.
    pub helpers: Vec<String>,
    /// The properties of `this`.
    pub state: Vec<(String, Data)>,
    /// One re-render follows each step.
    pub steps: Vec<Vec<Op>>,
}

/// The description of a value. Each use of it makes a new identity, except for components and helpers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Data {
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    String(String),
    Array(Vec<Data>),
    Object(Vec<(String, Data)>),
    /// A safe string of this HTML.
    Safe(String),
    /// The first DOM node of this HTML.
    Node(String),
    /// A document fragment of this HTML.
    Fragment(String),
    Component(String),
    Helper(String),
    /// A function that adds 1 to the number at this path.
    Increment(String),
    /// A function that stores its first argument at this path.
    Assign(String),
}

/// A write or a click. Paths are dotted, with array indexes as numbers: `rows.3.label`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Op<V = Data> {
    Set {
        path: String,
        value: V,
    },
    Insert {
        path: String,
        at: usize,
        values: Vec<V>,
    },
    Remove {
        path: String,
        at: usize,
        count: usize,
    },
    Swap {
        path: String,
        at: usize,
        with: usize,
    },
    Move {
        path: String,
        from: usize,
        to: usize,
    },
    /// On the element at this position in the previous frame, in document order.
    Click(usize),
}
