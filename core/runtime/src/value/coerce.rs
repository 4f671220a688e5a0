//! Turning values into text, booleans and numbers, as JavaScript and Ember do.

use alloc::borrow::ToOwned;
use alloc::string::String;
use core::cmp::Ordering;

use super::Value;
use crate::numbers::Scratch;
use crate::{Tracker, stack};

impl Value {
    /// Ember's truthiness: JavaScript's, except that empty lists and safe strings are false.
    #[inline]
    pub fn is_truthy(&self, tracker: &Tracker) -> bool {
        match self {
            Self::Array(array) => !array.is_empty(tracker),
            Self::Object(object) => object.get("length", tracker).as_number() != Some(0.0),
            Self::Safe(html) => !html.is_empty(),
            _ => self.to_js_boolean(),
        }
    }

    /// `Boolean(x)`.
    #[inline]
    pub fn to_js_boolean(&self) -> bool {
        match self {
            Self::Undefined | Self::Null => false,
            Self::Bool(flag) => *flag,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::String(text) => !text.is_empty(),
            _ => true,
        }
    }

    /// Lends the text that `{{x}}` shows: `String(x)`, but nothing for null, undefined or a `(hash)`.
    #[inline]
    pub fn with_text<R>(&self, tracker: &Tracker, read: impl FnOnce(&str) -> R) -> R {
        let mut scratch = Scratch::default();
        read(self.text(&mut scratch, tracker))
    }

    pub fn to_text(&self, tracker: &Tracker) -> String {
        self.with_text(tracker, str::to_owned)
    }

    /// `String(x)`.
    pub fn to_js_string(&self, tracker: &Tracker) -> String {
        match self {
            Self::Undefined | Self::Null => self.type_name().to_owned(),
            _ => self.to_text(tracker),
        }
    }

    fn text<'a>(&'a self, scratch: &'a mut Scratch, tracker: &Tracker) -> &'a str {
        match self {
            Self::String(text) | Self::Safe(text) => text,
            Self::Number(number) => scratch.number(*number, tracker.numbers),
            Self::Undefined | Self::Null => "",
            Self::Bool(true) => "true",
            Self::Bool(false) => "false",
            Self::Array(array) => scratch.keep(stack::descend(|| array.join(tracker))),
            Self::Object(object) if object.is_bare() => "",
            Self::Object(_) | Self::Component(_) | Self::Modifier(_) => "[object Object]",
            Self::Function(function) if function.curried_callee().is_some() => "[object Object]",
            Self::Function(_) => "function () { [native code] }",
            Self::Node(_) => "[object Node]",
        }
    }

    /// The order behind `<` and `>`: by UTF-16 units when both are text, else as numbers.
    pub(crate) fn compare(&self, other: &Value, tracker: &Tracker) -> Option<Ordering> {
        match (self.as_numeric(), other.as_numeric()) {
            (None, None) => {
                let (left, right) = (self.to_text(tracker), other.to_text(tracker));
                Some(left.encode_utf16().cmp(right.encode_utf16()))
            }
            (left, right) => {
                let parse =
                    |value: &Value| value.with_text(tracker, |text| tracker.numbers.parse(text));
                let left = left.unwrap_or_else(|| parse(self));
                left.partial_cmp(&right.unwrap_or_else(|| parse(other)))
            }
        }
    }

    pub(crate) fn as_numeric(&self) -> Option<f64> {
        match self {
            Self::Undefined => Some(f64::NAN),
            Self::Null => Some(0.0),
            Self::Bool(flag) => Some(f64::from(u8::from(*flag))),
            _ => self.as_number(),
        }
    }
}
