//! The built-in expressions that compute a value from positional operands. Each reads
//! only the operands that it needs, since what it reads is what it depends on.

use alloc::vec::Vec;
use core::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::Tracker;
use crate::value::{Array, Object};
use crate::{Error, MAX_STRING_BYTES, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::FromRepr)]
#[repr(u8)]
pub enum Operator {
    If,
    Not,
    And,
    Or,
    Eq,
    Neq,
    Gt,
    Gte,
    Lt,
    Lte,
    Concat,
    /// A quoted attribute with mustaches in it.
    Interpolate,
    /// The `class` values of an element and of the components that it is splatted from.
    ClassList,
    Get,
    Array,
    Readonly,
    Log,
    /// What `each` walks: the array, or `undefined` if there is nothing in it.
    Items,
    /// What `each-in` walks: a copy of the object, or `undefined` if there is nothing in it.
    Entries,
    /// The negation in `unless`. Unlike `Not`, no helper of an app can replace it.
    Falsy,
}

impl Operator {
    /// The operator that a template calls by this name.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "not" => Self::Not,
            "and" => Self::And,
            "or" => Self::Or,
            "eq" => Self::Eq,
            "neq" => Self::Neq,
            "gt" => Self::Gt,
            "gte" => Self::Gte,
            "lt" => Self::Lt,
            "lte" => Self::Lte,
            "concat" => Self::Concat,
            "get" => Self::Get,
            "array" => Self::Array,
            "readonly" => Self::Readonly,
            _ => return None,
        })
    }

    /// Whether an app's own helper of this name wins. Ember leaves these names to the app in
    /// loose mode, and keeps `concat`, `get`, `array` and `readonly` for itself.
    pub fn can_be_shadowed(self) -> bool {
        use Operator::*;
        matches!(self, Not | And | Or | Eq | Neq | Gt | Gte | Lt | Lte)
    }

    pub(crate) fn apply(
        self,
        count: usize,
        read: &dyn Fn(usize) -> Value,
        tracker: &Tracker,
    ) -> Value {
        let at = |index| {
            if index < count {
                read(index)
            } else {
                Value::Undefined
            }
        };
        let all = || (0..count).map(read);
        // Ember's comparisons are plain functions, which are given every argument.
        let pair = || {
            let pair = (at(0), at(1));
            (2..count).map(read).for_each(drop);
            pair
        };
        let ordered = |accept: fn(Ordering) -> bool| {
            let (left, right) = pair();
            Value::Bool(left.compare(&right, tracker).is_some_and(accept))
        };
        match self {
            Self::If => at(if at(0).is_truthy(tracker) { 1 } else { 2 }),
            Self::Not | Self::Falsy => Value::Bool(!pair().0.is_truthy(tracker)),
            Self::And | Self::Or => {
                let mut last = Value::Undefined;
                for value in all() {
                    last = value;
                    if last.is_truthy(tracker) == (self == Self::Or) {
                        break;
                    }
                }
                last
            }
            Self::Eq | Self::Neq => {
                let (left, right) = pair();
                Value::Bool(left.strictly_equals(&right) == (self == Self::Eq))
            }
            Self::Gt => ordered(Ordering::is_gt),
            Self::Gte => ordered(Ordering::is_ge),
            Self::Lt => ordered(Ordering::is_lt),
            Self::Lte => ordered(Ordering::is_le),
            Self::Concat => join(&mut all(), "", tracker).unwrap_or_else(|| "".into()),
            Self::Interpolate => {
                let mut parts = all().filter(|part| !part.is_nullish());
                join(&mut parts, "", tracker).unwrap_or(Value::Null)
            }
            Self::ClassList => {
                let mut classes = all().filter(|class| !class.with_text(tracker, str::is_empty));
                join(&mut classes, " ", tracker).unwrap_or(Value::Null)
            }
            Self::Get => match at(0) {
                Value::Undefined | Value::Null => Value::Undefined,
                source => source.get_path(&at(1).to_js_string(tracker), tracker),
            },
            Self::Array => Array::frozen(all().collect()).into(),
            Self::Readonly => at(0),
            Self::Log => {
                let mut parts = all().map(|value| value.to_js_string(tracker).into());
                tracker.log(
                    join(&mut parts, " ", tracker)
                        .unwrap_or_default()
                        .to_text(tracker),
                );
                Value::Undefined
            }
            Self::Items => match at(0) {
                Value::Array(array) if !array.is_empty(tracker) => Value::Array(array),
                _ => Value::Undefined,
            },
            Self::Entries => {
                let entries = match at(0) {
                    Value::Object(object) => object.entries(tracker),
                    Value::Array(array) => array.entries(tracker),
                    _ => Vec::new(),
                };
                if entries.is_empty() {
                    return Value::Undefined;
                }
                Object::bare(entries).into()
            }
        }
    }
}

/// `None` when there are no parts.
fn join(
    parts: &mut dyn Iterator<Item = Value>,
    separator: &str,
    tracker: &Tracker,
) -> Option<Value> {
    let (mut before, mut next) = ("", Some(parts.next()?));
    Some(Value::build_string(tracker, |joined| {
        while let Some(part) = next {
            part.with_text(tracker, |text| {
                if joined.len() + text.len() > MAX_STRING_BYTES {
                    tracker.exceed_limit(Error::StringTooLong);
                }
                if !tracker.is_over_limit() {
                    joined.push_str(before);
                    joined.push_str(text);
                }
            });
            (before, next) = (separator, parts.next());
        }
    }))
}
