//! Writing a dynamic attribute, as an attribute or as a property, with URLs sanitised.

use alloc::boxed::Box;

use super::{BlockId, Environment, Leaf, Outcome, Source};
use crate::counts::Meter;
use crate::dom::{CustomWrite, EditOp, Name, Namespace, NodeId, PropertyValue, Text, Writer};
use crate::program::{Sanitizer, Setter};
use crate::reactive::{Revision, Tag};
use crate::{Tracker, Value};

const ON_SVG: u32 = 1 << 31;

pub(crate) struct UpdateDynamicAttribute {
    pub(super) source: Source,
    /// A full walk writes the attribute whenever this is dirty, equal or not.
    tag: Option<Tag>,
    snapshot: Revision,
    target: AttributeTarget,
}

/// An attribute of one element.
pub(crate) struct AttributeTarget {
    node: NodeId,
    /// An index into the program's rules, and `ON_SVG`.
    rule: u32,
    /// Properties alone are compared before they are written.
    last: Option<Box<Value>>,
}

impl UpdateDynamicAttribute {
    /// Writes the first value, and gives a leaf unless it is constant. `node` is asked for the
    /// element's id, with whether the id will be needed again. `owner` is the element's block.
    pub fn render<M: Meter>(
        source: Source,
        rule: u32,
        namespace: Namespace,
        owner: BlockId,
        env: &mut Environment,
        node: impl FnOnce(&mut Environment, bool) -> NodeId,
    ) -> Option<Self> {
        if let Setter::Handler(event) = env.program.attribute_rules[rule as usize].setter
            && namespace != Namespace::Svg
        {
            let node = node(env, true);
            env.listen_lazily(node, event, source, owner);
            return None;
        }
        let value = env.read::<M>(&source);
        let is_live = !source.is_constant();
        let rule = if namespace == Namespace::Svg {
            rule | ON_SVG
        } else {
            rule
        };
        let mut target = AttributeTarget {
            node: node(env, is_live),
            rule,
            last: None,
        };
        // In Ember the first write is outside the attribute's frame, so an
        // array that is edited in place goes unseen until it is assigned again.
        let frame = (!value.is_primitive()).then(|| env.tracker.open());
        target.write(value, true, env);
        if let Some(frame) = frame {
            env.tracker.close_with(frame, |_| ());
        }
        let tag = match &source {
            Source::Reference(reference) => reference.tag(),
            Source::Expression(..) | Source::Field(..) => None,
        };
        is_live.then(|| Self {
            source,
            tag,
            snapshot: env.tracker.revision(),
            target,
        })
    }

    pub fn name<'a>(&self, env: &'a Environment) -> &'a str {
        let rule = env.program.attribute_rules[(self.target.rule & !ON_SVG) as usize];
        env.program.string(rule.name)
    }

    #[inline]
    pub(super) fn update<M: Meter>(&mut self, env: &mut Environment) -> Outcome {
        self.target.write(env.read::<M>(&self.source), false, env);
        Outcome::Current
    }
}

impl Leaf for UpdateDynamicAttribute {
    #[inline]
    fn evaluate<M: Meter>(&mut self, env: &mut Environment) -> Outcome {
        if self
            .tag
            .as_ref()
            .is_some_and(|tag| tag.value::<M>(&env.tracker) > self.snapshot)
        {
            let frame = env.tracker.open();
            _ = self.update::<M>(env);
            self.tag = env.tracker.close(frame, self.tag.take());
            self.snapshot = env.tracker.revision();
        }
        if let Some(tag) = &self.tag {
            env.tracker.consume(tag);
        }
        Outcome::Current
    }
}

impl AttributeTarget {
    fn write(&mut self, value: Value, is_first: bool, env: &mut Environment) {
        let Environment {
            program,
            tracker,
            dom,
            ..
        } = env;
        let rule = &program.attribute_rules[(self.rule & !ON_SVG) as usize];
        let value = sanitize(value, rule.sanitizer, tracker);
        let node = self.node;
        match if self.rule & ON_SVG == 0 {
            rule.setter
        } else {
            Setter::Attribute
        } {
            Setter::Attribute if is_omitted(&value) => {
                if !is_first {
                    dom.remove_attribute(node, rule.name);
                }
            }
            Setter::Attribute => {
                // Ember passes the namespace only the first time.
                let namespace = rule.namespace.filter(|_| is_first);
                let value = if matches!(value, Value::Bool(true)) {
                    Value::Null
                } else {
                    value
                };
                value.with_text(tracker, |text| {
                    dom.set_attribute(node, rule.name, namespace, Text::Inline(text))
                });
            }
            Setter::Handler(_) => {}
            Setter::AskHost => {
                let last = self.last.get_or_insert_default();
                let is_unset = is_first && value.is_nullish();
                let write = CustomWrite {
                    is_first,
                    has_changed: !is_unset && !last.strictly_equals(&value),
                    omits_attribute: is_omitted(&value),
                };
                let name = dom.name(rule.name);
                dom.edits
                    .push(EditOp::SetCustom, [node.0, name, write.to_word()]);
                push_value(&value, dom, tracker);
                if write.has_changed {
                    **last = value;
                }
            }
            Setter::Property(_) if is_first && value.is_nullish() => {}
            Setter::Property(name) => {
                let last = self.last.get_or_insert_default();
                if !last.strictly_equals(&value) {
                    set_property(node, name, &value, dom, tracker);
                    if value.is_nullish() {
                        dom.remove_attribute(node, name);
                    }
                    **last = value;
                }
            }
            setter @ (Setter::InputValue(name) | Setter::TextareaValue(name)) => {
                value.with_text(tracker, |text| {
                    write_property(node, name, PropertyValue::String(Text::Inline(text)), dom)
                });
                if is_first && matches!(setter, Setter::InputValue(_)) && value.as_str() == Some("")
                {
                    dom.set_attribute(node, name, None, Text::Inline(""));
                }
            }
            Setter::OptionSelected(name) if is_first => {
                if !value.is_nullish() && !matches!(value, Value::Bool(false)) {
                    write_property(node, name, PropertyValue::True, dom);
                }
            }
            Setter::OptionSelected(name) => {
                set_property(node, name, &value.to_js_boolean().into(), dom, tracker)
            }
        }
    }
}

fn is_omitted(value: &Value) -> bool {
    match value {
        Value::Undefined | Value::Null | Value::Bool(false) => true,
        Value::Function(function) => function.curried_callee().is_none(),
        Value::Object(object) => object.is_bare(),
        _ => false,
    }
}

fn set_property(node: NodeId, name: Name, value: &Value, dom: &mut Writer, tracker: &Tracker) {
    let name = dom.name(name);
    dom.edits.push(EditOp::SetProperty, [node.0, name]);
    push_value(value, dom, tracker);
}

/// Ends an edit with its property value.
fn push_value(value: &Value, dom: &mut Writer, tracker: &Tracker) {
    value.with_text(tracker, |text| {
        let property = match value {
            Value::Undefined => PropertyValue::Undefined,
            Value::Null => PropertyValue::Null,
            Value::Bool(false) => PropertyValue::False,
            Value::Bool(true) => PropertyValue::True,
            Value::Number(_) => PropertyValue::Number(Text::Inline(text)),
            Value::String(_) => PropertyValue::String(Text::Inline(text)),
            _ => PropertyValue::Object(Text::Inline(text)),
        };
        dom.edits.push_property(property);
    });
}

fn write_property(node: NodeId, name: Name, value: PropertyValue, dom: &mut Writer) {
    let name = dom.name(name);
    dom.edits
        .push(EditOp::SetProperty, [node.0, name])
        .push_property(value);
}

#[inline]
fn sanitize(value: Value, sanitizer: Sanitizer, tracker: &Tracker) -> Value {
    if sanitizer == Sanitizer::None || value.is_nullish() {
        return value;
    }
    let is_trusted = matches!(value, Value::Safe(_));
    value.with_text(tracker, |url| {
        let is_unsafe = sanitizer == Sanitizer::Everything
            || has_scheme(url, "javascript:")
            || has_scheme(url, "vbscript:")
            || sanitizer == Sanitizer::ScriptAndDataUrls && has_scheme(url, "data:");
        match &value {
            _ if is_unsafe && !is_trusted => Value::concat(&["unsafe:", url], tracker),
            Value::String(_) => value.clone(),
            _ => url.into(),
        }
    })
}

/// As a URL parser sees it: leading spaces and controls are dropped, and tabs and newlines anywhere.
fn has_scheme(url: &str, scheme: &str) -> bool {
    let significant = url.bytes().skip_while(|&byte| byte <= b' ');
    let significant = significant.filter(|byte| !matches!(byte, b'\t' | b'\n' | b'\r'));
    significant
        .take(scheme.len())
        .map(|byte| byte.to_ascii_lowercase())
        .eq(scheme.bytes())
}
