//! The tag being read, which gathers its attributes from both text and mustaches.

use std::mem::take;

use crate::syntax::ast::{Attribute, Call, Element, Expression, Mustache, Part, Value};
use crate::syntax::{Result, Span};

#[derive(Default)]
pub struct Tag<'a> {
    pub element: Element<'a>,
    pub is_end: bool,
    /// The name of the attribute being read, or empty.
    pub name: String,
    pub name_span: Span,
    pub is_quoted: bool,
    /// The value's text since its last mustache.
    pub text: String,
    parts: Vec<Part<'a>>,
}

impl<'a> Tag<'a> {
    fn finish_text(&mut self) {
        if !self.text.is_empty() {
            self.parts.push(Part::Text(take(&mut self.text)));
        }
    }

    pub fn add_mustache(&mut self, mustache: Mustache<'a>) {
        self.finish_text();
        self.parts.push(Part::Mustache(mustache));
    }

    pub fn add_modifier(&mut self, call: Call<'a>) -> Result<()> {
        if self.is_end {
            return call.span.refuse("an end tag cannot have modifiers");
        }
        if let Expression::Literal(_) = call.head {
            return call.span.refuse(
                "a literal is not a modifier; give it to an attribute, as in `title={{...}}`",
            );
        }
        self.element.modifiers.push(call);
        Ok(())
    }

    /// Does nothing if no attribute is being read.
    pub fn finish_attribute(&mut self) -> Result<()> {
        let (name, span, is_quoted) = (
            take(&mut self.name),
            self.name_span,
            take(&mut self.is_quoted),
        );
        if name.is_empty() {
            return Ok(());
        }
        if self.is_end {
            return span.refuse("an end tag cannot have attributes");
        }
        let value = if self.parts.is_empty() {
            if name.starts_with('|') && self.text.is_empty() && !is_quoted {
                return span.refuse("block parameters need `as` before them");
            }
            Value::Single(Part::Text(take(&mut self.text)))
        } else {
            self.finish_text();
            let mut parts = take(&mut self.parts);
            match parts.get(1) {
                _ if is_quoted => Value::Concat(parts),
                None => Value::Single(parts.swap_remove(0)),
                Some(Part::Text(text)) if text == "/" => Value::Single(parts.swap_remove(0)),
                Some(_) => {
                    return span.refuse(format!(
                        "the value of `{name}` has several parts, so it needs quotes"
                    ));
                }
            }
        };
        self.element
            .attributes
            .push(Attribute { name, value, span });
        Ok(())
    }
}
