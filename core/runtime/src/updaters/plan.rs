//! The spike. An instance is a plan and as many slots, each written by the instruction that owns it.
//! A pass is one loop over the plan's kinds, with no frame stack, goto, try or throw.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;

use super::Updater;
use super::guard::Guard;
use crate::arena::SideTable;
use crate::counts::Meter;
use crate::dump::{Describe, Dump, Nested};
use crate::program::{Address, Lowering, PlanId, SlotId, SlotKind};
use crate::reactive::{Frame, Reference};
use crate::render::{AnyLeaf, Block, BlockId, Environment, Leaf, Outcome};
use crate::vm::{Machine, pop, top_mut};
use crate::{Program, stack};

#[derive(Default)]
pub(crate) struct Plan<M: Meter> {
    /// A list has no slots, and its plan is its items'.
    instances: SideTable<Block, Instance>,
    open: Vec<Instance>,
    /// For each open call, its slot in the instance below.
    open_calls: Vec<SlotId>,
    meter: PhantomData<M>,
}

#[derive(Default)]
struct Instance {
    plan: PlanId,
    slots: Box<[Slot]>,
}

/// Everything is behind a pointer, as in the spike, so that a hole is small.
#[derive(Default)]
enum Slot {
    #[default]
    Empty,
    Leaf(Box<AnyLeaf>),
    #[expect(
        clippy::box_collection,
        reason = "a bare Vec would double the size of every slot"
    )]
    Multi(Box<Vec<AnyLeaf>>),
    Guard(Box<Guard>),
    GuardEnd,
    /// A block or a list.
    Block(BlockId),
    Call(Box<Callee>),
}

/// Calls are the only instances that hold each other, so only they can make a drop deep.
struct Callee(Instance);

impl Drop for Callee {
    #[inline]
    fn drop(&mut self) {
        if stack::is_low() {
            stack::drop_apart(core::mem::take(&mut self.0));
        }
    }
}

impl Instance {
    #[inline]
    fn new(plan: PlanId, program: &Program) -> Self {
        let slots = core::iter::repeat_with(Slot::default).take(program.plan(plan).size());
        Self {
            plan,
            slots: slots.collect(),
        }
    }
}

impl<M: Meter> Plan<M> {
    /// Puts a block or a list in the instruction's slot, and gives the nested plan.
    #[inline]
    fn nest(&mut self, at: Address, block: BlockId, program: &Program) -> PlanId {
        let (instance, slot) = (top_mut(&mut self.open), program.slot(at).index());
        instance.slots[slot] = Slot::Block(block);
        program.plan(instance.plan).children[slot]
    }

    #[inline]
    fn update_block(vm: &mut Machine<Self>, block: BlockId, level: u32, program: &Program) {
        let mut instance = core::mem::take(&mut vm.updater.instances[block]);
        let outcome = Self::run(vm, &mut instance, level + 1, program);
        vm.updater.instances[block] = instance;
        if outcome == Outcome::Stale {
            vm.rebuild(block);
        }
    }

    fn run(
        vm: &mut Machine<Self>,
        instance: &mut Instance,
        level: u32,
        program: &Program,
    ) -> Outcome {
        if stack::is_low_at(level) {
            return stack::grow(|| Self::run(vm, instance, level, program));
        }
        let plan = program.plan(instance.plan);
        // Guards never nest within one plan, since a layout is a call.
        let mut open_guard = None;
        let mut slots = instance.slots.iter_mut();
        while let Some(slot) = slots.next() {
            if matches!(slot, Slot::Empty) {
                M::count(&vm.env.tracker.counters.holes);
                continue;
            }
            M::count(&vm.env.tracker.counters.visited);
            let index = plan.size() - 1 - slots.len();
            match (plan.kinds[index], slot) {
                (SlotKind::Leaf, Slot::Leaf(leaf)) => {
                    if leaf.evaluate::<M>(&mut vm.env) == Outcome::Stale {
                        return Outcome::Stale;
                    }
                }
                (SlotKind::Multi, Slot::Multi(leaves)) => {
                    if leaves
                        .iter_mut()
                        .any(|leaf| leaf.evaluate::<M>(&mut vm.env) == Outcome::Stale)
                    {
                        return Outcome::Stale;
                    }
                }
                (SlotKind::Guard, Slot::Guard(guard)) => {
                    if guard.can_skip::<M>(&vm.env.tracker) {
                        slots.nth(plan.links[index].index() - index - 1);
                    } else {
                        open_guard = Some((guard, vm.env.tracker.open()));
                    }
                }
                (SlotKind::GuardEnd, _) => {
                    if let Some((guard, frame)) = open_guard.take() {
                        guard.did_run(frame, &vm.env.tracker);
                    }
                }
                (SlotKind::Block, Slot::Block(block)) => {
                    Self::update_block(vm, *block, level, program)
                }
                (SlotKind::List, Slot::Block(list)) => Self::update_list(vm, *list, level, program),
                // An assertion stands in its block's own plan, so a callee is never stale.
                (SlotKind::Call, Slot::Call(callee)) => {
                    _ = Self::run(vm, &mut callee.0, level + 1, program)
                }
                _ => unreachable!("an instruction records what its slot's kind says"),
            }
        }
        Outcome::Current
    }

    fn update_list(vm: &mut Machine<Self>, list: BlockId, level: u32, program: &Program) {
        if vm.list_has_changed(list) {
            vm.sync_list(list);
        }
        let mut position = 0;
        while let Some(&item) = vm.env.tree.list(list).items.get(position) {
            M::count(&vm.env.tracker.counters.visited);
            Self::update_block(vm, item, level, program);
            position += 1;
        }
    }

    fn dump_instance(&self, kind: Nested, instance: &Instance, env: &Environment) -> Dump {
        let plan = env.program.plan(instance.plan);
        let block = |kind, block| self.dump_instance(kind, &self.instances[block], env);
        let slots = instance.slots.iter().enumerate().map(|(index, slot)| {
            match (plan.kinds[index], slot) {
                (_, Slot::GuardEnd) => Dump::Guard("guard-end", "GuardEnd"),
                (_, Slot::Empty) => Dump::Hole,
                (_, Slot::Leaf(leaf)) => leaf.describe(env),
                (_, Slot::Multi(leaves)) => {
                    Dump::Multi(leaves.iter().map(|leaf| leaf.describe(env)).collect())
                }
                (_, Slot::Guard(_)) => Dump::Guard("guard", "Guard"),
                (SlotKind::List, Slot::Block(list)) => {
                    Dump::list(*list, env, |item| block(Nested::Item, item))
                }
                (_, Slot::Block(inner)) => block(Nested::Block, *inner),
                (_, Slot::Call(callee)) => self.dump_instance(Nested::Call, &callee.0, env),
            }
        });
        Dump::Nested(
            kind,
            Some(instance.plan),
            stack::descend(|| slots.collect()),
        )
    }
}

impl<M: Meter> Updater for Plan<M> {
    type Meter = M;

    fn can_run(lowering: Lowering) -> bool {
        matches!(lowering, Lowering::Plans | Lowering::ClausePlans)
    }

    #[inline]
    fn record<L: Leaf>(
        &mut self,
        at: Address,
        env: &mut Environment,
        first_run: impl FnOnce(&mut Environment) -> Option<L>,
    ) {
        let Some(leaf) = first_run(env) else { return };
        let (instance, index) = (top_mut(&mut self.open), env.program.slot(at).index());
        match (
            env.program.plan(instance.plan).kinds[index],
            &mut instance.slots[index],
        ) {
            (_, Slot::Multi(leaves)) => leaves.push(leaf.into()),
            (SlotKind::Multi, slot) => *slot = Slot::Multi(Box::new(vec![leaf.into()])),
            (_, slot) => *slot = Slot::Leaf(Box::new(leaf.into())),
        }
    }

    fn open_root(&mut self, _: BlockId, plan: PlanId, env: &Environment) {
        self.open.push(Instance::new(plan, &env.program));
    }

    fn open_block(&mut self, at: Address, block: BlockId, env: &Environment) {
        let plan = self.nest(at, block, &env.program);
        self.open.push(Instance::new(plan, &env.program));
    }

    fn reopen_block(&mut self, block: BlockId, env: &Environment) {
        let mut instance = self.instances.take(block);
        instance.slots.fill_with(Slot::default);
        debug_assert_eq!(instance.slots.len(), env.program.plan(instance.plan).size());
        self.open.push(instance);
    }

    fn open_list(&mut self, at: Address, list: BlockId, _: &Reference, env: &Environment) {
        let plan = self.nest(at, list, &env.program);
        self.instances.set(
            list,
            Instance {
                plan,
                slots: Box::default(),
            },
        );
    }

    fn open_item(&mut self, list: BlockId, _: BlockId, env: &Environment) {
        self.open
            .push(Instance::new(self.instances[list].plan, &env.program));
    }

    fn close_block(&mut self, block: BlockId) {
        self.instances.set(block, pop(&mut self.open));
    }

    fn select_clause(&mut self, plan: PlanId, program: &Program) {
        let (instance, mut clause) = (top_mut(&mut self.open), Instance::new(plan, program));
        clause.slots[0] = core::mem::take(&mut instance.slots[0]);
        *instance = clause;
    }

    fn open_call(&mut self, at: Address, plan: PlanId, _: BlockId, env: &Environment) {
        self.open_calls.push(env.program.slot(at));
        self.open.push(Instance::new(plan, &env.program));
    }

    fn close_call(&mut self) {
        let callee = Box::new(Callee(pop(&mut self.open)));
        top_mut(&mut self.open).slots[pop(&mut self.open_calls).index()] = Slot::Call(callee);
    }

    fn end_guard(&mut self, at: Address, frame: Frame, env: &Environment) {
        let mut guard = Box::<Guard>::default();
        guard.did_run(frame, &env.tracker);
        let (instance, end) = (top_mut(&mut self.open), env.program.slot(at).index());
        let start = env.program.plan(instance.plan).links[end].index();
        (instance.slots[start], instance.slots[end]) = (Slot::Guard(guard), Slot::GuardEnd);
    }

    fn release(&mut self, block: BlockId) {
        self.instances.take(block);
    }

    fn update(vm: &mut Machine<Self>, root: BlockId) {
        Self::update_block(vm, root, 0, &vm.env.program.clone());
    }

    fn live_records(&self) -> usize {
        self.instances
            .values()
            .iter()
            .filter(|instance| !instance.slots.is_empty())
            .count()
    }

    fn dump(&self, root: BlockId, env: &Environment) -> Dump {
        self.dump_instance(Nested::Root, &self.instances[root], env)
    }
}

#[cfg(all(test, target_pointer_width = "64"))]
#[test]
fn a_hole_is_two_words() {
    assert_eq!(size_of::<Slot>(), 16);
}
