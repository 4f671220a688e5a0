//! Everything that a record may touch while it runs.

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::listeners::Callbacks;
use super::modifiers::Modifiers;
use super::resolver::Resolver;
use super::source::Source;
use super::tree::{BlockId, Role, Tree};
use crate::counts::Meter;
use crate::dom::{EditOp, NodeId, Text, Writer};
use crate::{Program, Registry, Tracker, Value};

pub(crate) struct Environment {
    pub program: Rc<Program>,
    pub tracker: Rc<Tracker>,
    pub dom: Writer,
    pub tree: Tree,
    pub modifiers: Modifiers,
    pub callbacks: Callbacks,
    pub resolver: Resolver,
    /// Blocks that wait to be destroyed. Kept for its capacity.
    doomed: Vec<BlockId>,
}

impl Environment {
    pub fn new(program: Rc<Program>, registry: &Registry) -> Self {
        let tracker = Rc::new(Tracker::new(registry.numbers));
        Self {
            dom: Writer::new(program.clone()),
            resolver: Resolver::new(program.clone(), tracker.clone(), registry),
            program,
            tracker,
            tree: Tree::default(),
            modifiers: Modifiers::default(),
            callbacks: Callbacks::default(),
            doomed: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn read<M: Meter>(&self, source: &Source) -> Value {
        source.read::<M>(self)
    }

    #[inline]
    pub fn allocate_node(&mut self, owner: BlockId) -> NodeId {
        self.dom.allocate(&mut self.tree[owner].nodes)
    }

    /// At the host's cursor.
    pub fn insert_html(&mut self, value: &Value, [first, last]: [NodeId; 2]) {
        let Self { dom, tracker, .. } = self;
        value.with_text(tracker, |html| {
            dom.edits
                .push(EditOp::Html, [first.0, last.0])
                .push_text(Text::Inline(html));
        });
    }

    pub fn remove_nodes(&mut self, block: BlockId) {
        let (first, last) = (self.tree.first_node(block), self.tree.last_node(block));
        self.dom.edits.push(EditOp::RemoveRange, [first.0, last.0]);
    }

    /// Destroys all that the block owns, and tells `release` of each block
    /// below it. The block stays, and so does its DOM, except where it is remote.
    pub fn empty(&mut self, block: BlockId, mut release: impl FnMut(BlockId)) {
        self.disown(block);
        while let Some(block) = self.doomed.pop() {
            if matches!(self.tree[block].role, Role::Remote) {
                self.remove_nodes(block);
            }
            self.disown(block);
            release(block);
            self.tree.remove(block);
        }
    }

    fn disown(&mut self, id: BlockId) {
        let block = &mut self.tree[id];
        self.dom.free(core::mem::take(&mut block.nodes));
        self.modifiers
            .destroy_chain(block.modifiers.take(), &mut self.callbacks);
        self.callbacks.release_chain(block.listeners.take());
        if let Role::List(list) = &block.role {
            self.doomed.extend(list.items.iter().rev());
        }
        let mut child = block.first_child.take();
        while let Some(id) = child {
            self.doomed.push(id);
            child = self.tree[id].next_sibling;
        }
    }
}
