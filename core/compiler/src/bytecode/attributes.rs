//! What stands in an open tag: attributes, modifiers and `...attributes`.

use planlab_runtime::dom::Name;
use planlab_runtime::program::{
    ANY_CUSTOM_ELEMENT, AttributeRule, Literal, NONE, Op, Sanitizer, Setter, is_custom_element,
};

use super::{Compiler, Result};
use crate::properties::{may_be_property, property_name};
use crate::wire::{Attribute, AttributeValue, Call, FreePosition, Statement};

impl<'a> Compiler<'a> {
    /// With no tag, the attributes are deferred to `FlushElement`.
    pub(super) fn attributes(&mut self, statements: &'a [Statement], tag: Option<&str>) -> Result {
        statements.iter().try_for_each(|statement| match statement {
            Statement::Attribute(attribute) => self.attribute(attribute, tag),
            Statement::Modifier(call) => self.modifier(call),
            Statement::AttrSplat(_) => self.splat_attributes(),
            _ => Err(self.malformed("content inside an open tag")),
        })
    }

    pub(super) fn attribute(&mut self, attribute: &'a Attribute, tag: Option<&str>) -> Result {
        match (&attribute.value, tag) {
            (AttributeValue::Static(value), Some(_)) => {
                let (name, namespace) = self.attribute_name(attribute);
                let value = self.name(value);
                self.emit(
                    Op::StaticAttr,
                    [name.0, value.0, namespace.map_or(NONE, |url| url.0)],
                );
            }
            (AttributeValue::Static(value), None) => {
                let operands = [
                    self.rule_for(attribute, None),
                    self.literal(Literal::String(value.as_str().into())),
                ];
                self.emit(Op::StaticComponentAttr, operands);
            }
            (AttributeValue::Dynamic { value, .. }, _) => {
                self.expression(value)?;
                let rule = self.rule_for(attribute, tag);
                if tag.is_none() {
                    self.interned.deferred_rules.insert(rule);
                }
                self.emit(
                    if tag.is_some() {
                        Op::DynamicAttr
                    } else {
                        Op::ComponentAttr
                    },
                    [rule],
                );
            }
        }
        Ok(())
    }

    pub(super) fn modifier(&mut self, call: &'a Call) -> Result {
        self.in_frame(|compiler| {
            let name = compiler.free_name(&call.head, FreePosition::Modifier);
            if name.is_none() {
                compiler.expression(&call.head)?;
            }
            compiler.arguments(&call.params, &call.hash, NONE)?;
            match name.map(|name| compiler.import(name)) {
                Some(import) => compiler.emit(Op::Modifier, [import]),
                None => compiler.emit(Op::DynamicModifier, []),
            }
            Ok(())
        })
    }

    pub(super) fn attribute_name(&mut self, attribute: &Attribute) -> (Name, Option<Name>) {
        (
            self.name(&attribute.name),
            attribute.namespace.as_ref().map(|url| self.name(url)),
        )
    }

    pub(super) fn rule_for(&mut self, attribute: &Attribute, tag: Option<&str>) -> u32 {
        let (name, namespace) = self.attribute_name(attribute);
        let plain = AttributeRule {
            name,
            namespace,
            setter: Setter::Attribute,
            sanitizer: Sanitizer::None,
        };
        let rule = tag.map_or(plain, |tag| self.rule_on(tag, plain));
        self.rule(rule)
    }

    fn rule_on(&mut self, tag: &str, plain: AttributeRule) -> AttributeRule {
        let attribute = self.program.string(plain.name).clone();
        let tag = tag.to_ascii_lowercase();
        let setter = match property_name(&tag, &attribute)
            .map(|property| (&*tag, property, self.name(property)))
        {
            None if is_custom_element(&tag) && may_be_own_property(&attribute, plain) => {
                Setter::AskHost
            }
            None => Setter::Attribute,
            Some(("input", "value", name)) => Setter::InputValue(name),
            Some(("textarea", "value", name)) => Setter::TextareaValue(name),
            Some(("option", "selected", name)) => Setter::OptionSelected(name),
            Some((_, handler, _)) if handler.starts_with("on") => {
                Setter::Handler(self.name(&handler[2..]))
            }
            Some((_, _, name)) => Setter::Property(name),
        };
        AttributeRule {
            setter,
            sanitizer: sanitizer(&tag, &attribute.to_ascii_lowercase()),
            ..plain
        }
    }

    /// A deferred attribute may land on any element that defers, so each such pair is settled here.
    pub(super) fn override_rules_by_tag(&mut self) {
        let (custom, standard): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.interned.deferring_tags)
                .into_iter()
                .map(|tag| (tag, self.program.string(tag).clone()))
                .partition(|(_, tag)| is_custom_element(tag));
        for index in std::mem::take(&mut self.interned.deferred_rules) {
            if let Some((_, tag)) = custom.first() {
                self.override_rule(index, ANY_CUSTOM_ELEMENT, tag);
            }
            let attribute = self
                .program
                .string(self.program.attribute_rules[index as usize].name);
            if may_be_property(attribute)
                || sanitizer("a", &attribute.to_ascii_lowercase()) != Sanitizer::None
            {
                for (key, tag) in &standard {
                    self.override_rule(index, *key, tag);
                }
            }
        }
        self.program.rule_overrides.sort_unstable();
    }

    fn override_rule(&mut self, index: u32, key: Name, tag: &str) {
        let plain = self.program.attribute_rules[index as usize];
        let rule = self.rule_on(tag, plain);
        if rule != plain {
            let rule = self.rule(rule);
            self.program.rule_overrides.push(((key, index), rule));
        }
    }
}

/// Ember never sets `style` as a property, and `xlink:href` and the like need their namespace.
fn may_be_own_property(attribute: &str, rule: AttributeRule) -> bool {
    rule.namespace.is_none() && !attribute.eq_ignore_ascii_case("style")
}

/// Ember's lists of the places where a URL can run script.
fn sanitizer(tag: &str, attribute: &str) -> Sanitizer {
    match (tag, attribute) {
        ("embed", "src") => Sanitizer::Everything,
        ("iframe" | "object", "src" | "data") => Sanitizer::ScriptAndDataUrls,
        (
            "a" | "area" | "body" | "link" | "img" | "iframe" | "base" | "form" | "button"
            | "input",
            "href" | "src" | "background" | "action" | "formaction" | "xlink:href",
        ) => Sanitizer::ScriptUrls,
        _ => Sanitizer::None,
    }
}
