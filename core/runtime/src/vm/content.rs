//! Text, HTML and nodes, and `in-element`.

use super::{Machine, pop};
use crate::Value;
use crate::dom::{EditOp, Name, NodeId, Text};
use crate::program::Address;
use crate::render::{DynamicTextContent, Role, Source};
use crate::updaters::Updater;

impl<U: Updater> Machine<U> {
    #[inline]
    pub(super) fn static_node(&mut self, op: EditOp, text: Name) {
        let node = self.next_node(false);
        self.env.dom.static_node(op, node, text);
    }

    pub(super) fn append_text(&mut self) {
        let source = Source::Reference(self.pop());
        // The text always stands first in an append block, where it needs an id anyway.
        let node = self.next_node(true);
        self.record(|env| {
            let last = DynamicTextContent::printable(env.read::<U::Meter>(&source), &env.tracker);
            last.with_text(&env.tracker, |text| {
                env.dom
                    .edits
                    .push(EditOp::Text, [node.0])
                    .push_text(Text::Inline(text))
            });
            (!source.is_constant()).then_some(DynamicTextContent { source, node, last })
        });
    }

    /// An `AssertSame` has come before, so nothing is recorded here.
    pub(super) fn append_nodes(&mut self) {
        let reference = self.pop();
        let value = self.read(&reference);
        let (first, last) = (self.next_node(true), self.next_node(true));
        match &value {
            Value::Node(node) => {
                _ = self
                    .env
                    .dom
                    .edits
                    .push(EditOp::Adopt, [first.0, last.0, node.id.0])
            }
            _ => self.env.insert_html(&value, [first, last]),
        }
    }

    pub(super) fn push_remote_element(&mut self, skip: Address) {
        let (before, destination) = (self.pop(), self.pop());
        self.updater
            .open_multi(self.at, self.current_block(), &self.env);
        let destination = self.assert_same(destination);
        // Without `insertBefore` at first, Ember does not watch it.
        let before = match self.read(&before) {
            Value::Undefined => Value::Undefined,
            _ => self.assert_same(before),
        };
        self.updater.close_multi();
        let Value::Node(destination) = &destination else {
            self.env
                .tracker
                .fail(destination.wrong_type("an element as the destination of `in-element`"));
            self.pc = skip;
            return;
        };
        let edits = &mut self.env.dom.edits;
        match before {
            Value::Node(before) => edits.push(EditOp::InsertBefore, [before.id.0]),
            Value::Undefined => edits
                .push(EditOp::RemoveChildren, [destination.id.0])
                .push(EditOp::AppendTo, [destination.id.0]),
            _ => edits.push(EditOp::AppendTo, [destination.id.0]),
        };
        self.push_container(NodeId::NONE, destination.context);
        self.open_child(Role::Remote);
    }

    pub(super) fn pop_remote_element(&mut self) {
        self.pop_block();
        self.context = pop(&mut self.elements).outer_context;
        self.env.dom.edits.push(EditOp::PopCursor, []);
    }
}
