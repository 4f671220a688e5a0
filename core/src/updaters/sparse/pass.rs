//! Waking slots and running them.
//!
//! Waking a slot sets its bit in its instance, and that instance's bit in its parent, up to the root.
//! A pass follows the bits from the root in slot order. So a child never runs on data that its
//! `{{#if}}` has just excluded, and modifiers are queued in the order that a full walk meets them.

use super::{ITEM, ITERATOR, Instance, InstanceId, Record, SlotAddress, Sparse};
use crate::Tracker;
use crate::arena::Arena;
use crate::counts::Meter;
use crate::render::{AnyLeaf, BlockId, Outcome};
use crate::sort::sort;
use crate::vm::Machine;

/// Stops at the first instance that is awake already, whose ancestors are awake too.
#[inline(always)]
fn wake(instances: &mut Arena<Instance>, (mut id, mut slot): SlotAddress) {
    loop {
        let instance = &mut instances[id];
        let was_asleep = instance.woken == 0;
        instance.woken |= 1 << slot;
        let (Some(parent), true) = (instance.parent, was_asleep) else {
            return;
        };
        (id, slot) = match instance.slot {
            ITEM => chain_item(instances, parent, id),
            slot => (parent, slot),
        };
    }
}

/// Adds the item to its list's woken ones, and gives the list's own slot.
#[inline]
fn chain_item(instances: &mut Arena<Instance>, list: InstanceId, item: InstanceId) -> SlotAddress {
    let head = &mut instances[list];
    let (address, next) = (
        (head.parent.unwrap_or(list), head.slot),
        head.next_woken.replace(item),
    );
    instances[item].next_woken = next;
    address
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

    /// A slot that is woken after its turn stays awake for the next pass.
    fn run(vm: &mut Machine<Self>, id: InstanceId) -> Outcome {
        let mut to_come = u32::MAX;
        loop {
            let Self {
                instances,
                subscriptions,
                ..
            } = &mut vm.updater;
            let instance = &mut instances[id];
            if instance.woken & to_come == 0 {
                return Outcome::Current;
            }
            M::count(&vm.env.tracker.counters.visited);
            let index = (instance.woken & to_come).trailing_zeros();
            to_come = !1 << index;
            let (address, slot) = ((id, index), &mut instance.slots[index as usize]);
            let Record::Leaf(leaf) = &mut slot.record else {
                if Self::run_nested(vm, address) == Outcome::Stale {
                    return Outcome::Stale;
                }
                continue;
            };
            instance.woken ^= 1 << index;
            let outcome = match leaf.evaluate_if_inputs_are_fixed::<M>(&mut vm.env) {
                Some(outcome) => outcome,
                None => {
                    let frame = vm.env.tracker.open();
                    let outcome = leaf.evaluate::<M>(&mut vm.env);
                    slot.inputs = vm.env.tracker.close_with(frame, |consumed| {
                        let tags = consumed.iter().map(|entry| &entry.tag);
                        subscriptions.follow(slot.inputs, tags, address)
                    });
                    outcome
                }
            };
            match (outcome, leaf) {
                (Outcome::Current, _) => {}
                (Outcome::Stale, AnyLeaf::TextHole(_)) => Self::turn_into_block(vm, address),
                (Outcome::Stale, _) => return Outcome::Stale,
            }
        }
    }

    /// The slot stays awake while it runs, so that a wake from below stops there.
    #[inline(never)]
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
                if Self::update_list(vm, child, address) {
                    return Outcome::Current;
                }
                child
            }
            Record::Empty | Record::Leaf(_) => {
                unreachable!("`run` runs leaves, and an empty slot reads nothing")
            }
        };
        let instances = &mut vm.updater.instances;
        if instances[child].woken == 0 {
            instances[id].woken ^= 1 << index;
        }
        Outcome::Current
    }

    /// Gives whether something has woken an item after its turn.
    fn update_list(vm: &mut Machine<Self>, id: InstanceId, (parent, index): SlotAddress) -> bool {
        let Instance { block, woken, .. } = &mut vm.updater.instances[id];
        let list = *block;
        let has_changed = core::mem::take(woken) != 0 && vm.list_has_changed(list);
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
                (id, ITERATOR),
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
                Self::update_block(vm, item);
                if vm.updater.instances[item].woken != 0 {
                    chain_item(&mut vm.updater.instances, id, item);
                }
            }
        }
        vm.updater.order.truncate(base);
        vm.updater.instances[id].next_woken.is_some()
    }

    fn take_woken_items(&mut self, list: InstanceId) {
        let mut link = self.instances[list].next_woken.take();
        while let Some(item) = link {
            let item = &self.instances[item];
            self.order.push(item.block.index() as u64);
            link = item.next_woken;
        }
    }

    #[cold]
    #[inline(never)]
    fn turn_into_block(vm: &mut Machine<Self>, (id, index): SlotAddress) {
        let instance = &mut vm.updater.instances[id];
        let (owner, slot) = (
            instance.block,
            core::mem::take(&mut instance.slots[index as usize]),
        );
        vm.updater.subscriptions.unlink(slot.inputs);
        if let Record::Leaf(AnyLeaf::TextHole(hole)) = slot.record {
            let plan = vm.env.program.plan_of_append_block(hole.routine as u32);
            let block = vm.block_for_text_hole(hole, owner);
            let child = vm.updater.create_for_block(plan, block, Some(id), index);
            vm.updater.instances[id].slots[index as usize].record = Record::Block(child);
            vm.rebuild(block);
        }
    }
}
