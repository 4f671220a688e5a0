//! Who reads which tag, so that a write can be routed to the slots that it concerns.
//!
//! A derived tag is a node of the graph like any other, subscribed to its inputs for as long as
//! something is subscribed to it. Flattening it would cost its size again for every reader.

use alloc::vec::Vec;

use super::{InstanceId, SlotAddress};
use crate::Tracker;
use crate::arena::{Arena, Id};
use crate::reactive::Tag;

pub(super) type EdgeId = Id<Edge>;
type NodeId = Id<Node>;

#[derive(Default)]
pub(super) struct Subscriptions {
    nodes: Arena<Node>,
    edges: Arena<Edge>,
    /// Derived tags whose inputs wait to be linked, unlinked or walked.
    pending: Vec<NodeId>,
    /// Numbers each routing, so that it passes through a derived tag once.
    routing: u32,
}

struct Node {
    tag: Tag,
    first_reader: Option<EdgeId>,
    first_input: Option<EdgeId>,
    routed: u32,
}

pub(super) struct Edge {
    source: NodeId,
    reader: Reader,
    /// Among the readers of the source.
    previous: Option<EdgeId>,
    next: Option<EdgeId>,
    /// Among the inputs of the reader, in the order read.
    next_input: Option<EdgeId>,
}

#[derive(Clone, Copy)]
enum Reader {
    Slot(InstanceId, u32),
    Tag(NodeId),
}

impl Subscriptions {
    pub fn len(&self) -> usize {
        self.nodes.len() + self.edges.len()
    }

    /// Makes a slot's inputs these tags. A slot that read what it read before costs one comparison each.
    #[inline]
    pub fn follow<'a>(
        &mut self,
        inputs: Option<EdgeId>,
        tags: impl DoubleEndedIterator<Item = &'a Tag> + Clone,
        (instance, slot): SlotAddress,
    ) -> Option<EdgeId> {
        if self.are_linked(inputs, tags.clone()) {
            return inputs;
        }
        self.relink(inputs, tags, Reader::Slot(instance, slot))
    }

    /// A modifier's tag has a new child.
    pub fn did_adopt(&mut self, tag: &Tag) {
        let Some(node) = tag.subscription().map(Id::from_index) else {
            return;
        };
        tag.with_inputs(|child| {
            let inputs = self.nodes[node].first_input;
            self.nodes[node].first_input = self.relink(inputs, child.iter(), Reader::Tag(node));
        });
    }

    #[inline]
    fn are_linked<'a>(
        &self,
        mut inputs: Option<EdgeId>,
        tags: impl Iterator<Item = &'a Tag>,
    ) -> bool {
        for tag in tags {
            match inputs.map(|edge| &self.edges[edge]) {
                Some(edge) if tag.subscription() == Some(edge.source.index()) => {
                    inputs = edge.next_input
                }
                _ => return false,
            }
        }
        inputs.is_none()
    }

    /// Links before it unlinks, so that a derived tag in both sets keeps its own edges.
    fn relink<'a>(
        &mut self,
        old: Option<EdgeId>,
        tags: impl DoubleEndedIterator<Item = &'a Tag>,
        reader: Reader,
    ) -> Option<EdgeId> {
        let inputs = self.link_all(tags, reader);
        while let Some(node) = self.pending.pop() {
            let tag = self.nodes[node].tag.clone();
            self.nodes[node].first_input =
                tag.with_inputs(|inputs| self.link_all(inputs.iter(), Reader::Tag(node)));
        }
        self.unlink(old);
        inputs
    }

    #[inline]
    fn link_all<'a>(
        &mut self,
        tags: impl DoubleEndedIterator<Item = &'a Tag>,
        reader: Reader,
    ) -> Option<EdgeId> {
        tags.rev().fold(None, |next_input, tag| {
            Some(self.link(tag, reader, next_input))
        })
    }

    fn link(&mut self, tag: &Tag, reader: Reader, next_input: Option<EdgeId>) -> EdgeId {
        let source = tag.subscription().map(Id::from_index).unwrap_or_else(|| {
            let node = self.nodes.insert(Node {
                tag: tag.clone(),
                first_reader: None,
                first_input: None,
                routed: 0,
            });
            tag.set_subscription(Some(node.index()));
            if tag.is_derived() {
                self.pending.push(node);
            }
            node
        });
        let node = &mut self.nodes[source];
        let next = node.first_reader;
        let edge = self.edges.insert(Edge {
            source,
            reader,
            previous: None,
            next,
            next_input,
        });
        node.first_reader = Some(edge);
        if let Some(next) = next {
            self.edges[next].previous = Some(edge);
        }
        edge
    }

    pub fn unlink(&mut self, mut inputs: Option<EdgeId>) {
        loop {
            while let Some(edge) = inputs {
                let Edge {
                    source,
                    previous,
                    next,
                    next_input,
                    ..
                } = self.edges.remove(edge);
                inputs = next_input;
                if let Some(next) = next {
                    self.edges[next].previous = previous;
                }
                match previous {
                    Some(previous) => self.edges[previous].next = next,
                    None if next.is_some() => self.nodes[source].first_reader = next,
                    None => self.pending.push(source),
                }
            }
            let Some(unread) = self.pending.pop() else {
                return;
            };
            let node = self.nodes.remove(unread);
            node.tag.set_subscription(None);
            inputs = node.first_input;
        }
    }

    /// Tells `wake` of every slot that depends on a tag written since the last call.
    #[inline]
    pub fn route_writes(&mut self, tracker: &Tracker, mut wake: impl FnMut(SlotAddress)) {
        self.routing = self.routing.wrapping_add(1).max(1);
        while let Some(tag) = tracker.pop_written() {
            let mut source = tag.subscription().map(Id::from_index);
            // Setting it again asks to hear of the next write.
            tag.set_subscription(tag.subscription());
            let mut next_source = None;
            while let Some(node) = source {
                let mut readers = self.nodes[node].first_reader;
                while let Some(edge) = readers.map(|edge| &self.edges[edge]) {
                    readers = edge.next;
                    match edge.reader {
                        Reader::Slot(instance, slot) => wake((instance, slot)),
                        Reader::Tag(derived) => {
                            if core::mem::replace(&mut self.nodes[derived].routed, self.routing)
                                != self.routing
                            {
                                // Most tags have one derived reader at most, which then needs no work list.
                                if let Some(earlier) = next_source.replace(derived) {
                                    self.pending.push(earlier);
                                }
                            }
                        }
                    }
                }
                source = next_source.take().or_else(|| self.pending.pop());
            }
        }
    }
}
