//! The control: Glimmer's updater today. Each block has a list of boxed opcodes, built as it renders.
//! A pass keeps a stack of frames and makes one virtual call an opcode, with goto, try and throw.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::marker::PhantomData;

use super::Updater;
use super::guard::Guard;
use crate::arena::SideTable;
use crate::counts::Meter;
use crate::dump::{Dump, Nested};
use crate::program::{Address, Lowering, PlanId};
use crate::reactive::{Frame as TrackingFrame, Reference};
use crate::render::{Block, BlockId, Environment, Leaf, Outcome};
use crate::stack;
use crate::vm::{Machine, pop, top, top_mut};

type Opcodes<M> = Vec<Box<dyn UpdatingOpcode<M>>>;

#[derive(Default)]
pub(crate) struct Base<M: Meter> {
    /// A list is on loan while it is being written or walked.
    lists: SideTable<Block, Opcodes<M>>,
    open: Vec<Opcodes<M>>,
    open_guards: Vec<Rc<RefCell<CacheGroup>>>,
    /// These two are empty between passes, and kept for their capacity.
    frames: Vec<Frame<M>>,
    tracking: Vec<TrackingFrame>,
    meter: PhantomData<M>,
}

/// `block` is also the handler that a throw reaches.
struct Frame<M> {
    block: BlockId,
    opcodes: Opcodes<M>,
    /// It walks the list's items, each of which is a try.
    is_list: bool,
    position: u32,
}

impl<M: Meter> Frame<M> {
    #[inline(always)]
    fn evaluate_next(&mut self, vm: &mut Machine<Base<M>>) -> Option<Control> {
        let position = self.position as usize;
        self.position += 1;
        match self.opcodes.get_mut(position) {
            Some(opcode) => Some(opcode.evaluate(vm)),
            None if self.is_list => vm
                .env
                .tree
                .list(self.block)
                .items
                .get(position)
                .copied()
                .map(Control::Try),
            None => None,
        }
    }
}

trait UpdatingOpcode<M: Meter> {
    fn evaluate(&mut self, vm: &mut Machine<Base<M>>) -> Control;

    fn dump(&self, base: &Base<M>, env: &Environment) -> Option<Dump>;
}

/// The linker keeps every method of an opcode, so in a page `dump` must have nothing in it.
#[inline(always)]
fn if_counting<M: Meter>(dump: impl FnOnce() -> Dump) -> Option<Dump> {
    if M::ON { Some(dump()) } else { None }
}

#[derive(Clone, Copy)]
enum Control {
    Next,
    Goto(u32),
    Try(BlockId),
    TryItems(BlockId),
    Throw,
}

struct TryOpcode(BlockId);

struct ListBlockOpcode(BlockId);

#[derive(Default)]
struct CacheGroup {
    guard: Guard,
    /// Just past its `EndTrackFrame`.
    target: u32,
}

struct JumpIfNotModified(Rc<RefCell<CacheGroup>>);

struct BeginTrackFrame;

struct EndTrackFrame(Rc<RefCell<CacheGroup>>);

impl<M: Meter, L: Leaf> UpdatingOpcode<M> for L {
    fn evaluate(&mut self, vm: &mut Machine<Base<M>>) -> Control {
        match Leaf::evaluate::<M>(self, &mut vm.env) {
            Outcome::Current => Control::Next,
            Outcome::Stale => Control::Throw,
        }
    }

    fn dump(&self, _: &Base<M>, env: &Environment) -> Option<Dump> {
        if_counting::<M>(|| self.describe(env))
    }
}

impl<M: Meter> UpdatingOpcode<M> for TryOpcode {
    fn evaluate(&mut self, _: &mut Machine<Base<M>>) -> Control {
        Control::Try(self.0)
    }

    fn dump(&self, base: &Base<M>, env: &Environment) -> Option<Dump> {
        if_counting::<M>(|| base.dump_block(Nested::Block, self.0, env))
    }
}

impl<M: Meter> UpdatingOpcode<M> for ListBlockOpcode {
    fn evaluate(&mut self, vm: &mut Machine<Base<M>>) -> Control {
        if vm.list_has_changed(self.0) {
            vm.sync_list(self.0);
        }
        Control::TryItems(self.0)
    }

    fn dump(&self, base: &Base<M>, env: &Environment) -> Option<Dump> {
        if_counting::<M>(|| {
            Dump::list(self.0, env, |item| base.dump_block(Nested::Item, item, env))
        })
    }
}

impl<M: Meter> UpdatingOpcode<M> for JumpIfNotModified {
    fn evaluate(&mut self, vm: &mut Machine<Base<M>>) -> Control {
        let group = self.0.borrow();
        if group.guard.can_skip::<M>(&vm.env.tracker) {
            Control::Goto(group.target)
        } else {
            Control::Next
        }
    }

    fn dump(&self, _: &Base<M>, _: &Environment) -> Option<Dump> {
        if_counting::<M>(|| Dump::Guard("guard", "JumpIfNotModifiedOpcode"))
    }
}

impl<M: Meter> UpdatingOpcode<M> for BeginTrackFrame {
    fn evaluate(&mut self, vm: &mut Machine<Base<M>>) -> Control {
        vm.updater.tracking.push(vm.env.tracker.open());
        Control::Next
    }

    fn dump(&self, _: &Base<M>, _: &Environment) -> Option<Dump> {
        if_counting::<M>(|| Dump::Guard("track", "BeginTrackFrameOpcode"))
    }
}

impl<M: Meter> UpdatingOpcode<M> for EndTrackFrame {
    fn evaluate(&mut self, vm: &mut Machine<Base<M>>) -> Control {
        self.0
            .borrow_mut()
            .guard
            .did_run(pop(&mut vm.updater.tracking), &vm.env.tracker);
        Control::Next
    }

    fn dump(&self, _: &Base<M>, _: &Environment) -> Option<Dump> {
        if_counting::<M>(|| Dump::Guard("guard-end", "EndTrackFrameOpcode"))
    }
}

impl<M: Meter> Base<M> {
    #[inline]
    fn push(&mut self, opcode: impl UpdatingOpcode<M> + 'static) {
        top_mut(&mut self.open).push(Box::new(opcode));
    }

    #[inline]
    fn try_frame(&mut self, block: BlockId) -> Frame<M> {
        Frame {
            block,
            opcodes: core::mem::take(&mut self.lists[block]),
            is_list: false,
            position: 0,
        }
    }

    fn dump_block(&self, kind: Nested, block: BlockId, env: &Environment) -> Dump {
        let opcodes = self.lists[block].iter();
        let dumps = opcodes.filter_map(|opcode| opcode.dump(self, env));
        Dump::Nested(kind, None, stack::descend(|| dumps.collect()))
    }
}

impl<M: Meter> Updater for Base<M> {
    type Meter = M;

    fn can_run(lowering: Lowering) -> bool {
        lowering < Lowering::Skeletons
    }

    #[inline]
    fn record<L: Leaf>(
        &mut self,
        _: Address,
        env: &mut Environment,
        first_run: impl FnOnce(&mut Environment) -> Option<L>,
    ) {
        if let Some(leaf) = first_run(env) {
            self.push(leaf);
        }
    }

    fn open_root(&mut self, _: BlockId, _: PlanId, _: &Environment) {
        self.open.push(Vec::new());
    }

    fn open_block(&mut self, _: Address, block: BlockId, _: &Environment) {
        self.push(TryOpcode(block));
        self.open.push(Vec::new());
    }

    fn reopen_block(&mut self, _: BlockId, _: &Environment) {
        self.open.push(Vec::new());
    }

    fn open_list(&mut self, _: Address, list: BlockId, _: &Reference, _: &Environment) {
        self.push(ListBlockOpcode(list));
    }

    fn open_item(&mut self, _: BlockId, _: BlockId, _: &Environment) {
        self.open.push(Vec::new());
    }

    fn close_block(&mut self, block: BlockId) {
        self.lists.set(block, pop(&mut self.open));
    }

    fn begin_guard(&mut self) {
        let group = Rc::<RefCell<CacheGroup>>::default();
        self.push(JumpIfNotModified(group.clone()));
        self.push(BeginTrackFrame);
        self.open_guards.push(group);
    }

    fn end_guard(&mut self, _: Address, frame: TrackingFrame, env: &Environment) {
        let group = pop(&mut self.open_guards);
        self.push(EndTrackFrame(group.clone()));
        let mut group = group.borrow_mut();
        group.guard.did_run(frame, &env.tracker);
        group.target = top(&self.open).len() as u32;
    }

    fn release(&mut self, block: BlockId) {
        self.lists.take(block);
    }

    fn update(vm: &mut Machine<Self>, root: BlockId) {
        let mut outer = core::mem::take(&mut vm.updater.frames);
        let mut frame = vm.updater.try_frame(root);
        loop {
            let control = frame.evaluate_next(vm);
            if control.is_some() {
                M::count(&vm.env.tracker.counters.visited);
            }
            let inner = match control {
                Some(Control::Next) => continue,
                Some(Control::Goto(target)) => {
                    frame.position = target;
                    continue;
                }
                Some(Control::Try(block)) => vm.updater.try_frame(block),
                Some(Control::TryItems(block)) => Frame {
                    block,
                    opcodes: Vec::new(),
                    is_list: true,
                    position: 0,
                },
                Some(Control::Throw) | None => {
                    if control.is_some() {
                        vm.rebuild(frame.block);
                    } else if !frame.is_list {
                        core::mem::swap(&mut vm.updater.lists[frame.block], &mut frame.opcodes);
                    }
                    let Some(next) = outer.pop() else { break };
                    frame = next;
                    continue;
                }
            };
            outer.push(core::mem::replace(&mut frame, inner));
        }
        vm.updater.frames = outer;
    }

    fn live_records(&self) -> usize {
        self.lists.values().iter().map(Vec::len).sum()
    }

    fn dump(&self, root: BlockId, env: &Environment) -> Dump {
        self.dump_block(Nested::Root, root, env)
    }
}
