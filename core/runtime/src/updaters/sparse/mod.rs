//! A static address for every slot lets a write go straight to the slots that read it, so a pass
//! costs what changed. Each clause has its own sub-plan, and leaves lie inline in their slots.
//!
//! This file records. `pass` wakes and runs. `fused` is this updater on a second lowering.

mod groups;
mod pass;
mod position;
mod subscriptions;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::marker::PhantomData;

use groups::WIDTH;
use position::Position;
use subscriptions::{EdgeId, Subscriptions};

use super::Updater;
use crate::arena::{Arena, Id, SideTable};
use crate::counts::Meter;
use crate::dump::{Describe, Dump, Nested};
use crate::program::{Address, Lowering, NONE, PlanId};
use crate::reactive::{Frame, Reference, Tag};
use crate::render::{AnyLeaf, Block, BlockId, Environment, Leaf};
use crate::vm::{Machine, pop, top};
use crate::{Program, stack};

type InstanceId = Id<Instance>;
type SlotAddress = (InstanceId, Position);

#[derive(Default)]
pub(crate) struct Sparse<M: Meter> {
    instances: Arena<Instance>,
    of_block: SideTable<Block, Option<InstanceId>>,
    subscriptions: Subscriptions,
    open: Vec<OpenInstance>,
    /// The slots of the open instances, whose sizes are settled only once a clause is chosen.
    open_slots: Vec<Slot>,
    /// A stack of the woken items of each list that is running, and a work list.
    order: Vec<u64>,
    meter: PhantomData<M>,
}

struct Instance {
    /// `NONE` for an array slot's leaves, `GROUP` for a group, and for a list the plan of its items.
    plan: PlanId,
    /// `WIDTH` at most.
    slots: Box<[Slot]>,
    /// The block that it renders into.
    block: BlockId,
    parent: Option<InstanceId>,
    /// Its slot in the parent, or `ITEM`.
    slot: Position,
    /// A bit for each slot.
    woken: u32,
    /// A list's first woken item, or the one after an item.
    next_woken: Option<InstanceId>,
}

#[derive(Default)]
struct Slot {
    record: Record,
    inputs: Option<EdgeId>,
}

#[derive(Default)]
enum Record {
    #[default]
    Empty,
    Leaf(AnyLeaf),
    /// A call, a group, or an array slot's leaves.
    Nested(InstanceId),
    Block(InstanceId),
    List(InstanceId),
}

struct OpenInstance {
    id: InstanceId,
    plan: PlanId,
    first_slot: usize,
}

impl<M: Meter> Sparse<M> {
    #[inline]
    fn create(
        &mut self,
        plan: PlanId,
        block: BlockId,
        parent: Option<InstanceId>,
        slot: Position,
    ) -> InstanceId {
        let slots = Box::default();
        self.instances.insert(Instance {
            plan,
            slots,
            block,
            parent,
            slot,
            woken: 0,
            next_woken: None,
        })
    }

    #[inline]
    fn create_for_block(
        &mut self,
        plan: PlanId,
        block: BlockId,
        parent: Option<InstanceId>,
        slot: Position,
    ) -> InstanceId {
        let id = self.create(plan, block, parent, slot);
        self.of_block.set(block, Some(id));
        id
    }

    /// An instance for the block or list that this instruction opens, and its place in `open_slots`.
    #[inline]
    fn create_child(
        &mut self,
        at: Address,
        block: BlockId,
        program: &Program,
    ) -> (InstanceId, usize) {
        let (parent, slot) = (top(&self.open), program.slot(at));
        let (plan, index) = (
            program.plan(parent.plan).children[slot.index()],
            parent.first_slot + slot.index(),
        );
        let id = self.create_for_block(plan, block, Some(parent.id), slot.into());
        (id, index)
    }

    #[inline]
    fn open(&mut self, id: InstanceId, program: &Program) {
        let (plan, first_slot) = (self.instances[id].plan, self.open_slots.len());
        self.open.push(OpenInstance {
            id,
            plan,
            first_slot,
        });
        if plan != NONE {
            self.open_slots
                .resize_with(first_slot + program.plan(plan).size(), Slot::default);
        }
    }

    /// An instance that has recorded nothing keeps no slots.
    #[inline]
    fn close(&mut self) -> InstanceId {
        let OpenInstance {
            id,
            plan,
            first_slot,
        } = pop(&mut self.open);
        while self.open_slots.len() - first_slot > WIDTH {
            self.gather_into_groups(id, first_slot);
        }
        let instance = &mut self.instances[id];
        instance.plan = plan;
        if self.open_slots[first_slot..]
            .iter()
            .any(|slot| !matches!(slot.record, Record::Empty))
        {
            instance.slots = self.open_slots.split_off(first_slot).into();
        }
        self.open_slots.truncate(first_slot);
        id
    }

    /// Closes the frame of a leaf's first run, and puts the leaf in its slot.
    // The page keeps one copy, for its size.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn keep(&mut self, at: Address, leaf: Option<AnyLeaf>, frame: Frame, env: &Environment) {
        env.tracker.close_with(frame, |consumed| {
            // A leaf that read no tag would never be woken.
            let Some(leaf) = leaf.filter(|_| !consumed.is_empty()) else {
                return;
            };
            let open = top(&self.open);
            let slot = if open.plan == NONE {
                self.open_slots.push(Slot::default());
                Position((self.open_slots.len() - 1 - open.first_slot) as u32)
            } else {
                env.program.slot(at).into()
            };
            let inputs = self.subscriptions.follow(
                None,
                consumed.iter().map(|entry| &entry.tag),
                (open.id, slot),
            );
            self.open_slots[open.first_slot + slot.index()] = Slot {
                record: Record::Leaf(leaf),
                inputs,
            };
        });
    }

    fn instance_of(&self, block: BlockId) -> InstanceId {
        self.of_block[block].expect("a block keeps its instance until it is released")
    }

    /// Drops the instance's slots, and the calls nested in them.
    fn empty(&mut self, id: InstanceId) {
        let base = self.order.len();
        let mut slots = core::mem::take(&mut self.instances[id].slots);
        loop {
            for slot in &slots {
                self.subscriptions.unlink(slot.inputs);
                if let Record::Nested(nested) = slot.record {
                    self.order.push(nested.index() as u64);
                }
            }
            if self.order.len() == base {
                return;
            }
            slots = self
                .instances
                .remove(Id::from_index(pop(&mut self.order) as usize))
                .slots;
        }
    }

    fn dump_instance(&self, kind: Nested, id: InstanceId, env: &Environment) -> Dump {
        let slots = self
            .ungrouped(id)
            .into_iter()
            .map(|slot| match &slot.record {
                Record::Empty => Dump::Hole,
                Record::Leaf(leaf) => leaf.describe(env),
                Record::Nested(callee) => self.dump_instance(Nested::Call, *callee, env),
                Record::Block(block) => self.dump_instance(Nested::Block, *block, env),
                Record::List(list) => Dump::list(self.instances[*list].block, env, |item| {
                    self.dump_instance(Nested::Item, self.instance_of(item), env)
                }),
            });
        let slots = stack::descend(|| slots.collect());
        match self.instances[id].plan {
            NONE => Dump::Multi(slots),
            plan => Dump::Nested(kind, Some(plan), slots),
        }
    }
}

impl<M: Meter> Updater for Sparse<M> {
    type Meter = M;

    const ROUTES_WRITES: bool = true;

    fn can_run(lowering: Lowering) -> bool {
        lowering >= Lowering::Routed
    }

    #[inline]
    fn record<L: Leaf>(
        &mut self,
        at: Address,
        env: &mut Environment,
        first_run: impl FnOnce(&mut Environment) -> Option<L>,
    ) {
        let frame = env.tracker.open();
        let leaf = first_run(env);
        self.keep(at, leaf.map(L::into), frame, env);
    }

    fn open_root(&mut self, root: BlockId, plan: PlanId, env: &Environment) {
        let id = self.create_for_block(plan, root, None, Position(0));
        self.open(id, &env.program);
    }

    fn open_block(&mut self, at: Address, block: BlockId, env: &Environment) {
        let (id, index) = self.create_child(at, block, &env.program);
        self.open_slots[index].record = Record::Block(id);
        self.open(id, &env.program);
    }

    fn reopen_block(&mut self, block: BlockId, env: &Environment) {
        let id = self.instance_of(block);
        self.empty(id);
        self.instances[id].woken = 0;
        self.open(id, &env.program);
    }

    fn open_list(&mut self, at: Address, list: BlockId, iterator: &Reference, env: &Environment) {
        let (id, index) = self.create_child(at, list, &env.program);
        self.open_slots[index] = Slot {
            record: Record::List(id),
            inputs: self.subscriptions.follow(
                None,
                iterator.tag().iter(),
                (id, Position::ITERATOR),
            ),
        };
    }

    fn open_item(&mut self, list: BlockId, item: BlockId, env: &Environment) {
        let list = self.instance_of(list);
        let id = self.create_for_block(self.instances[list].plan, item, Some(list), Position::ITEM);
        self.open(id, &env.program);
    }

    fn close_block(&mut self, _: BlockId) {
        self.close();
    }

    fn select_clause(&mut self, plan: PlanId, program: &Program) {
        let open = crate::vm::top_mut(&mut self.open);
        open.plan = plan;
        self.open_slots
            .resize_with(open.first_slot + program.plan(plan).size(), Slot::default);
    }

    fn open_call(&mut self, at: Address, plan: PlanId, owner: BlockId, env: &Environment) {
        let id = self.create(
            plan,
            owner,
            Some(top(&self.open).id),
            env.program.slot(at).into(),
        );
        self.open(id, &env.program);
    }

    fn close_call(&mut self) {
        let id = self.close();
        let callee = &self.instances[id];
        if callee.slots.is_empty() {
            self.instances.remove(id);
        } else {
            self.open_slots[top(&self.open).first_slot + callee.slot.index()].record =
                Record::Nested(id);
        }
    }

    fn open_multi(&mut self, at: Address, owner: BlockId, env: &Environment) {
        self.open_call(at, NONE, owner, env);
    }

    fn close_multi(&mut self) {
        self.close_call();
    }

    fn end_guard(&mut self, _: Address, _: Frame, _: &Environment) {
        unreachable!("a routed program has no guards")
    }

    fn release(&mut self, block: BlockId) {
        // A remote block has no instance.
        if let Some(id) = self.of_block.take(block) {
            self.empty(id);
            self.instances.remove(id);
        }
    }

    fn did_adopt(&mut self, tag: &Tag) {
        self.subscriptions.did_adopt(tag);
    }

    fn update(vm: &mut Machine<Self>, root: BlockId) {
        vm.updater.wake_readers(&vm.env.tracker);
        Self::run(vm, vm.updater.instance_of(root));
    }

    fn live_records(&self) -> usize {
        self.instances.len() + self.subscriptions.len()
    }

    fn dump(&self, root: BlockId, env: &Environment) -> Dump {
        self.dump_instance(Nested::Root, self.instance_of(root), env)
    }
}

#[cfg(all(test, target_pointer_width = "64"))]
#[test]
fn a_slot_with_its_leaf_inline_and_an_instance_keep_their_sizes() {
    assert_eq!(size_of::<Slot>(), 64);
    assert_eq!(size_of::<Instance>(), 40);
}
