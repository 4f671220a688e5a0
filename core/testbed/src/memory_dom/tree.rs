//! Nodes in an arena, linked to their parents and siblings, so that each insertion and removal is O(1).

use std::iter::successors;
use std::ops::{Index, IndexMut};

use slab::Slab;

use super::element::Element;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key(u32);

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Element(Box<Element>),
    Text(String),
    Comment(String),
    /// Detached, or the child of a `<template>` whose content it holds.
    Fragment,
}

impl Kind {
    pub fn element(element: Element) -> Self {
        Self::Element(Box::new(element))
    }
}

#[derive(Debug)]
pub(super) struct Node {
    pub kind: Kind,
    pub parent: Option<Key>,
    pub next: Option<Key>,
    previous: Option<Key>,
    pub first_child: Option<Key>,
    pub last_child: Option<Key>,
    /// Keys are reused; this number is not.
    pub serial: u64,
    /// How many ids name this node.
    pub pins: u32,
    is_in_loose: bool,
}

impl Node {
    pub fn element(&self) -> Option<&Element> {
        match &self.kind {
            Kind::Element(element) => Some(element),
            _ => None,
        }
    }

    pub fn element_mut(&mut self) -> Option<&mut Element> {
        match &mut self.kind {
            Kind::Element(element) => Some(element),
            _ => None,
        }
    }

    pub fn is_fragment(&self) -> bool {
        matches!(self.kind, Kind::Fragment)
    }
}

#[derive(Debug, Default)]
pub(super) struct Tree {
    nodes: Slab<Node>,
    /// Every node with neither a parent nor a pin, and some that have gained one since.
    loose: Vec<Key>,
    created: u64,
}

impl Tree {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn get(&self, key: Key) -> Option<&Node> {
        self.nodes.get(key.0 as usize)
    }

    pub fn elements(&self) -> impl Iterator<Item = &Element> {
        self.nodes.iter().filter_map(|(_, node)| node.element())
    }

    pub fn create(&mut self, kind: Kind) -> Key {
        self.created += 1;
        let key = Key(self.nodes.insert(Node {
            kind,
            parent: None,
            next: None,
            previous: None,
            first_child: None,
            last_child: None,
            serial: self.created,
            pins: 0,
            is_in_loose: true,
        }) as u32);
        self.loose.push(key);
        key
    }

    /// The child of `parent` that a node inserted before `before` would follow.
    pub fn child_before(&self, parent: Key, before: Option<Key>) -> Option<Key> {
        before.map_or(self[parent].last_child, |before| self[before].previous)
    }

    /// Moves `node` from wherever it is. `before` is a child of `parent`, and is not `node`.
    pub fn insert(&mut self, node: Key, parent: Key, before: Option<Key>) {
        self.detach(node);
        let previous = self.child_before(parent, before);
        self[node].parent = Some(parent);
        self.link(parent, previous, Some(node));
        self.link(parent, Some(node), before);
    }

    pub fn detach(&mut self, key: Key) {
        let node = &mut self[key];
        let Some(parent) = node.parent.take() else {
            return;
        };
        let (previous, next) = (node.previous.take(), node.next.take());
        self.link(parent, previous, next);
        self.loosen(key);
    }

    pub fn unpin(&mut self, key: Key) {
        self[key].pins -= 1;
        self.loosen(key);
    }

    fn loosen(&mut self, key: Key) {
        if !std::mem::replace(&mut self[key].is_in_loose, true) {
            self.loose.push(key);
        }
    }

    fn link(&mut self, parent: Key, left: Option<Key>, right: Option<Key>) {
        match left {
            Some(left) => self[left].next = right,
            None => self[parent].first_child = right,
        }
        match right {
            Some(right) => self[right].previous = left,
            None => self[parent].last_child = left,
        }
    }

    pub fn move_children(&mut self, from: Key, parent: Key, before: Option<Key>) {
        while let Some(child) = self[from].first_child {
            self.insert(child, parent, before);
        }
    }

    pub fn remove_children(&mut self, parent: Key) {
        while let Some(child) = self[parent].first_child {
            self.detach(child);
        }
    }

    pub fn children(&self, parent: Key) -> impl Iterator<Item = Key> {
        successors(self[parent].first_child, |&child| self[child].next)
    }

    /// The node, then its ancestors.
    pub fn lineage(&self, node: Key) -> impl Iterator<Item = Key> {
        successors(Some(node), |&node| self[node].parent)
    }

    /// `root`, then in document order the nodes below it, passing over the children of any not `entered`.
    pub fn walk(&self, root: Key, entered: fn(&Node) -> bool) -> impl Iterator<Item = Key> {
        successors(Some(root), move |&key| {
            let child = self[key].first_child.filter(|_| entered(&self[key]));
            child.or_else(|| {
                let mut below_root = self.lineage(key).take_while(|&node| node != root);
                below_root.find_map(|node| self[node].next)
            })
        })
    }

    /// Frees each detached tree that has no pinned node, as a browser's collector would.
    pub fn free_unreachable(&mut self) {
        let mut loose = std::mem::take(&mut self.loose);
        loose.retain(|&key| {
            let node = &mut self[key];
            node.is_in_loose = node.parent.is_none() && node.pins == 0;
            node.is_in_loose
        });
        let mut doomed = Vec::new();
        loose.retain(|&root| {
            let is_pinned = self.walk(root, |_| true).any(|key| self[key].pins > 0);
            if !is_pinned {
                doomed.extend(self.walk(root, |_| true));
            }
            is_pinned
        });
        for key in doomed {
            self.nodes.remove(key.0 as usize);
        }
        self.loose = loose;
    }
}

impl Index<Key> for Tree {
    type Output = Node;

    fn index(&self, key: Key) -> &Node {
        &self.nodes[key.0 as usize]
    }
}

impl IndexMut<Key> for Tree {
    fn index_mut(&mut self, key: Key) -> &mut Node {
        &mut self.nodes[key.0 as usize]
    }
}
