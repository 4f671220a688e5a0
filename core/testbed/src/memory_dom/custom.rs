//! Custom elements. The only one with properties of its own is the scenarios' `<trace-element>`.

use std::rc::Rc;

use planlab_runtime::dom::CustomWrite;

use super::element::Element;
use super::reflect::Primitive;

const TRACE_TAG: &str = "trace-element";
const TRACE_PROPERTIES: [&str; 2] = ["value", "itemCount"];

impl Element {
    /// What `EditOp::SetCustom` does.
    pub(super) fn set_custom(&mut self, name: Rc<str>, write: CustomWrite, value: &Primitive) {
        match self.own_property(&name) {
            Some(property) if write.has_changed => {
                self.trace(property, value);
                if matches!(value, Primitive::Undefined | Primitive::Null) {
                    self.write_attribute(self.normalize(property.into()), None);
                }
            }
            Some(_) => {}
            None if write.omits_attribute && write.is_first => {}
            None => {
                let text = if *value == Primitive::Bool(true) {
                    ""
                } else {
                    value.text()
                };
                self.write_attribute(
                    self.normalize(name),
                    (!write.omits_attribute).then_some(text),
                );
            }
        }
    }

    fn own_property(&self, name: &str) -> Option<&'static str> {
        let is_named = |own: &&str| *own == name || *own == name.to_ascii_lowercase();
        let found = TRACE_PROPERTIES.into_iter().find(is_named);
        found.filter(|_| self.html_tag() == Some(TRACE_TAG))
    }

    /// Adds the value's type and text to the attribute `data-PROPERTY`, so that frames show each write.
    fn trace(&mut self, property: &str, value: &Primitive) {
        let kind = match value {
            Primitive::Undefined => "undefined",
            Primitive::Bool(_) => "boolean",
            Primitive::Number(_) => "number",
            Primitive::String(_) => "string",
            Primitive::Null | Primitive::Object(_) => "object",
        };
        let name = self.normalize(format!("data-{property}").into());
        let earlier = self.attribute(&name).unwrap_or_default();
        let log = format!("{earlier}({kind} {})", value.text());
        self.write_attribute(name, Some(&log));
    }
}
