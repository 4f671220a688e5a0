//! Sets a DOM property: converts the value as Web IDL does, and writes it where Chromium shows it.

use planlab_compiler::properties::{self, Outcome, Reflection};
use planlab_runtime::numbers::{Numbers, Portable};

use super::DomError;
use super::element::Element;
use super::form::normalize_newlines;
use super::parse::parse_fragment;
use super::tree::{Key, Kind, Tree};

/// A `PropertyValue` with its text looked up.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Primitive {
    Undefined,
    Null,
    Bool(bool),
    /// As JavaScript prints it.
    Number(String),
    String(String),
    /// Its text.
    Object(String),
}

impl Primitive {
    pub fn text(&self) -> &str {
        match self {
            Self::Undefined => "undefined",
            Self::Null => "null",
            Self::Bool(true) => "true",
            Self::Bool(false) => "false",
            Self::Number(text) | Self::String(text) | Self::Object(text) => text,
        }
    }

    fn text_or_empty(&self) -> &str {
        if *self == Self::Null { "" } else { self.text() }
    }

    fn is_truthy(&self) -> bool {
        match self {
            Self::Undefined | Self::Null => false,
            Self::Bool(value) => *value,
            Self::Number(text) => text != "0" && text != "NaN",
            Self::String(text) => !text.is_empty(),
            Self::Object(_) => true,
        }
    }

    fn number(&self) -> f64 {
        match self {
            Self::Bool(value) => f64::from(*value),
            _ => Portable.parse(self.text_or_empty()),
        }
    }
}

pub(super) fn set_property(
    tree: &mut Tree,
    key: Key,
    name: &str,
    value: &Primitive,
) -> Result<(), DomError> {
    let Some(element) = tree[key].element_mut() else {
        return Err(DomError::WrongKind("an element"));
    };
    match (&*element.name.local, name) {
        ("input", "value") if element.input_value() == value.text_or_empty() => {}
        ("input", "value") => element.set_input_value(value.text_or_empty()),
        ("input", "checked") => element.dirty_checked = Some(value.is_truthy()),
        ("textarea", "value") => {
            element.dirty_value = Some(normalize_newlines(value.text_or_empty()));
        }
        (tag, _) => match properties::find(tag, name) {
            Some((_, Reflection::Html)) => {
                let context = element.name.clone();
                let parsed = parse_fragment(tree, context, value.text_or_empty())?;
                tree.remove_children(key);
                tree.move_children(parsed, key, None);
            }
            Some((_, Reflection::Text)) => replace_with_text(tree, key, name, value),
            Some((_, reflection)) => reflect(element, reflection, value),
            None => {}
        },
    }
    Ok(())
}

fn replace_with_text(tree: &mut Tree, key: Key, property: &str, value: &Primitive) {
    tree.remove_children(key);
    let text = match (property, value) {
        ("textContent", Primitive::Undefined) => "",
        ("textContent" | "innerText" | "innerHTML", _) => value.text_or_empty(),
        _ => value.text(),
    };
    let mut append = |kind| {
        let node = tree.create(kind);
        tree.insert(node, key, None);
    };
    let lines = text.split(|character| property == "innerText" && character == '\n');
    for (index, line) in lines.enumerate() {
        if index > 0 {
            append(Kind::element(Element::new("br", Default::default())));
        }
        if !line.is_empty() {
            append(Kind::Text(line.to_owned()));
        }
    }
}

fn reflect(element: &mut Element, reflection: Reflection, value: &Primitive) {
    let mut write = |name: &str, text: Option<&str>| element.write_attribute(name.into(), text);
    let is_nullish = matches!(value, Primitive::Null | Primitive::Undefined);
    match reflection {
        Reflection::String(name, Outcome::Absent) if is_nullish => write(name, None),
        Reflection::String(name, Outcome::Becomes(text)) if *value == Primitive::Null => {
            write(name, Some(text));
        }
        Reflection::String(name, _) => write(name, Some(value.text())),
        Reflection::Boolean(name) => write(name, value.is_truthy().then_some("")),
        Reflection::Keywords(name, yes, no) => {
            write(name, Some(if value.is_truthy() { yes } else { no }));
        }
        Reflection::Integer(name, zero, negative) => {
            // Web IDL wraps to 32 bits, and takes what is not finite as 0.
            let integer = (value.number() % 2_f64.powi(32)) as i64 as i32;
            write_number(element, name, f64::from(integer), zero, negative);
        }
        Reflection::Double(name, zero, negative) if value.number().is_finite() => {
            write_number(element, name, value.number(), zero, negative);
        }
        Reflection::Hidden if value.text().eq_ignore_ascii_case("until-found") => {
            write("hidden", Some("until-found"));
        }
        // An object is turned into text first.
        Reflection::Hidden if value.text().is_empty() => write("hidden", None),
        Reflection::Hidden => write("hidden", value.is_truthy().then_some("")),
        Reflection::ContentEditable => match value.text().to_ascii_lowercase().as_str() {
            word @ ("true" | "false" | "plaintext-only") => write("contenteditable", Some(word)),
            "inherit" => write("contenteditable", None),
            _ => {}
        },
        Reflection::Double(..) | Reflection::Nothing | Reflection::Text | Reflection::Html => {}
    }
}

fn write_number(element: &mut Element, name: &str, number: f64, zero: Outcome, negative: Outcome) {
    let mut buffer = ryu_js::Buffer::new();
    let text = match number {
        0.0 => zero,
        ..0.0 => negative,
        _ => Outcome::AsGiven,
    };
    let text = match text {
        Outcome::AsGiven => buffer.format(number),
        Outcome::Becomes(text) => text,
        Outcome::Absent => return,
    };
    element.write_attribute(name.into(), Some(text));
}
