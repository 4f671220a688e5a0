//! Instructions that make a reference out of others.

use alloc::boxed::Box;

use super::Machine;
use crate::dom::Name;
use crate::program::{CurryKind, NONE, Op};
use crate::reactive::{Operator, Reference};
use crate::updaters::Updater;
use crate::{Arguments, Program, Value};

impl<U: Updater> Machine<U> {
    pub(super) fn expression(&mut self, op: Op, operands: &[u32]) -> Reference {
        let tracker = &*self.env.tracker.clone();
        match op {
            Op::ToBoolean => Reference::truthy(self.pop(), tracker),
            Op::Operator => {
                let operator = Operator::from_repr(operands[0] as u8).unwrap_or(Operator::Readonly);
                let operands = self.pop_many(operands[1] as usize);
                self.env.resolver.operator(operator, operands)
            }
            Op::Bind => Reference::bound_function(self.pop_many(operands[0] as usize), tracker),
            Op::Hash => Reference::hash(self.pop_arguments(), tracker),
            Op::Mut => Reference::mutable(self.pop(), tracker),
            Op::Unbound => {
                let reference = self.pop();
                Reference::unbound(self.read(&reference), tracker)
            }
            Op::UniqueId => Reference::constant(self.env.resolver.unique_id(), tracker),
            Op::Resolve => {
                let name = self.pop();
                let name = self.read(&name).to_text(tracker);
                let value = match name.strip_prefix("modifier:") {
                    Some(name) => self.env.resolver.value("modifier", name),
                    None => self
                        .env
                        .resolver
                        .value("helper", name.strip_prefix("helper:").unwrap_or(&name)),
                };
                Reference::constant(tracker.or_fail(value), tracker)
            }
            Op::Helper => {
                let arguments = self.pop_arguments();
                let Some(helper) = self.env.resolver.helper_reference(operands[0]) else {
                    return self.env.resolver.undefined();
                };
                Reference::helper(helper, arguments, tracker)
            }
            Op::DynamicHelper => {
                let arguments = self.pop_arguments();
                Reference::helper(self.pop(), arguments, tracker)
            }
            _ => {
                let kind = CurryKind::from_repr(operands[0] as u8).unwrap_or(CurryKind::Component);
                let arguments = self.pop_arguments();
                Reference::curry(kind, self.pop(), arguments, tracker)
            }
        }
    }

    pub(super) fn has_block(&mut self, name: Name, with_parameters: bool, program: &Program) {
        let has_parameters = |(handle, _)| !program.routine(handle).parameters.is_empty();
        let found = self
            .find_block(name, program)
            .is_some_and(|block| !with_parameters || has_parameters(block));
        self.stack
            .push(Reference::constant(Value::Bool(found), &self.env.tracker));
    }

    pub(super) fn pop_many(&mut self, count: usize) -> Box<[Reference]> {
        let base = self.stack.len() - count;
        self.stack.drain(base..).collect()
    }

    /// Takes what the last `PushArgs` described.
    pub(super) fn pop_arguments(&mut self) -> Arguments {
        let program = &self.env.program;
        let operand = |index| program.heap[self.arguments_at as usize + index];
        let names =
            (operand(1) != NONE).then(|| program.argument_names[operand(1) as usize].clone());
        let count = (operand(3) >> 4) as usize + names.as_ref().map_or(0, |names| names.len());
        Arguments::new(self.pop_many(count), names)
    }

    /// The block list of the last `PushArgs`.
    pub(super) fn passed_blocks(&self) -> u32 {
        self.env.program.heap[self.arguments_at as usize + 2]
    }
}
