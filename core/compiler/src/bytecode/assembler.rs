//! Emits instructions, and gives each one that can record a slot in the open plan.

use planlab_runtime::Lowering;
use planlab_runtime::program::{Address, Handle, NONE, Op, PlanId, SlotId, SlotKind, UpdatePlan};

use super::Compiler;

const IN_A_ROUTINE: &str = "an instruction is emitted inside a routine";

pub(super) struct OpenPlan {
    /// The plan that the parent's slot names.
    head: PlanId,
    /// The same, or with sub-plans that of the present clause.
    current: PlanId,
    open_guard: SlotId,
}

/// A jump whose target is still to come.
#[must_use]
pub(super) struct Forward(Address);

fn slot_kind(op: Op, lowering: Lowering) -> Option<SlotKind> {
    let has_guards = lowering < Lowering::Routed;
    Some(match op {
        Op::JumpUnless
        | Op::JumpIfEmpty
        | Op::AssertSame
        | Op::ContentType
        | Op::DynamicContentType
        | Op::AppendText
        | Op::DynamicAttr
        | Op::TextHole
        | Op::HtmlHole
        | Op::AttributeHole
        | Op::ConditionHole => SlotKind::Leaf,
        Op::Modifier | Op::DynamicModifier | Op::PushRemoteElement => SlotKind::Multi,
        Op::Enter => SlotKind::Block,
        Op::EnterList => SlotKind::List,
        Op::InvokeStatic | Op::InvokeVirtual | Op::InvokeYield | Op::InvokeComponentLayout => {
            SlotKind::Call
        }
        Op::BeginComponentTransaction if has_guards => SlotKind::Guard,
        Op::CommitComponentTransaction if has_guards => SlotKind::GuardEnd,
        // Glimmer records hooks and debug nodes here. This engine has neither, so these stay holes.
        Op::CreateComponent if has_guards => SlotKind::Leaf,
        Op::GetComponentSelf | Op::DidRenderLayout if has_guards => SlotKind::Multi,
        _ => return None,
    })
}

impl Compiler<'_> {
    pub(super) fn here(&self) -> Address {
        self.program.heap.len() as Address
    }

    fn has_plans(&self) -> bool {
        self.program.lowering != Lowering::Opcodes
    }

    pub(super) fn emit<const N: usize>(&mut self, op: Op, operands: [u32; N]) {
        self.emit_with_slot(op, &operands, slot_kind(op, self.program.lowering));
    }

    pub(super) fn emit_with_slot(&mut self, op: Op, operands: &[u32], kind: Option<SlotKind>) {
        debug_assert_eq!(op.size() as usize, 1 + operands.len(), "{op:?}");
        self.program.heap.push(op as u32);
        self.program.heap.extend_from_slice(operands);
        if !self.has_plans() {
            return;
        }
        let slot = kind.map_or(SlotId::NONE, |kind| self.add_slot(kind));
        self.program.slots.push(slot);
        self.program
            .slots
            .resize(self.program.heap.len(), SlotId::NONE);
        match op {
            Op::Enter | Op::EnterList => {
                let child = self.program.plans.len() as PlanId;
                self.set_last_child(child);
                self.open_plan();
            }
            Op::Exit | Op::EndItem => drop(self.open_plans.pop()),
            // The hole's own slot takes the routine's block if it comes to that.
            Op::TextHole => self.set_last_child(self.program.plan_of_append_block(operands[2])),
            _ => {}
        }
    }

    /// The target is the first operand, and the rest follow it.
    pub(super) fn jump<const N: usize>(&mut self, op: Op, rest: [u32; N]) -> Forward {
        let target = Forward(self.here() + 1);
        let mut operands = [NONE; 2];
        operands[1..=N].copy_from_slice(&rest);
        self.emit_with_slot(op, &operands[..=N], slot_kind(op, self.program.lowering));
        target
    }

    pub(super) fn land(&mut self, Forward(operand): Forward) {
        self.program.heap[operand as usize] = self.here();
    }

    pub(super) fn open_routine(&mut self, handle: Handle) {
        let (address, plan) = (self.here(), self.program.plans.len() as PlanId);
        let routine = &mut self.program.routines[handle as usize];
        (routine.address, routine.plan) = (address, plan);
        if self.has_plans() {
            self.open_plan();
        }
    }

    pub(super) fn close_routine(&mut self) {
        self.emit(Op::Return, []);
        self.open_plans.pop();
    }

    /// Starts one of a block's branches. With sub-plans it gets a plan of its own.
    pub(super) fn clause(&mut self) {
        let Some(open) = self
            .open_plans
            .last_mut()
            .filter(|_| self.program.lowering >= Lowering::ClausePlans)
        else {
            return;
        };
        let id = self.program.plans.len() as PlanId;
        let head = &mut self.program.plans[open.head as usize];
        head.clauses.push(id);
        let (kinds, children, links) = (
            head.kinds.clone(),
            head.children.clone(),
            head.links.clone(),
        );
        self.program.plans.push(UpdatePlan {
            kinds,
            children,
            links,
            clauses: Vec::new(),
        });
        open.current = id;
        self.emit(Op::Clause, [id]);
    }

    fn open_plan(&mut self) {
        let id = self.program.plans.len() as PlanId;
        self.program.plans.push(UpdatePlan::default());
        self.open_plans.push(OpenPlan {
            head: id,
            current: id,
            open_guard: SlotId::NONE,
        });
    }

    fn add_slot(&mut self, kind: SlotKind) -> SlotId {
        let open = self.open_plans.last_mut().expect(IN_A_ROUTINE);
        let plan = &mut self.program.plans[open.current as usize];
        let slot = SlotId(plan.size() as u32);
        plan.kinds.push(kind);
        plan.children.push(NONE);
        plan.links.push(SlotId::NONE);
        match kind {
            SlotKind::Guard => open.open_guard = slot,
            SlotKind::GuardEnd => {
                plan.links[slot.index()] = open.open_guard;
                plan.links[open.open_guard.index()] = slot;
            }
            _ => {}
        }
        slot
    }

    fn set_last_child(&mut self, child: PlanId) {
        let open = self.open_plans.last().expect(IN_A_ROUTINE);
        let children = &mut self.program.plans[open.current as usize].children;
        *children.last_mut().expect("a slot has just been added") = child;
    }
}
