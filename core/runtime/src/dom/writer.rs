//! Writes edits, and keeps what the host has been told: which names it knows and which ids are taken.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;
use core::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::host_node::Dropped;
use super::{
    CallbackId, Context, EditBuffer, EditOp, HostNode, ListenerOptions, Name, Namespace, NodeId,
    Text,
};
use crate::Program;

pub(crate) struct Writer {
    pub edits: EditBuffer,
    program: Rc<Program>,
    is_defined: Vec<bool>,
    /// Names that are known only at run time. They are numbered after the program's.
    computed_names: HashTable<(Box<str>, Name)>,
    /// For each id, the next in its owner's chain, or in the chain of free ids.
    next: Vec<NodeId>,
    free: NodeChain,
    live: usize,
    dropped: Dropped,
}

/// The ids that one block owns, linked through the writer so that owning allocates nothing.
#[derive(Clone, Copy, Default)]
pub(crate) struct NodeChain(NodeId);

impl Writer {
    pub fn new(program: Rc<Program>) -> Self {
        Self {
            edits: EditBuffer::default(),
            is_defined: vec![false; program.strings.len()],
            program,
            computed_names: HashTable::new(),
            next: vec![NodeId::NONE],
            free: NodeChain::default(),
            live: 0,
            dropped: Dropped::default(),
        }
    }

    #[inline]
    pub fn allocate(&mut self, owner: &mut NodeChain) -> NodeId {
        let mut id = self.free.0;
        if id == NodeId::NONE {
            id = NodeId(self.next.len() as u32);
            self.next.push(NodeId::NONE);
        }
        self.free.0 = core::mem::replace(&mut self.next[id.0 as usize], owner.0);
        owner.0 = id;
        self.live += 1;
        id
    }

    #[inline]
    pub fn free(&mut self, NodeChain(mut id): NodeChain) {
        while id != NodeId::NONE {
            self.edits.push(EditOp::Free, [id.0]);
            let next = core::mem::replace(&mut self.next[id.0 as usize], self.free.0);
            self.free.0 = core::mem::replace(&mut id, next);
            self.live -= 1;
        }
    }

    pub fn live_ids(&self) -> usize {
        self.live - self.dropped.borrow().len()
    }

    pub fn parse(&mut self, html: &str, is_fragment: bool) -> Rc<HostNode> {
        let id = self.allocate(&mut NodeChain::default());
        let op = if is_fragment {
            EditOp::ParseFragment
        } else {
            EditOp::ParseNode
        };
        self.edits.push(op, [id.0]).push_text(Text::Inline(html));
        let dropped = self.dropped.clone();
        Rc::new(HostNode {
            id,
            is_fragment,
            context: Context::inside_first_tag(html),
            dropped,
        })
    }

    #[inline]
    pub fn free_dropped_nodes(&mut self) {
        while let Some(id) = { self.dropped.borrow_mut().pop() } {
            self.free(NodeChain(id));
        }
    }

    /// The name as an operand, after defining it if this is its first use.
    #[inline]
    pub fn name(&mut self, name: Name) -> u32 {
        if self.is_defined.get(name.0 as usize) == Some(&false) {
            self.define(name);
        }
        name.0
    }

    #[cold]
    fn define(&mut self, name: Name) {
        self.is_defined[name.0 as usize] = true;
        let text = Text::Inline(self.program.string(name));
        self.edits
            .push(EditOp::DefineName, [name.0])
            .push_text(text);
    }

    pub fn computed_name(&mut self, text: &str) -> Name {
        let hash = |text: &str| FxBuildHasher.hash_one(text.as_bytes());
        let next = Name((self.is_defined.len() + self.computed_names.len()) as u32);
        let entry = self.computed_names.entry(
            hash(text),
            |known| *known.0 == *text,
            |known| hash(&known.0),
        );
        let entry = entry.or_insert_with(|| {
            self.edits
                .push(EditOp::DefineName, [next.0])
                .push_text(Text::Inline(text));
            (text.into(), next)
        });
        entry.get().1
    }

    #[inline]
    pub fn interned(&mut self, name: Name) -> Text<'static> {
        Text::Interned(Name(self.name(name)))
    }

    #[inline]
    pub fn open_element(&mut self, tag: Name, namespace: Namespace) {
        let tag = self.name(tag);
        self.edits
            .push(EditOp::OpenElement, [tag, namespace as u32]);
    }

    /// `op` is `Text` or `Comment`.
    #[inline]
    pub fn static_node(&mut self, op: EditOp, node: NodeId, text: Name) {
        let text = self.interned(text);
        self.edits.push(op, [node.0]).push_text(text);
    }

    #[inline]
    pub fn set_attribute(
        &mut self,
        node: NodeId,
        name: Name,
        namespace: Option<Name>,
        value: Text,
    ) {
        let name = self.name(name);
        match namespace.map(|url| self.name(url)) {
            Some(url) => self.edits.push(EditOp::SetAttributeNs, [node.0, name, url]),
            None => self.edits.push(EditOp::SetAttribute, [node.0, name]),
        }
        .push_text(value);
    }

    pub fn remove_attribute(&mut self, node: NodeId, name: Name) {
        let name = self.name(name);
        self.edits.push(EditOp::RemoveAttribute, [node.0, name]);
    }

    /// `op` is `Listen` or `Unlisten`.
    #[inline]
    pub fn listener(
        &mut self,
        op: EditOp,
        node: NodeId,
        event: Name,
        callback: CallbackId,
        options: ListenerOptions,
    ) {
        let event = self.name(event);
        self.edits
            .push(op, [node.0, event, callback.0, options.to_word()]);
    }
}
