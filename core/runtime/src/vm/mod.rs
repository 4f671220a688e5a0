//! The append VM: runs bytecode once, writes the DOM's edits, and hands each record to the updater.
//!
//! It is one loop with its stacks on the heap, so a deep template needs no deep call stack.
//! Updaters call back into it to rebuild a block or sync a list, never while it is running.

mod blocks;
mod components;
mod content;
mod elements;
mod expressions;
mod holes;
mod sync;

use alloc::rc::Rc;
use alloc::vec::Vec;

use blocks::OpenBlock;
use components::Invocation;
use elements::{DeferredAttribute, OpenElement};
use holes::Skeletons;
use sync::SyncScratch;

use crate::dom::{Context, EditOp, Name};
use crate::program::{Address, Handle, NONE, Op};
use crate::reactive::{Frame as TrackingFrame, Reference, Scope};
use crate::render::{BlockId, Environment, Filter, Leaf, ModifierId, Source};
use crate::updaters::Updater;
use crate::{Program, Registry, Value};

pub(crate) struct Machine<U> {
    pub env: Environment,
    pub updater: U,
    pc: Address,
    /// The address of the running instruction, by which the side table knows its slot.
    at: Address,
    return_address: Address,
    /// Passes a literal, a handle or a content type from one instruction to the next.
    register: u32,
    /// The address of the last `PushArgs`.
    arguments_at: Address,
    stack: Vec<Reference>,
    frames: Vec<Frame>,
    scopes: Vec<Scope>,
    blocks: Vec<OpenBlock>,
    lists: Vec<sync::Rendering>,
    elements: Vec<OpenElement>,
    deferred: Vec<DeferredAttribute>,
    /// Modifiers of the open elements, which are installed as each closes.
    modifiers: Vec<ModifierId>,
    invocation: Invocation,
    /// For each open component: how many nodes had been appended, and its cache guard's frame.
    layouts: Vec<(u32, Option<TrackingFrame>)>,
    appended: u32,
    context: Context,
    /// The depth of the block that this run began in.
    base_depth: usize,

    skeletons: Skeletons,
    scratch: SyncScratch,
}

struct Frame {
    return_address: Address,
    has_called: bool,
}

impl<U: Updater> Machine<U> {
    pub fn new(program: Rc<Program>, registry: &Registry) -> Self {
        Self {
            env: Environment::new(program, registry),
            updater: U::default(),
            pc: NONE,
            at: NONE,
            return_address: NONE,
            register: 0,
            arguments_at: NONE,
            stack: Vec::new(),
            frames: Vec::new(),
            scopes: Vec::new(),
            blocks: Vec::new(),
            lists: Vec::new(),
            elements: Vec::new(),
            deferred: Vec::new(),
            modifiers: Vec::new(),
            invocation: Invocation::default(),
            layouts: Vec::new(),
            appended: 0,
            context: Context::Html,
            base_depth: 0,

            skeletons: Skeletons::default(),
            scratch: SyncScratch::default(),
        }
    }

    /// Runs from `pc` until the root template returns or the block that the run began in closes.
    fn run(&mut self) {
        let program = self.env.program.clone();
        while let Some(&word) = program.heap.get(self.pc as usize) {
            let Some(op) = Op::from_repr(word) else {
                unreachable!("the compiler wrote this word as an instruction")
            };
            self.at = self.pc;
            self.pc += op.size();
            self.execute(op, &program.heap[self.at as usize + 1..], &program);
        }
        self.scopes.clear();
        self.frames.clear();
    }

    #[inline(always)]
    fn execute(&mut self, op: Op, operands: &[u32], program: &Program) {
        let operand = |index: usize| operands[index];
        let name = |index: usize| Name(operands[index]);
        match op {
            Op::PushFrame => self.push_frame(),
            Op::PopFrame => self.pop_frame(),
            Op::ReturnTo => self.return_address = operand(0),
            Op::Return => self.pc = self.return_address,
            Op::Jump => self.pc = operand(0),
            Op::JumpUnless => self.jump_unless(operand(0)),
            Op::JumpEq => self.jump_if(self.register == operand(1), operand(0)),
            Op::JumpIfEmpty => self.jump_if_empty(operand(0)),
            Op::JumpUnlessHelper => {
                let is_missing = !self.env.resolver.has_helper(operand(1));
                self.jump_if(is_missing, operand(0));
            }
            Op::Constant | Op::Primitive => self.register = operand(0),
            Op::InvokeStatic => self.call(operand(0)),
            Op::InvokeVirtual => self.call(self.register),
            Op::InvokeYield => self.invoke_yield(name(0), operand(1) as usize, program),
            Op::ChildScope => self.scopes.push(self.scope().clone()),
            Op::SetVariable => {
                let reference = self.pop();
                let scope = top_mut(&mut self.scopes);
                *scope = scope.with(operand(0), reference);
            }
            Op::PopScope => drop(self.scopes.pop()),

            Op::PrimitiveReference => self.stack.push(self.env.resolver.literal(self.register)),
            Op::GetVariable => self.push_or_undefined(self.scope().variable(operand(0)).cloned()),
            Op::GetArgument => {
                self.push_or_undefined(self.scope().argument(program.string(name(0))).cloned())
            }
            Op::GetProperty => {
                let parent = top_mut(&mut self.stack);
                *parent = parent.child(name(0), program.string(name(0)), &self.env.tracker);
            }
            Op::HasBlock | Op::HasBlockParams => {
                self.has_block(name(0), op == Op::HasBlockParams, program)
            }
            Op::ToBoolean
            | Op::Operator
            | Op::Bind
            | Op::Hash
            | Op::Mut
            | Op::Unbound
            | Op::UniqueId
            | Op::Resolve
            | Op::Helper
            | Op::DynamicHelper
            | Op::Curry => {
                let reference = self.expression(op, operands);
                self.stack.push(reference);
            }
            Op::PushArgs => self.arguments_at = self.at,
            Op::Dup => self.stack.push(top(&self.stack).clone()),
            Op::Pop => drop(self.pop()),

            Op::Enter => self.enter(operand(0) > 0),
            Op::Exit | Op::EndItem => self.close_block(),
            Op::Clause => self.updater.select_clause(operand(0), program),
            Op::AssertSame => drop(self.assert_same(top(&self.stack).clone())),
            Op::ContentType => self.register = self.assert_top(Filter::ContentType).into(),
            Op::DynamicContentType => {
                self.register = self.assert_top(Filter::DynamicContentType).into()
            }
            Op::EnterList => self.enter_list(operand(0) as u8),
            Op::Iterate => self.iterate(operand(0)),
            Op::ExitList => self.exit_list(),

            Op::Text => self.static_node(EditOp::Text, name(0)),
            Op::Comment => self.static_node(EditOp::Comment, name(0)),
            Op::AppendText => self.append_text(),
            Op::AppendHTML | Op::AppendSafeHTML | Op::AppendDocumentFragment | Op::AppendNode => {
                self.append_nodes()
            }
            Op::PutComponentOperations => self.deferred.clear(),
            Op::OpenElement => self.open_element(name(0)),
            Op::FlushElement => self.flush_element(program),
            Op::CloseElement => self.close_element(),
            Op::StaticAttr => self.static_attribute(name(0), name(1), operand(2)),
            Op::DynamicAttr => {
                let reference = self.pop();
                self.dynamic_attribute(operand(0), Source::Reference(reference));
            }
            Op::StaticComponentAttr => {
                let value = self.env.resolver.literal(operand(1));
                self.defer_attribute(operand(0), value, true, program);
            }
            Op::ComponentAttr => {
                let value = self.pop();
                self.defer_attribute(operand(0), value, false, program);
            }
            Op::Modifier => self.modifier(operand(0)),
            Op::DynamicModifier => self.dynamic_modifier(),
            Op::PushRemoteElement => self.push_remote_element(operand(0)),
            Op::PopRemoteElement => self.pop_remote_element(),

            Op::PushComponentDefinition => self.push_component(operand(0) as usize, program),
            Op::ResolveDynamicComponent => self.resolve_component(program),
            Op::BeginComponentTransaction => self.begin_component(),
            Op::CreateComponent | Op::GetComponentSelf => self.create_component(),
            Op::InvokeComponentLayout => self.invoke_layout(program),
            Op::DidRenderLayout => self.did_render_layout(),
            Op::CommitComponentTransaction => self.commit_component(),

            // The guard leaves this code out of the engines that never meet these instructions.
            _ if U::ROUTES_WRITES => self.execute_hole(op, operands, program),
            _ => unreachable!("the engine checks its program's lowering"),
        }
    }

    #[inline]
    fn jump_if(&mut self, condition: bool, target: Address) {
        if condition {
            self.pc = target;
        }
    }

    #[inline]
    fn push_frame(&mut self) {
        self.frames.push(Frame {
            return_address: self.return_address,
            has_called: false,
        });
    }

    #[inline]
    fn pop_frame(&mut self) {
        let frame = pop(&mut self.frames);
        self.return_address = frame.return_address;
        if frame.has_called {
            self.updater.close_call();
        }
    }

    /// The frame's `PopFrame` ends the call.
    #[inline]
    fn call(&mut self, handle: Handle) {
        let routine = self.env.program.routine(handle);
        self.updater
            .open_call(self.at, routine.plan, top(&self.blocks).id, &self.env);
        top_mut(&mut self.frames).has_called = true;
        self.return_address = core::mem::replace(&mut self.pc, routine.address);
    }

    #[inline]
    fn pop(&mut self) -> Reference {
        pop(&mut self.stack)
    }

    #[inline]
    fn push_or_undefined(&mut self, reference: Option<Reference>) {
        let reference = reference.unwrap_or_else(|| self.env.resolver.undefined());
        self.stack.push(reference);
    }

    #[inline]
    fn scope(&self) -> &Scope {
        top(&self.scopes)
    }

    #[inline]
    fn read(&self, reference: &Reference) -> Value {
        reference.read::<U::Meter>(&self.env.tracker)
    }

    /// The same under every lowering: each open block and each scope counts one.
    #[inline]
    fn depth(&self) -> usize {
        self.base_depth + self.blocks.len() + self.scopes.len() - 2
    }

    #[inline]
    fn record<L: Leaf>(&mut self, first_run: impl FnOnce(&mut Environment) -> Option<L>) {
        self.updater.record(self.at, &mut self.env, first_run);
    }

    fn current_block(&self) -> BlockId {
        top(&self.blocks).id
    }
}

const BALANCED: &str = "the compiler balances every push with a pop";

#[inline]
pub(crate) fn top<T>(stack: &[T]) -> &T {
    stack.last().expect(BALANCED)
}

#[inline]
pub(crate) fn top_mut<T>(stack: &mut [T]) -> &mut T {
    stack.last_mut().expect(BALANCED)
}

#[inline]
pub(crate) fn pop<T>(stack: &mut Vec<T>) -> T {
    stack.pop().expect(BALANCED)
}
