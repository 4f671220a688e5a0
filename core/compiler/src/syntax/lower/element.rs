//! Lowers what is written in angle brackets: elements, components and their attributes.

use super::Lowering;
use super::expression::{path, unwrap_bare};
use super::keyword::{Keyword, Place};
use crate::syntax::ast::{Attribute, Block, Call, Element, Node, Part, Value};
use crate::syntax::{Result, named_blocks};
use crate::wire::{self, AttributeValue, Statement, descend};

fn namespace(attribute: &str) -> Option<&'static str> {
    Some(match attribute {
        "xlink:actuate" | "xlink:arcrole" | "xlink:href" | "xlink:role" | "xlink:show"
        | "xlink:title" | "xlink:type" => "http://www.w3.org/1999/xlink",
        "xml:base" | "xml:lang" | "xml:space" => "http://www.w3.org/XML/1998/namespace",
        "xmlns" | "xmlns:xlink" => "http://www.w3.org/2000/xmlns/",
        _ => return None,
    })
}

impl Lowering {
    pub(super) fn element(&mut self, element: Element, out: &mut Vec<Statement>) -> Result<()> {
        let Element {
            tag,
            component,
            attributes,
            modifiers,
            block,
            self_closing,
            ..
        } = element;
        if let Some(component) = component {
            let mut statements = Vec::new();
            let arguments = self.open_tag(attributes, modifiers, true, &mut statements)?;
            let blocks = if self_closing {
                Vec::new()
            } else {
                self.component_blocks(block)?
            };
            out.push(Statement::Component {
                head: path(component),
                attributes: statements,
                arguments,
                blocks,
            });
            return Ok(());
        }
        if let Some(Attribute { name, span, .. }) =
            attributes.iter().find(|attribute| attribute.is_argument())
        {
            return span.refuse(format!(
                "`<{tag}>` is an HTML element, and only a component takes `{name}`"
            ));
        }
        let with_splat = !modifiers.is_empty() || attributes.iter().any(Attribute::is_splat);
        out.push(Statement::OpenElement { tag, with_splat });
        self.open_tag(attributes, modifiers, with_splat, out)?;
        out.push(Statement::FlushElement);
        descend(|| self.nodes(block.nodes, out))?;
        out.push(Statement::CloseElement);
        Ok(())
    }

    fn component_blocks(&mut self, block: Block) -> Result<wire::NamedBlocks> {
        if named_blocks::among(&block.nodes).next().is_none() {
            return self.curly_blocks(block, None);
        }
        let named = block.nodes.into_iter().filter_map(|node| match node {
            Node::Element(element) => Some((
                named_blocks::canonical(element.block_name()?).to_owned(),
                element.block,
            )),
            _ => None,
        });
        named
            .map(|(name, block)| Ok((name, self.block(block)?)))
            .collect()
    }

    /// Emits the attributes and then the modifiers, and returns the `@arguments`.
    fn open_tag(
        &mut self,
        attributes: Vec<Attribute>,
        modifiers: Vec<Call>,
        deferred: bool,
        out: &mut Vec<Statement>,
    ) -> Result<wire::Hash> {
        let has_splat = attributes.iter().any(Attribute::is_splat);
        let (mut arguments, mut type_attribute) = (Vec::new(), None);
        for attribute in attributes {
            if attribute.is_argument() {
                arguments.push(attribute);
            } else if attribute.is_splat() {
                out.push(Statement::AttrSplat(self.tables.block("attrs")));
            } else if attribute.name == "type" && !has_splat {
                // Set last, so that an input has its bounds and value before its type checks them.
                type_attribute = Some(attribute);
            } else {
                out.push(self.attribute(attribute, deferred)?);
            }
        }
        let arguments = arguments
            .into_iter()
            .map(|argument| Ok((argument.name, self.value(argument.value)?)));
        let arguments = arguments.collect::<Result<_>>()?;
        if let Some(attribute) = type_attribute {
            out.push(self.attribute(attribute, deferred)?);
        }
        for modifier in modifiers {
            Keyword::heading(&modifier, Place::Modifier)?;
            out.push(Statement::Modifier(self.call(modifier)?));
        }
        Ok(arguments)
    }

    fn attribute(
        &mut self,
        Attribute { name, value, .. }: Attribute,
        deferred: bool,
    ) -> Result<Statement> {
        let trusting =
            matches!(&value, Value::Single(Part::Mustache(mustache)) if mustache.trusting);
        let value = match self.value(value)? {
            wire::Expression::String(text) => AttributeValue::Static(text),
            value => AttributeValue::Dynamic { value, trusting },
        };
        let namespace = namespace(&name).map(str::to_owned);
        Ok(Statement::Attribute(wire::Attribute {
            name,
            value,
            namespace,
            deferred,
        }))
    }

    fn value(&mut self, value: Value) -> Result<wire::Expression> {
        let mut part = |part| match part {
            Part::Text(text) => Ok(wire::Expression::String(text)),
            Part::Mustache(mustache) => self.named_value(unwrap_bare(mustache.call)),
        };
        match value {
            Value::Single(only) => part(only),
            Value::Concat(parts) => parts
                .into_iter()
                .map(part)
                .collect::<Result<_>>()
                .map(wire::Expression::Concat),
        }
    }
}
