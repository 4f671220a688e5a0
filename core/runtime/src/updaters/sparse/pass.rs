//! Waking slots and running them.
//!
//! Waking a slot sets its bit in its instance, and that instance's bit in its parent, up to the root.
//! A pass follows the bits from the root in slot order. So a child never runs on data that its
//! `{{#if}}` has just excluded, and modifiers are queued in the order that a full walk meets them.

use super::subscriptions::{EdgeId, Subscriptions};
use super::{Instance, InstanceId, Position, Record, SlotAddress, Sparse};
use crate::arena::{Arena, Id};
use crate::counts::Meter;
use crate::render::{AnyLeaf, Environment, Outcome};
use crate::sort::sort;
use crate::vm::Machine;
use crate::{Tracker, stack};

/// Stops at the first instance that is awake already, whose ancestors are awake too.
#[inline(always)]
fn wake(instances: &mut Arena<Instance>, (mut id, mut slot): SlotAddress) {
    loop {
        let instance = &mut instances[id];
        let was_asleep = instance.woken == 0;
        instance.woken |= slot.bit();
        let (Some(parent), true) = (instance.parent, was_asleep) else {
            return;
        };
        (id, slot) = match instance.slot {
            Position::ITEM => chain_item(instances, parent, id),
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

fn item_of(entry: u64) -> InstanceId {
    Id::from_index(entry as u32 as usize)
}

/// Whether the leaf is sure to read what it read before, and so needs no tracking frame.
#[inline(always)]
fn keeps_inputs<M: Meter>(
    leaf: &AnyLeaf,
    inputs: Option<EdgeId>,
    subscriptions: &Subscriptions,
    tracker: &Tracker,
) -> bool {
    match leaf.source() {
        Some(source) => source
            .subscription_if_primitive::<M>(tracker)
            .is_some_and(|subscription| subscriptions.is_only_input(inputs, subscription)),
        None => matches!(leaf, AnyLeaf::Modifier(_)),
    }
}

impl<M: Meter> Sparse<M> {
    pub(super) fn wake_readers(&mut self, tracker: &Tracker) {
        self.subscriptions
            .route_writes(tracker, |address| wake(&mut self.instances, address));
    }

    /// Runs the root or an item. It needs no stack, since an instance knows its slot in its parent.
    ///
    /// A slot stays awake while anything below it runs, so that a wake from there stops at it.
    /// One that is woken after its turn stays awake for the next pass.
    pub(super) fn run(vm: &mut Machine<Self>, top: InstanceId) {
        let (mut id, mut to_come) = (top, u32::MAX);
        loop {
            let Self {
                instances,
                subscriptions,
                ..
            } = &mut vm.updater;
            let instance = &mut instances[id];
            if instance.woken & to_come == 0 {
                let Some(parent) = instance.parent.filter(|_| id != top) else {
                    return;
                };
                let (slot, is_asleep) = (instance.slot, instance.woken == 0);
                instances[parent].woken ^= u32::from(is_asleep) << slot.0;
                (id, to_come) = (parent, slot.later_bits());
                continue;
            }
            M::count(&vm.env.tracker.counters.visited);
            let position = Position((instance.woken & to_come).trailing_zeros());
            to_come = position.later_bits();
            let (address, slot) = ((id, position), &mut instance.slots[position.index()]);
            let leaf = match slot.record {
                Record::Leaf(ref mut leaf) => leaf,
                Record::Nested(child) | Record::Block(child) => {
                    (id, to_come) = (child, u32::MAX);
                    continue;
                }
                Record::List(list) => {
                    stack::descend(|| Self::update_list(vm, list, address));
                    continue;
                }
                Record::Empty => unreachable!("an empty slot reads nothing"),
            };
            instance.woken ^= position.bit();
            let tracker = &vm.env.tracker;
            let frame = (!keeps_inputs::<M>(leaf, slot.inputs, subscriptions, tracker))
                .then(|| tracker.open());
            let outcome = leaf.evaluate_dirty::<M>(&mut vm.env);
            if let Some(frame) = frame {
                slot.inputs = vm.env.tracker.close_with(frame, |consumed| {
                    let tags = consumed.iter().map(|entry| &entry.tag);
                    subscriptions.follow(slot.inputs, tags, address)
                });
            }
            match (outcome, leaf) {
                (Outcome::Current, _) => {}
                (Outcome::Stale, AnyLeaf::TextHole(_)) => Self::turn_into_block(vm, address),
                (Outcome::Stale, _) => {
                    let block = instance.block;
                    vm.rebuild(block);
                    id = vm.updater.instance_of(block);
                }
            }
        }
    }

    #[inline(never)]
    fn update_list(
        vm: &mut Machine<Self>,
        id: InstanceId,
        address @ (parent, position): SlotAddress,
    ) {
        let list = &mut vm.updater.instances[id];
        let (block, is_woken) = (list.block, core::mem::take(&mut list.woken) != 0);
        if is_woken && vm.list_has_changed(block) {
            Self::sync(vm, id, address);
        }
        let base = vm.updater.order.len();
        vm.updater.take_woken_items(id, &vm.env);
        let end = vm.updater.order.len();
        if end > base + 1 {
            sort(&mut vm.updater.order[base..]);
        }
        for at in base..end {
            M::count(&vm.env.tracker.counters.visited);
            let item = item_of(vm.updater.order[at]);
            Self::run(vm, item);
            if vm.updater.instances[item].woken != 0 {
                chain_item(&mut vm.updater.instances, id, item);
            }
        }
        vm.updater.order.truncate(base);
        let list = &vm.updater.instances[id];
        if list.woken == 0 && list.next_woken.is_none() {
            vm.updater.instances[parent].woken ^= position.bit();
        }
    }

    fn sync(vm: &mut Machine<Self>, id: InstanceId, (parent, position): SlotAddress) {
        let (list, this) = (vm.updater.instances[id].block, &mut vm.updater);
        let inputs = &mut this.instances[parent].slots[position.index()].inputs;
        let iterator = vm.env.tree.list(list).iterator.tag();
        *inputs = this
            .subscriptions
            .follow(*inputs, iterator.iter(), (id, Position::ITERATOR));

        // The sync may destroy links of the chain. It destroys last, so it reuses none of their ids.
        let base = this.order.len();
        this.take_woken_items(id, &vm.env);
        vm.sync_list(list);
        let Self {
            instances, order, ..
        } = &mut vm.updater;
        for item in order[base..].iter().map(|&entry| item_of(entry)) {
            if instances.get(item).is_some() {
                chain_item(instances, id, item);
            }
        }
        order.truncate(base);
        vm.updater.wake_readers(&vm.env.tracker);
    }

    /// Pushes each on `order`, with its position in the high half.
    fn take_woken_items(&mut self, list: InstanceId, env: &Environment) {
        let mut link = self.instances[list].next_woken.take();
        while let Some(id) = link {
            let item = &self.instances[id];
            self.order
                .push(u64::from(env.tree.positions[item.block]) << 32 | id.index() as u64);
            link = item.next_woken;
        }
    }

    #[cold]
    #[inline(never)]
    fn turn_into_block(vm: &mut Machine<Self>, (id, position): SlotAddress) {
        let instance = &mut vm.updater.instances[id];
        let (owner, slot) = (
            instance.block,
            core::mem::take(&mut instance.slots[position.index()]),
        );
        vm.updater.subscriptions.unlink(slot.inputs);
        if let Record::Leaf(AnyLeaf::TextHole(hole)) = slot.record {
            let plan = vm.env.program.plan_of_append_block(hole.routine as u32);
            let block = vm.block_for_text_hole(hole, owner);
            let child = vm.updater.create_for_block(plan, block, Some(id), position);
            vm.updater.instances[id].slots[position.index()].record = Record::Block(child);
            vm.rebuild(block);
        }
    }
}
