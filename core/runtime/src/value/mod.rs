//! The values that templates see, with JavaScript's rules for them.

mod array;
mod coerce;
mod definition;
mod function;
mod object;

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;
use core::fmt;
use core::hash::BuildHasher;

pub use array::Array;
pub use definition::Definition;
pub(crate) use definition::curry;
pub use function::Function;
pub(crate) use object::Caching;
pub use object::Object;
use rustc_hash::FxBuildHasher;

use crate::counts::Meter;
use crate::dom::{HostNode, utf16_length};
use crate::numbers::{Numbers, Portable, Scratch};
use crate::{Error, Tracker};

/// Between a path's keys. A search for a bare `char` would link `memchr` into the page.
pub(crate) const DOT: [char; 1] = ['.'];
const KEPT_SCRATCH_BYTES: usize = 1024;

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    String(Rc<str>),
    /// HTML that is inserted as it is. Like an object, it is equal only to itself.
    Safe(Rc<str>),
    Object(Rc<Object>),
    Array(Rc<Array>),
    /// A listener or a helper.
    Function(Rc<Function>),
    Component(Rc<Definition>),
    Modifier(Rc<Definition>),
    /// A DOM node or fragment.
    Node(Rc<HostNode>),
}

impl Value {
    /// A function. Called as a helper, it gets any named arguments as one more, last, object.
    pub fn function(body: impl Fn(&[Value], &Tracker) -> Result<Value, Error> + 'static) -> Self {
        Self::Function(Function::native(Box::new(body)))
    }

    /// The parts as one string, in one allocation where going through a `String` takes two.
    pub fn concat(parts: &[&str], tracker: &Tracker) -> Self {
        Self::build_string(tracker, |text| {
            parts.iter().for_each(|part| text.push_str(part))
        })
    }

    #[inline]
    pub(crate) fn build_string(tracker: &Tracker, write: impl FnOnce(&mut String)) -> Self {
        let mut text = tracker.scratch.take();
        write(&mut text);
        let value = text.as_str().into();
        if text.capacity() <= KEPT_SCRATCH_BYTES {
            text.clear();
            tracker.scratch.set(text);
        }
        value
    }

    #[inline]
    pub fn is_nullish(&self) -> bool {
        matches!(self, Self::Undefined | Self::Null)
    }

    #[inline]
    pub fn is_primitive(&self) -> bool {
        matches!(
            self,
            Self::Undefined | Self::Null | Self::Bool(_) | Self::Number(_) | Self::String(_)
        )
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_object(&self) -> Option<&Rc<Object>> {
        match self {
            Self::Object(object) => Some(object),
            _ => None,
        }
    }

    pub fn as_array(&self) -> Option<&Rc<Array>> {
        match self {
            Self::Array(array) => Some(array),
            _ => None,
        }
    }

    /// The address of anything that is compared by identity.
    #[inline]
    fn address(&self) -> Option<*const ()> {
        Some(match self {
            Self::Safe(html) => Rc::as_ptr(html).cast(),
            Self::Object(object) => Rc::as_ptr(object).cast(),
            Self::Array(array) => Rc::as_ptr(array).cast(),
            Self::Function(function) => Rc::as_ptr(function).cast(),
            Self::Component(definition) | Self::Modifier(definition) => {
                Rc::as_ptr(definition).cast()
            }
            Self::Node(node) => Rc::as_ptr(node).cast(),
            _ => return None,
        })
    }

    /// JavaScript's `===`.
    #[inline]
    pub fn strictly_equals(&self, other: &Value) -> bool {
        match (self, other) {
            (Self::Object(a), Self::Object(b)) => Rc::ptr_eq(a, b),
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::String(a), Self::String(b)) => Rc::ptr_eq(a, b) || a == b,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Undefined, Self::Undefined) | (Self::Null, Self::Null) => true,
            _ => self
                .address()
                .is_some_and(|address| other.address() == Some(address)),
        }
    }

    /// `Object.is`, which decides whether a write changes anything.
    #[inline]
    pub fn is_same(&self, other: &Value) -> bool {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => {
                a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan()
            }
            _ => self.strictly_equals(other),
        }
    }

    /// Equality of `Map` keys.
    #[inline]
    pub(crate) fn is_same_key(&self, other: &Value) -> bool {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a == b || a.is_nan() && b.is_nan(),
            _ => self.strictly_equals(other),
        }
    }

    /// Agrees with `is_same_key`.
    #[inline]
    pub(crate) fn key_hash(&self) -> u64 {
        let word = match self {
            Self::String(text) => return FxBuildHasher.hash_one(text.as_bytes()),
            Self::Number(number) if number.is_nan() => 3,
            // Adding 0 makes -0 positive. Small integers differ only in their high bits.
            Self::Number(number) => (number + 0.0).to_bits().swap_bytes(),
            Self::Bool(flag) => 1 + u64::from(*flag),
            _ => self.address().map_or(0, |address| address.addr() as u64),
        };
        let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    }

    /// `self[key]`, or `undefined`.
    pub fn get(&self, key: &str, tracker: &Tracker) -> Value {
        match self {
            Self::Object(object) => object.get(key, tracker),
            Self::Array(array) if key == "length" => array.len(tracker).into(),
            Self::Array(array) => {
                array_index(key).map_or(Self::Undefined, |index| array.get(index, tracker))
            }
            Self::String(text) if key == "length" => utf16_length(text).into(),
            Self::String(text) => array_index(key)
                .and_then(|index| text.encode_utf16().nth(index))
                .map_or(Self::Undefined, |unit| {
                    let character =
                        char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER);
                    (&*character.encode_utf8(&mut [0; 4])).into()
                }),
            _ => Self::Undefined,
        }
    }

    #[inline]
    pub(crate) fn get_with<M: Meter>(
        &self,
        key: &str,
        caching: Caching,
        tracker: &Tracker,
    ) -> Value {
        match self {
            Self::Object(object) => object.get_with::<M>(key, caching, tracker),
            _ => self.get(key, tracker),
        }
    }

    /// `self[key] === other`, depending only on the writes that change the answer.
    pub(crate) fn property_equals<M: Meter>(
        &self,
        key: &str,
        other: &Value,
        tracker: &Tracker,
    ) -> bool {
        self.as_object()
            .and_then(|object| object.watch_equality(key, other, tracker))
            .unwrap_or_else(|| {
                self.get_with::<M>(key, Caching::Always, tracker)
                    .strictly_equals(other)
            })
    }

    /// Follows a dotted path.
    pub fn get_path(&self, path: &str, tracker: &Tracker) -> Value {
        path.split(DOT)
            .fold(self.clone(), |value, key| value.get(key, tracker))
    }

    /// `self[key] = value`, for an object or an element that an array has.
    pub fn set(&self, key: &str, value: Value, tracker: &Tracker) -> Result<(), Error> {
        match (self, array_index(key)) {
            (Self::Object(object), _) => {
                object.set(key, value, tracker);
                Ok(())
            }
            (Self::Array(array), Some(index)) => array.set(index, value, tracker),
            _ => Err(self.wrong_type("an object to assign to")),
        }
    }

    pub(crate) fn wrong_type(&self, expected: &'static str) -> Error {
        let found = self.type_name();
        Error::WrongType { expected, found }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Undefined => "undefined",
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::String(_) => "a string",
            Self::Safe(_) => "a safe string",
            Self::Object(_) => "an object",
            Self::Array(_) => "an array",
            Self::Function(_) => "a function",
            Self::Component(_) => "a component",
            Self::Modifier(_) => "a modifier",
            Self::Node(_) => "a DOM node",
        }
    }
}

/// The index that a key spells exactly: `"1"`, but not `"01"` or `"+1"`.
fn array_index(key: &str) -> Option<usize> {
    let canonical = key == "0" || key.starts_with(|first| matches!(first, '1'..='9'));
    let index = canonical.then(|| key.parse::<u32>().ok())??;
    (index < u32::MAX).then_some(index as usize)
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(flag) => flag.fmt(f),
            Self::Number(number) => f.write_str(Portable.print(*number, &mut Scratch::default())),
            Self::String(text) => text.fmt(f),
            _ => f.write_str(self.type_name()),
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<u32> for Value {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

impl From<usize> for Value {
    fn from(number: usize) -> Self {
        Self::Number(number as f64)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}

impl From<Rc<str>> for Value {
    fn from(text: Rc<str>) -> Self {
        Self::String(text)
    }
}

impl From<Rc<Object>> for Value {
    fn from(object: Rc<Object>) -> Self {
        Self::Object(object)
    }
}

impl From<Rc<Array>> for Value {
    fn from(array: Rc<Array>) -> Self {
        Self::Array(array)
    }
}

#[cfg(all(test, target_pointer_width = "64"))]
#[test]
fn a_value_is_three_words() {
    assert_eq!(size_of::<Value>(), 24);
    assert_eq!(size_of::<Option<Value>>(), 24);
}
