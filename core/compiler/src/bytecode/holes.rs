//! `fused`'s holes, and the expressions that they evaluate in place.

use planlab_runtime::program::Operator;
use planlab_runtime::program::{
    AppendRoutine, BoundId, Expression as Pure, HelperCall, NONE, Op, Path, Root,
};

use super::expressions::{is_builtin, literal_of};
use super::{Compiler, MAX_CHAIN, Result};
use crate::wire::{Call, Expression, FreePosition};

/// Evaluating in place recurses with no look at the stack, so a deeper expression gets references.
const MAX_NESTING_IN_PLACE: u32 = 16;

impl<'a> Compiler<'a> {
    pub(super) fn is_text_hole(&self, routine: AppendRoutine) -> bool {
        self.is_fused()
            && matches!(
                routine,
                AppendRoutine::Cautious | AppendRoutine::CautiousNonDynamic
            )
    }

    pub(super) fn text_hole(
        &mut self,
        node: Option<BoundId>,
        value: &'a Expression,
        routine: AppendRoutine,
    ) -> Result {
        let node = BoundId::to_word(node);
        let source = match self.helper_in_place(value) {
            Some(call) => self.add_expression(Pure::Helper(call)),
            None => self.hole_source(value)?,
        };
        self.emit(Op::TextHole, [node, source, routine as u32]);
        self.emit(Op::EndTextHole, [node]);
        Ok(())
    }

    /// A hole's expression operand. For what is not pure, it is `NONE` and a reference is pushed.
    pub(super) fn hole_source(&mut self, value: &'a Expression) -> Result<u32> {
        match self.hole_expression(value) {
            Some(expression) => Ok(expression),
            None => self.expression(value).map(|()| NONE),
        }
    }

    pub(super) fn hole_expression(&mut self, value: &'a Expression) -> Option<u32> {
        let pure = self.is_fused().then(|| self.pure(value))??;
        Some(self.add_expression(pure))
    }

    pub(super) fn add_expression(&mut self, pure: Pure) -> u32 {
        self.program.expressions.push(pure);
        self.program.expressions.len() as u32 - 1
    }

    /// The event and function of `{{on "event" (fn ...)}}`. Both are constant, so it never updates.
    pub(super) fn permanent_listener(&mut self, call: &'a Call) -> Option<(&'a str, Pure)> {
        let [Expression::String(event), Expression::Call(function)] = &call.params[..] else {
            return None;
        };
        let is_on = self.free_name(&call.head, FreePosition::Modifier) == Some("on")
            && call.hash.is_empty();
        if !is_on || self.helper_name(&function.head) != Some("fn") {
            return None;
        }
        let operands: Option<_> = function
            .params
            .iter()
            .map(|param| self.pure(param))
            .collect();
        Some((event, Pure::Bind(operands?)))
    }

    /// A call of one of the registry's helpers, if all its arguments are pure.
    fn helper_in_place(&mut self, value: &'a Expression) -> Option<HelperCall> {
        let (head, params, hash) = match value {
            Expression::Call(call) => (&call.head, &call.params[..], &call.hash[..]),
            _ => (value, &[][..], &[][..]),
        };
        let name = self.helper_name(head).filter(|name| !is_builtin(name))?;
        let values = params.iter().chain(hash.iter().map(|(_, value)| value));
        Some(HelperCall {
            arguments: values
                .map(|value| self.pure(value))
                .collect::<Option<_>>()?,
            names: self.argument_names(hash),
            import: self.import(name),
        })
    }

    /// `None` if it calls a helper, makes an object or has an effect: those need a reference's cache.
    fn pure(&mut self, expression: &'a Expression) -> Option<Pure> {
        self.pure_within(MAX_NESTING_IN_PLACE, expression)
    }

    fn pure_within(&mut self, levels: u32, expression: &'a Expression) -> Option<Pure> {
        let levels = levels.checked_sub(1)?;
        if let Expression::Symbol { symbol, path } = expression {
            let keys = path.iter().map(|key| self.name(key)).collect();
            return (path.len() <= MAX_CHAIN).then(|| {
                Pure::Path(Path {
                    root: self.root(*symbol),
                    keys,
                })
            });
        }
        let Some((operator, operands)) = self.as_operator(expression) else {
            return literal_of(expression).map(Pure::Literal);
        };
        let operands: Vec<_> = operands
            .into_iter()
            .map(|operand| self.pure_within(levels, operand))
            .collect::<Option<_>>()?;
        match operator {
            Operator::Array | Operator::Log => None,
            Operator::Eq | Operator::Neq => Some(comparison(operator, operands)),
            _ => Some(Pure::Operator(operator, operands)),
        }
    }
}

/// A comparison of something from further out with something more local is a selection.
fn comparison(operator: Operator, operands: Vec<Pure>) -> Pure {
    let operands = match <[Pure; 2]>::try_from(operands) {
        Ok([own, Pure::Path(shared)]) if is_shared(&shared, &own) => {
            return selection(operator, shared, own, false);
        }
        Ok([Pure::Path(shared), own]) if is_shared(&shared, &own) => {
            return selection(operator, shared, own, true);
        }
        Ok(pair) => pair.into(),
        Err(operands) => operands,
    };
    Pure::Operator(operator, operands)
}

fn selection(operator: Operator, shared: Path, own: Pure, is_shared_first: bool) -> Pure {
    Pure::Selection {
        shared,
        own: Box::new(own),
        equal: operator == Operator::Eq,
        is_shared_first,
    }
}

fn is_shared(path: &Path, other: &Pure) -> bool {
    // A bare argument may be a property of the caller's `this`, which is found out at run time.
    let is_bare_argument = matches!(path.root, Root::Argument(_)) && path.keys.is_empty();
    locality(other).is_some_and(|own| own > root_locality(path.root) || is_bare_argument && own > 0)
}

/// `this` is outermost, then arguments, then block parameters in the order declared.
fn root_locality(root: Root) -> u64 {
    match root {
        Root::Variable(0) => 0,
        Root::Argument(_) => 1,
        Root::Variable(symbol) => u64::from(symbol) + 1,
    }
}

fn locality(expression: &Pure) -> Option<u64> {
    match expression {
        Pure::Literal(_) | Pure::Helper(_) => None,
        Pure::Path(path) => Some(root_locality(path.root)),
        Pure::Operator(_, operands) | Pure::Bind(operands) => {
            operands.iter().filter_map(locality).max()
        }
        Pure::Selection { own, .. } => locality(own),
    }
}
