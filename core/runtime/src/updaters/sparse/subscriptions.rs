//! Who reads which tag, so that a write can be routed to the slots that it concerns.
//!
//! A derived tag is a node of the graph like any other, subscribed to its inputs for as long as
//! something is subscribed to it. Flattening it would cost its size again for every reader.

use alloc::vec::Vec;

use super::{InstanceId, Position, SlotAddress};
use crate::Tracker;
use crate::arena::{Arena, Id};
use crate::reactive::{SubscriptionId, Tag};

pub(super) type EdgeId = Id<Edge>;

#[derive(Default)]
pub(super) struct Subscriptions {
    nodes: Arena<Node, Tag>,
    edges: Arena<Edge>,
    /// Derived tags whose inputs wait to be linked or unlinked.
    pending: Vec<SubscriptionId>,
    /// Where a routing goes on, once it has been through a derived tag.
    later: Vec<EdgeId>,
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
    source: SubscriptionId,
    reader: Reader,
    /// Among the readers of the source.
    previous: Option<EdgeId>,
    next: Option<EdgeId>,
    /// Among the inputs of the reader, in the order read.
    next_input: Option<EdgeId>,
}

#[derive(Clone, Copy)]
enum Reader {
    Slot(InstanceId, Position),
    Tag(SubscriptionId),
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

    /// Whether a slot's inputs are the tag with this subscription, and no other.
    #[inline]
    pub fn is_only_input(&self, inputs: Option<EdgeId>, subscription: SubscriptionId) -> bool {
        inputs.is_some_and(|edge| {
            let edge = &self.edges[edge];
            edge.source == subscription && edge.next_input.is_none()
        })
    }

    /// The slot with these inputs has moved.
    pub fn readdress(&mut self, mut inputs: Option<EdgeId>, (instance, slot): SlotAddress) {
        while let Some(edge) = inputs {
            let edge = &mut self.edges[edge];
            (edge.reader, inputs) = (Reader::Slot(instance, slot), edge.next_input);
        }
    }

    /// A modifier's tag has a new child.
    pub fn did_adopt(&mut self, tag: &Tag) {
        let Some(node) = tag.subscription() else {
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
                Some(edge) if tag.subscription() == Some(edge.source) => inputs = edge.next_input,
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
        let source = tag.subscription().unwrap_or_else(|| {
            let node = self.nodes.insert(Node {
                tag: tag.clone(),
                first_reader: None,
                first_input: None,
                routed: 0,
            });
            tag.set_subscription(Some(node));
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
        let Self {
            nodes,
            edges,
            later,
            routing,
            ..
        } = self;
        let mut written = tracker.take_written();
        while let Some(tag) = written {
            written = tag.leave_chain();
            let mut readers = tag.subscription().and_then(|node| nodes[node].first_reader);
            while let Some(edge) = readers.or_else(|| later.pop()) {
                let edge = &edges[edge];
                readers = edge.next;
                match edge.reader {
                    Reader::Slot(instance, slot) => wake((instance, slot)),
                    Reader::Tag(derived) => {
                        let derived = &mut nodes[derived];
                        if core::mem::replace(&mut derived.routed, *routing) == *routing {
                            continue;
                        }
                        if let Some(rest) = core::mem::replace(&mut readers, derived.first_reader) {
                            later.push(rest);
                        }
                    }
                }
            }
        }
    }
}

#[cfg(all(test, target_pointer_width = "64"))]
#[test]
fn an_edge_and_a_node_keep_their_sizes() {
    assert_eq!(size_of::<Edge>(), 24);
    assert_eq!(size_of::<Node>(), 24);
}
