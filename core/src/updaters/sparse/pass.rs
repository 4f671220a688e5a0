//! Waking slots and running them.
//!
//! A woken slot is chained to its instance, and that instance's slot to its parent, up to the root.
//! A pass follows the chains from the root in slot order. So a child never runs on data that its
//! `{{#if}}` has just excluded, and modifiers are queued in the order that a full walk meets them.

use alloc::vec::Vec;

use super::{ASLEEP, END, ITEM, Instance, InstanceId, Record, Slot, SlotAddress, Sparse};
use crate::Tracker;
use crate::arena::{Arena, Id};
use crate::counts::Meter;
use crate::render::{AnyLeaf, BlockId, Outcome};
use crate::sort::sort;
use crate::vm::Machine;

/// Chains the slot, and its ancestors up to the first that is awake already.
#[inline]
fn wake(instances: &mut Arena<Instance>, (mut id, mut slot): SlotAddress) {
    loop {
        let instance = &mut instances[id];
        let link = &mut instance.slots[slot as usize].next_woken;
        if *link != ASLEEP {
            return;
        }
        *link = instance.first_woken;
        match instance.slots.get_mut(instance.first_woken as usize) {
            // Second place keeps a short chain in order, so that it needs no sorting.
            Some(first) if instance.first_woken < slot => {
                let rest = core::mem::replace(&mut first.next_woken, slot);
                instance.slots[slot as usize].next_woken = rest;
            }
            _ => instance.first_woken = slot,
        }
        let Some(mut parent) = instance.parent else {
            return;
        };
        slot = instance.slot;
        if slot == ITEM {
            if instance.next_woken != ASLEEP {
                return;
            }
            let list = &mut instances[parent];
            let next = core::mem::replace(&mut list.first_woken, id.index() as u32);
            (parent, slot) = (list.parent.unwrap_or(parent), list.slot);
            instances[id].next_woken = next;
        }
        id = parent;
    }
}

#[inline]
fn is_in_order(slots: &[Slot], mut at: u32) -> bool {
    while let Some(slot) = slots.get(at as usize) {
        if slot.next_woken < core::mem::replace(&mut at, slot.next_woken) {
            return false;
        }
    }
    true
}

/// Relinks a chain of woken slots in slot order, and gives its start.
#[inline(never)]
fn sort_chain(slots: &mut [Slot], mut at: u32, scratch: &mut Vec<u64>) -> u32 {
    let base = scratch.len();
    while let Some(slot) = slots.get(at as usize) {
        scratch.push(at.into());
        at = slot.next_woken;
    }
    sort(&mut scratch[base..]);
    let start = scratch[base..].iter().rfold(END, |next, &slot| {
        slots[slot as usize].next_woken = next;
        slot as u32
    });
    scratch.truncate(base);
    start
}

impl<M: Meter> Sparse<M> {
    pub(super) fn wake_readers(&mut self, tracker: &Tracker) {
        self.subscriptions
            .route_writes(tracker, |address| wake(&mut self.instances, address));
    }

    #[inline]
    pub(super) fn update_block(vm: &mut Machine<Self>, id: InstanceId) {
        if Self::run(vm, id) == Outcome::Stale {
            vm.rebuild(vm.updater.instances[id].block);
        }
    }

    fn run(vm: &mut Machine<Self>, id: InstanceId) -> Outcome {
        let Instance {
            slots, first_woken, ..
        } = &mut vm.updater.instances[id];
        let mut next = core::mem::replace(first_woken, END);
        if !is_in_order(slots, next) {
            next = sort_chain(slots, next, &mut vm.updater.order);
        }
        while next != END {
            M::count(&vm.env.tracker.counters.visited);
            let address = (id, next);
            let Self {
                instances,
                subscriptions,
                ..
            } = &mut vm.updater;
            let slot = &mut instances[id].slots[next as usize];
            next = slot.next_woken;
            let Record::Leaf(leaf) = &mut slot.record else {
                if Self::run_nested(vm, address) == Outcome::Stale {
                    return Outcome::Stale;
                }
                continue;
            };
            let outcome = leaf
                .evaluate_if_inputs_are_fixed::<M>(&mut vm.env)
                .unwrap_or_else(|| {
                    let frame = vm.env.tracker.open();
                    let outcome = leaf.evaluate::<M>(&mut vm.env);
                    slot.inputs = vm.env.tracker.close_with(frame, |consumed| {
                        subscriptions.follow(
                            slot.inputs,
                            consumed.iter().map(|entry| &entry.tag),
                            address,
                        )
                    });
                    outcome
                });
            slot.next_woken = ASLEEP;
            match (outcome, leaf) {
                (Outcome::Current, _) => {}
                (Outcome::Stale, AnyLeaf::TextHole(_)) => Self::turn_into_block(vm, address),
                (Outcome::Stale, _) => return Outcome::Stale,
            }
        }
        Outcome::Current
    }

    /// The slot stays awake while it runs, so that a wake from below stops there.
    fn run_nested(vm: &mut Machine<Self>, address @ (id, index): SlotAddress) -> Outcome {
        let child = match vm.updater.instances[id].slots[index as usize].record {
            Record::Nested(child) => {
                if Self::run(vm, child) == Outcome::Stale {
                    return Outcome::Stale;
                }
                child
            }
            Record::Block(child) => {
                Self::update_block(vm, child);
                child
            }
            Record::List(child) => {
                Self::update_list(vm, child, address);
                child
            }
            Record::Empty | Record::Leaf(_) => {
                unreachable!("`run` runs leaves, and an empty slot reads nothing")
            }
        };
        let instances = &mut vm.updater.instances;
        instances[id].slots[index as usize].next_woken = ASLEEP;
        if instances[child].first_woken != END {
            // Something wrote during the pass, to a slot that had already run.
            wake(instances, address);
        }
        Outcome::Current
    }

    #[inline(never)]
    fn update_list(vm: &mut Machine<Self>, id: InstanceId, address @ (parent, index): SlotAddress) {
        let list = vm.updater.instances[id].block;
        let has_changed = vm.list_has_changed(list);
        let base = vm.updater.order.len();
        // Taken before the sync, which may destroy links of the chain.
        vm.updater.take_woken_items(id);
        if has_changed {
            let Self {
                instances,
                subscriptions,
                ..
            } = &mut vm.updater;
            let inputs = &mut instances[parent].slots[index as usize].inputs;
            *inputs = subscriptions.follow(
                *inputs,
                vm.env.tree.list(list).iterator.tag().iter(),
                address,
            );
            vm.sync_list(list);
            vm.updater.wake_readers(&vm.env.tracker);
            vm.updater.take_woken_items(id);
        }

        let order = &mut vm.updater.order;
        let block_of = |entry: u64| BlockId::from_index(entry as u32 as usize);
        if order.len() > base + 1 {
            for entry in &mut order[base..] {
                *entry |= u64::from(vm.env.tree.positions[block_of(*entry)]) << 32;
            }
            sort(&mut order[base..]);
        }
        for at in base..order.len() {
            // A sync destroys last, so no other block has taken a destroyed item's id by now,
            // unless an earlier item has just rebuilt something.
            let item = vm.updater.of_block[block_of(vm.updater.order[at])];
            if let Some(item) = item.filter(|&item| vm.updater.instances[item].parent == Some(id)) {
                M::count(&vm.env.tracker.counters.visited);
                vm.updater.instances[item].next_woken = ASLEEP;
                Self::update_block(vm, item);
            }
        }
        vm.updater.order.truncate(base);
    }

    fn take_woken_items(&mut self, list: InstanceId) {
        let mut link = core::mem::replace(&mut self.instances[list].first_woken, END);
        while link != END {
            let item = &self.instances[Id::from_index(link as usize)];
            self.order.push(item.block.index() as u64);
            link = item.next_woken;
        }
    }

    #[cold]
    #[inline(never)]
    fn turn_into_block(vm: &mut Machine<Self>, (id, index): SlotAddress) {
        let instance = &mut vm.updater.instances[id];
        let (owner, plan) = (
            instance.block,
            vm.env.program.plan(instance.plan).children[index as usize],
        );
        let slot = core::mem::take(&mut instance.slots[index as usize]);
        vm.updater.subscriptions.unlink(slot.inputs);
        if let Record::Leaf(AnyLeaf::TextHole(hole)) = slot.record {
            let block = vm.block_for_text_hole(&hole, owner);
            let child = vm.updater.create_for_block(plan, block, Some(id), index);
            vm.updater.instances[id].slots[index as usize].record = Record::Block(child);
            vm.rebuild(block);
        }
    }
}
