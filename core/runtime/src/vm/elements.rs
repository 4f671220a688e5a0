//! Elements, their attributes and their modifiers.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Machine, pop, top, top_mut};
use crate::counts::Unmetered;
use crate::dom::{Context, EditOp, Name, Namespace, NodeId, Text};
use crate::program::NONE;
use crate::reactive::{Operator, Reference};
use crate::render::{
    BlockId, Environment, ModifierDefinition, Source, UpdateDynamicAttribute,
    UpdateDynamicModifier, UpdateModifier,
};
use crate::updaters::Updater;
use crate::{Arguments, Program};

pub(super) struct OpenElement {
    /// `NONE` until something needs to name it.
    node: NodeId,
    tag: Name,
    namespace: Namespace,
    pub outer_context: Context,
    /// Where its modifiers start in the VM's list.
    first_modifier: usize,
}

/// An attribute of an element with `...attributes` or a modifier, which waits for `FlushElement`.
pub(super) struct DeferredAttribute {
    rule: u32,
    name: Name,
    value: Reference,
    is_static: bool,
    /// For `class`, the values before the last.
    earlier: Vec<Reference>,
}

impl OpenElement {
    fn identify(&mut self, owner: BlockId, env: &mut Environment) -> NodeId {
        if self.node == NodeId::NONE {
            self.node = env.allocate_node(owner);
            env.dom.edits.push(EditOp::Identify, [self.node.0]);
        }
        self.node
    }
}

impl<U: Updater> Machine<U> {
    pub(super) fn open_element(&mut self, tag: Name) {
        let (namespace, inner) = self.context.open(tag);
        let node = self.next_node(false);
        self.env.dom.open_element(tag, namespace);
        if node != NodeId::NONE {
            self.env.dom.edits.push(EditOp::Identify, [node.0]);
        }
        self.push_element(node, tag, namespace, inner);
    }

    #[inline]
    pub(super) fn push_element(
        &mut self,
        node: NodeId,
        tag: Name,
        namespace: Namespace,
        inner: Context,
    ) {
        let outer_context = core::mem::replace(&mut self.context, inner);
        let first_modifier = self.modifiers.len();
        self.elements.push(OpenElement {
            node,
            tag,
            namespace,
            outer_context,
            first_modifier,
        });
    }

    /// An element that only takes children.
    #[inline]
    pub(super) fn push_container(&mut self, node: NodeId, inner: Context) {
        self.push_element(node, Name(NONE), Namespace::Html, inner);
    }

    pub(super) fn close_element(&mut self) {
        self.env.dom.edits.push(EditOp::CloseElement, []);
        self.pop_element();
    }

    #[inline]
    pub(super) fn pop_element(&mut self) {
        let element = pop(&mut self.elements);
        self.context = element.outer_context;
        if self.modifiers.len() > element.first_modifier {
            self.env
                .modifiers
                .schedule_installs(self.modifiers.drain(element.first_modifier..));
        }
    }

    pub(super) fn static_attribute(&mut self, name: Name, value: Name, namespace: u32) {
        let value = self.env.dom.interned(value);
        let namespace = (namespace != NONE).then_some(Name(namespace));
        self.env
            .dom
            .set_attribute(top(&self.elements).node, name, namespace, value);
    }

    pub(super) fn dynamic_attribute(&mut self, rule: u32, source: Source) {
        let owner = self.current_block();
        let element = top_mut(&mut self.elements);
        self.updater.record(self.at, &mut self.env, |env| {
            UpdateDynamicAttribute::render::<U::Meter>(
                source,
                rule,
                element.namespace,
                owner,
                env,
                |env, is_live| {
                    if is_live {
                        element.identify(owner, env)
                    } else {
                        element.node
                    }
                },
            )
        });
    }

    /// The last value of a name wins, in the position of the first. Classes add up.
    pub(super) fn defer_attribute(
        &mut self,
        rule: u32,
        value: Reference,
        is_static: bool,
        program: &Program,
    ) {
        let name = program.attribute_rules[rule as usize].name;
        let mut attribute = DeferredAttribute {
            rule,
            name,
            value,
            is_static,
            earlier: Vec::new(),
        };
        let Some(known) = self.deferred.iter_mut().find(|known| known.name == name) else {
            return self.deferred.push(attribute);
        };
        core::mem::swap(known, &mut attribute);
        if **program.string(name) == *"class" {
            known.is_static &= attribute.is_static;
            known.earlier = attribute.earlier;
            known.earlier.push(attribute.value);
        }
    }

    pub(super) fn flush_element(&mut self, program: &Program) {
        if self.deferred.is_empty() {
            return;
        }
        let mut deferred = core::mem::take(&mut self.deferred);
        // An input's `type` is set last, since it changes what the others mean.
        if let Some(at) = deferred
            .iter()
            .position(|attribute| **program.string(attribute.name) == *"type")
        {
            deferred[at..].rotate_left(1);
        }
        self.updater
            .open_multi(self.at, self.current_block(), &self.env);
        for attribute in deferred.drain(..) {
            self.flush_attribute(attribute, program);
        }
        self.updater.close_multi();
        self.deferred = deferred;
    }

    fn flush_attribute(&mut self, attribute: DeferredAttribute, program: &Program) {
        let DeferredAttribute {
            rule,
            name,
            mut value,
            is_static,
            mut earlier,
        } = attribute;
        let (element, tracker) = (top(&self.elements), &self.env.tracker);
        if is_static {
            let mut text = String::new();
            for class in &earlier {
                class
                    .read::<Unmetered>(tracker)
                    .with_text(tracker, |class| text.extend([class, " "]));
            }
            value.read::<Unmetered>(tracker).with_text(tracker, |last| {
                let namespace = program.attribute_rules[rule as usize].namespace;
                let whole = if earlier.is_empty() {
                    last
                } else {
                    text.push_str(last);
                    &text
                };
                self.env
                    .dom
                    .set_attribute(element.node, name, namespace, Text::Inline(whole));
            });
            return;
        }
        if !earlier.is_empty() {
            earlier.push(value);
            value = Reference::operator(Operator::ClassList, earlier.into(), tracker);
        }
        self.dynamic_attribute(program.rule_on(element.tag, rule), Source::Reference(value));
    }

    pub(super) fn modifier(&mut self, import: u32) {
        let arguments = self.pop_arguments();
        let Some(definition) = self.env.resolver.modifier(import) else {
            return self.env.resolver.fail_import("modifier", import);
        };
        let create = self.modifier_on_element();
        self.updater.record(self.at, &mut self.env, |env| {
            Some(create(
                Some(definition),
                arguments,
                env,
                &mut self.modifiers,
            ))
        });
    }

    pub(super) fn dynamic_modifier(&mut self) {
        let arguments = self.pop_arguments();
        let definition = self.pop();
        let create = self.modifier_on_element();
        self.updater.record(self.at, &mut self.env, |env| {
            let value = definition.read::<U::Meter>(&env.tracker);
            let (modifier, all_arguments) = UpdateDynamicModifier::resolve(&value, &arguments, env);
            let instance = create(modifier, all_arguments, env, &mut self.modifiers);
            let resolved_at = env.tracker.revision();
            Some(Box::new(UpdateDynamicModifier {
                instance,
                definition,
                arguments,
                resolved_at,
            }))
        });
    }

    /// Names the open element, and gives what puts a modifier on it and adds that to a list.
    fn modifier_on_element(
        &mut self,
    ) -> impl FnOnce(
        Option<ModifierDefinition>,
        Arguments,
        &mut Environment,
        &mut Vec<crate::render::ModifierId>,
    ) -> UpdateModifier
    + use<U> {
        let owner = self.current_block();
        let node = top_mut(&mut self.elements).identify(owner, &mut self.env);
        move |definition, arguments, env, pending| {
            let (id, tag) =
                env.modifiers
                    .create(definition, arguments, node, &mut env.tree[owner].modifiers);
            pending.push(id);
            UpdateModifier::new::<U::Meter>(id, tag, &env.tracker)
        }
    }
}
