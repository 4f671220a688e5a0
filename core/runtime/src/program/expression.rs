//! Literals, and the expressions that `fused` evaluates in place.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::Value;
use crate::dom::Name;
use crate::reactive::{Names, Operator};

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Literal {
    Undefined,
    Null,
    Bool(bool),
    /// The bits of an `f64`, so that literals can be interned.
    Number(u64),
    String(Rc<str>),
}

impl Literal {
    #[inline]
    pub fn to_value(&self) -> Value {
        match self {
            Self::Undefined => Value::Undefined,
            Self::Null => Value::Null,
            Self::Bool(flag) => Value::Bool(*flag),
            Self::Number(bits) => Value::Number(f64::from_bits(*bits)),
            Self::String(text) => Value::String(text.clone()),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Expression {
    Literal(Literal),
    Path(Path),
    Operator(Operator, Vec<Expression>),
    /// `eq` or `neq`, where one side comes from further out, so that many instances share it.
    Selection {
        shared: Path,
        own: Box<Expression>,
        equal: bool,
        /// The order matters only to an app's own helper of that name.
        is_shared_first: bool,
    },
    /// `(fn ...)`, for a listener alone.
    Bind(Vec<Expression>),
    /// The whole of a text hole, which is woken just when a reference would call it again.
    Helper(HelperCall),
}

#[derive(Serialize, Deserialize)]
pub struct HelperCall {
    pub import: u32,
    /// Positional, then named.
    pub arguments: Vec<Expression>,
    pub names: Names,
}

#[derive(Serialize, Deserialize)]
pub struct Path {
    pub root: Root,
    pub keys: Vec<Name>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Root {
    Variable(u32),
    Argument(Name),
}
