//! Where a leaf gets its value: a reference, or, under `fused`, an expression evaluated in place.
//!
//! An expression makes no reference and keeps no cache. That is safe because it is
//! pure and makes no new object, and cheap because its slot runs only when woken.

use super::{Operator, Reference, Scope, Tracker};
use crate::Value;
use crate::counts::Meter;
use crate::program::{Expression, Path, Program, Root};

#[derive(Clone)]
pub(crate) enum Source {
    Reference(Reference),
    /// An index into the program's expressions.
    Expression(u32, Scope),
}

impl Source {
    #[inline]
    pub fn read<M: Meter>(&self, program: &Program, tracker: &Tracker) -> Value {
        match self {
            Self::Reference(reference) => reference.read::<M>(tracker),
            Self::Expression(index, scope) => {
                let evaluation = Evaluation {
                    scope,
                    program,
                    tracker,
                };
                evaluation.value::<M>(&program.expressions[*index as usize])
            }
        }
    }

    /// The value of a path like `this.count`: a stored property of `this`, which is constant.
    /// Its reader depends on that property's tag alone, whatever is written.
    #[inline]
    pub fn fixed_property(&self, program: &Program) -> Option<Value> {
        let Self::Expression(index, scope) = self else {
            return None;
        };
        let Expression::Path(Path {
            root: Root::Variable(0),
            keys,
        }) = &program.expressions[*index as usize]
        else {
            return None;
        };
        let [key] = keys[..] else { return None };
        scope.variable(0)?.stored_property(program.string(key))
    }

    /// Known only after a read. Only the updater can tell whether an expression read anything.
    #[inline]
    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Reference(reference) if reference.is_constant())
    }

    pub fn into_reference(self, program: &Program, tracker: &Tracker) -> Reference {
        match self {
            Self::Reference(reference) => reference,
            Self::Expression(index, scope) => {
                let evaluation = Evaluation {
                    scope: &scope,
                    program,
                    tracker,
                };
                evaluation.reference(&program.expressions[index as usize])
            }
        }
    }
}

struct Evaluation<'a> {
    scope: &'a Scope,
    program: &'a Program,
    tracker: &'a Tracker,
}

impl Evaluation<'_> {
    fn value<M: Meter>(&self, expression: &Expression) -> Value {
        let tracker = self.tracker;
        match expression {
            Expression::Literal(literal) => literal.to_value(),
            Expression::Path(path) => self.path::<M>(path, path.keys.len()),
            Expression::Operator(operator, operands) => operator.apply(
                operands.len(),
                &|index| self.value::<M>(&operands[index]),
                tracker,
            ),
            Expression::Selection { shared, own, equal } => {
                Value::Bool(self.equals::<M>(shared, &self.value::<M>(own)) == *equal)
            }
            Expression::Bind(_) => self.reference(expression).read::<M>(tracker),
        }
    }

    #[inline]
    fn root(&self, path: &Path) -> Option<&Reference> {
        match path.root {
            Root::Variable(symbol) => self.scope.variable(symbol),
            Root::Argument(name) => self.scope.argument(self.program.string(name)),
        }
    }

    /// The value after the first `length` keys.
    fn path<M: Meter>(&self, path: &Path, length: usize) -> Value {
        let Some(root) = self.root(path) else {
            return Value::Undefined;
        };
        if root.has_own_children() {
            return self
                .path_reference(path, length)
                .read_by_value::<M>(self.tracker);
        }
        let mut value = root.read_by_value::<M>(self.tracker);
        for key in &path.keys[..length] {
            value = value.get_cached::<M>(self.program.string(*key), self.tracker);
        }
        value
    }

    fn equals<M: Meter>(&self, path: &Path, other: &Value) -> bool {
        let length = path.keys.len();
        match path.keys.last() {
            Some(key) if !self.root(path).is_some_and(Reference::has_own_children) => self
                .path::<M>(path, length - 1)
                .property_equals::<M>(self.program.string(*key), other, self.tracker),
            _ => self
                .path_reference(path, length)
                .equals_by_value::<M>(other, self.tracker),
        }
    }

    fn path_reference(&self, path: &Path, length: usize) -> Reference {
        let Some(root) = self.root(path) else {
            return Reference::constant(Value::Undefined, self.tracker);
        };
        path.keys[..length]
            .iter()
            .fold(root.clone(), |parent, key| {
                parent.child(*key, self.program.string(*key), self.tracker)
            })
    }

    fn reference(&self, expression: &Expression) -> Reference {
        let tracker = self.tracker;
        let all = |operands: &[Expression]| {
            operands
                .iter()
                .map(|operand| self.reference(operand))
                .collect()
        };
        match expression {
            Expression::Literal(literal) => Reference::constant(literal.to_value(), tracker),
            Expression::Path(path) => self.path_reference(path, path.keys.len()),
            Expression::Operator(operator, operands) => {
                Reference::operator(*operator, all(operands), tracker)
            }
            Expression::Selection { shared, own, equal } => {
                let operands = [
                    self.reference(own),
                    self.path_reference(shared, shared.keys.len()),
                ];
                let operator = if *equal { Operator::Eq } else { Operator::Neq };
                Reference::operator(operator, operands.into(), tracker)
            }
            Expression::Bind(operands) => Reference::bound_function(all(operands), tracker),
        }
    }
}
