//! The tree of blocks: each one's DOM bounds, what it owns, and what it needs to run again.
//!
//! A finished block has at least one node. Its bounds may point at a
//! child block, so they follow that child's rebuilds without being told.

use alloc::boxed::Box;
use core::ops::{Index, IndexMut};

use super::listeners::CallbackKey;
use super::{Item, List, ModifierId};
use crate::arena::{Arena, Id, SideTable};
use crate::dom::{Context, NodeChain, NodeId};
use crate::program::Address;
use crate::reactive::{Reference, Scope};

pub(crate) type BlockId = Id<Block>;

pub(crate) struct Block {
    pub role: Role,
    pub first: Bound,
    pub last: Bound,
    pub nodes: NodeChain,
    pub modifiers: Option<ModifierId>,
    pub listeners: Option<CallbackKey>,
    /// Items are not in this chain but in their list.
    pub first_child: Option<BlockId>,
    pub next_sibling: Option<BlockId>,
}

pub(crate) enum Role {
    /// The root, or a list while its state is on loan to the VM.
    Plain,
    Try(Closure),
    List(Box<List>),
    Item(Item),
    /// The content of `in-element`, which lies outside its parent's bounds.
    Remote,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Bound {
    Unset,
    Node(NodeId),
    Block(BlockId),
}

/// The state of the append VM at the start of a block's body.
#[derive(Clone)]
pub(crate) struct Closure {
    pub address: Address,
    pub scope: Scope,
    pub captured: Option<Reference>,
    pub context: Context,
    pub depth: u16,
}

#[derive(Default)]
pub(crate) struct Tree {
    blocks: Arena<Block>,
    /// Each item's place in its list. Apart from the blocks, so that renumbering stays in cache.
    pub positions: SideTable<Block, u32>,
}

impl Tree {
    #[inline]
    pub fn insert(&mut self, role: Role, parent: Option<BlockId>) -> BlockId {
        let id = self.blocks.insert(Block {
            role,
            first: Bound::Unset,
            last: Bound::Unset,
            nodes: NodeChain::default(),
            modifiers: None,
            listeners: None,
            first_child: None,
            next_sibling: None,
        });
        if let Some(parent) = parent {
            self[id].next_sibling = self[parent].first_child.replace(id);
        }
        id
    }

    #[inline]
    pub fn remove(&mut self, id: BlockId) {
        self.blocks.remove(id);
    }

    pub fn len(&self) -> usize {
        self.blocks.len()
    }

    pub fn first_node(&self, id: BlockId) -> NodeId {
        self.node(id, |block| block.first)
    }

    pub fn last_node(&self, id: BlockId) -> NodeId {
        self.node(id, |block| block.last)
    }

    fn node(&self, mut id: BlockId, side: fn(&Block) -> Bound) -> NodeId {
        loop {
            match side(&self[id]) {
                Bound::Node(node) => return node,
                Bound::Block(inner) => id = inner,
                Bound::Unset => unreachable!("a finished block has a node"),
            }
        }
    }

    #[inline]
    pub fn item(&self, id: BlockId) -> &Item {
        match &self[id].role {
            Role::Item(item) => item,
            _ => unreachable!("a list holds only items"),
        }
    }

    #[inline]
    pub fn list(&self, id: BlockId) -> &List {
        match &self[id].role {
            Role::List(list) => list,
            _ => unreachable!("a list's record points at a list"),
        }
    }

    /// Lends a list's state, until `put_list`.
    pub fn take_list(&mut self, id: BlockId) -> Box<List> {
        match core::mem::replace(&mut self[id].role, Role::Plain) {
            Role::List(list) => list,
            _ => unreachable!("a list's record points at a list"),
        }
    }

    pub fn put_list(&mut self, id: BlockId, list: Box<List>) {
        let block = &mut self[id];
        if let (Some(first), Some(last)) = (list.items.first(), list.items.last()) {
            (block.first, block.last) = (Bound::Block(*first), Bound::Block(*last));
        }
        block.role = Role::List(list);
    }
}

impl Index<BlockId> for Tree {
    type Output = Block;

    #[inline]
    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id]
    }
}

impl IndexMut<BlockId> for Tree {
    #[inline]
    fn index_mut(&mut self, id: BlockId) -> &mut Block {
        &mut self.blocks[id]
    }
}
