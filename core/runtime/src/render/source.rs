//! Where a leaf gets its value: a reference, or, under `fused`, an expression evaluated in place.
//!
//! An expression makes no reference and keeps no cache, since its slot runs only when woken.

use alloc::rc::Rc;

use super::Environment;
use crate::counts::Meter;
use crate::dom::Name;
use crate::program::{Expression, Path, Root};
use crate::reactive::{Operator, Reference, Scope, SubscriptionId};
use crate::value::Caching;
use crate::{Arguments, Object, Tracker, Value};

#[derive(Clone)]
pub(crate) enum Source {
    Reference(Reference),
    /// An index into the program's expressions.
    Expression(u32, Scope),
    /// A stored property of a constant, like `this.count`, by its position in the object.
    Field(u32, Rc<Object>),
}

impl Source {
    /// `last_root` is where the expression's path began in its last instance. Instances that begin
    /// at the same reference share one for the whole path, and so walk it once between them.
    #[inline]
    pub fn of_hole(index: u32, scope: &Scope, last_root: &mut usize, env: &Environment) -> Self {
        let evaluation = Evaluation::new(scope, env);
        let expression = &env.program.expressions[index as usize];
        // An operator may be a helper here, and a helper needs a reference's cache.
        if env.resolver.has_shadows() && !matches!(expression, Expression::Path(_)) {
            return Self::Reference(evaluation.reference(expression));
        }
        if let Expression::Path(path) = expression
            && let [first, rest @ ..] = &path.keys[..]
            && let Some(root) = evaluation.root(path)
        {
            if rest.is_empty()
                && let Some(Value::Object(object)) = root.as_constant()
                && !root.has_own_children()
                && let Some(position) = object.position_of_stored(env.program.string(*first))
            {
                return Self::Field(position, object);
            }
            if core::mem::replace(last_root, root.address()) == root.address() {
                return Self::Reference(evaluation.path_reference(path, path.keys.len()));
            }
        }
        Self::Expression(index, scope.clone())
    }

    #[inline(always)]
    pub fn read<M: Meter>(&self, env: &Environment) -> Value {
        match self {
            Self::Reference(reference) => reference.read::<M>(&env.tracker),
            Self::Expression(index, scope) => evaluate::<M>(*index, scope, env),
            Self::Field(position, object) => object.get_at::<M>(*position, &env.tracker),
        }
    }

    /// If a read would give a primitive and consume one tag, that tag's subscription.
    #[inline]
    pub fn subscription_if_primitive<M: Meter>(&self, tracker: &Tracker) -> Option<SubscriptionId> {
        match self {
            Self::Reference(reference) => reference.subscription_if_primitive::<M>(tracker),
            Self::Expression(..) => None,
            Self::Field(position, object) => object.subscription_if_primitive(*position),
        }
    }

    /// Known only after a read. Only the updater can tell whether an expression read anything.
    #[inline]
    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Reference(reference) if reference.is_constant())
    }

    /// `value` is what a slot has just read, in a frame that is still open. A helper's reference
    /// starts with it, so that the helper runs no more often than under a full walk.
    #[cold]
    pub fn to_reference(&self, value: Value, env: &Environment) -> Reference {
        let tracker = &*env.tracker;
        match self {
            Self::Reference(reference) => reference.clone(),
            Self::Expression(index, scope) => {
                let expression = &env.program.expressions[*index as usize];
                let reference = Evaluation::new(scope, env).reference(expression);
                if matches!(expression, Expression::Helper(_)) {
                    reference.start_with(value, tracker);
                }
                reference
            }
            Self::Field(position, object) => Reference::property(
                Reference::constant(object.clone().into(), tracker),
                object.key_at(*position),
                tracker,
            ),
        }
    }
}

#[inline(never)]
fn evaluate<M: Meter>(index: u32, scope: &Scope, env: &Environment) -> Value {
    Evaluation::new(scope, env).value::<M>(&env.program.expressions[index as usize])
}

#[derive(Clone, Copy)]
struct Evaluation<'a> {
    scope: &'a Scope,
    env: &'a Environment,
    /// Whether a comparison may depend only on the writes that change its answer.
    /// A helper would notice that, so its arguments do not.
    by_value: bool,
}

impl<'a> Evaluation<'a> {
    #[inline(always)]
    fn new(scope: &'a Scope, env: &'a Environment) -> Self {
        Self {
            scope,
            env,
            by_value: true,
        }
    }

    fn value<M: Meter>(&self, expression: &Expression) -> Value {
        let tracker = &*self.env.tracker;
        match expression {
            Expression::Literal(literal) => literal.to_value(),
            Expression::Path(path) => self.path::<M>(path, path.keys.len()),
            Expression::Operator(operator, operands) => operator.apply(
                operands.len(),
                &|index| self.value::<M>(&operands[index]),
                tracker,
            ),
            Expression::Selection {
                shared, own, equal, ..
            } => Value::Bool(self.equals::<M>(shared, &self.value::<M>(own)) == *equal),
            Expression::Bind(_) => self.reference(expression).read::<M>(tracker),
            Expression::Helper(call) => {
                let Some(helper) = self.env.resolver.helper_or_fail(call.import) else {
                    return Value::Undefined;
                };
                let exact = Self {
                    by_value: false,
                    ..*self
                };
                tracker.or_fail(helper.call_with(
                    call.arguments.len(),
                    &call.names,
                    &|index| exact.value::<M>(&call.arguments[index]),
                    tracker,
                ))
            }
        }
    }

    #[inline]
    fn root(&self, path: &Path) -> Option<&Reference> {
        match path.root {
            Root::Variable(symbol) => self.scope.variable(symbol),
            Root::Argument(name) => self.scope.argument(self.env.program.string(name)),
        }
    }

    #[inline(always)]
    fn read<M: Meter>(&self, reference: &Reference) -> Value {
        if self.by_value {
            reference.read_by_value::<M>(&self.env.tracker)
        } else {
            reference.read::<M>(&self.env.tracker)
        }
    }

    /// The value after the first `length` keys.
    fn path<M: Meter>(&self, path: &Path, length: usize) -> Value {
        let Some(root) = self.root(path) else {
            return Value::Undefined;
        };
        if root.has_own_children() {
            return self.read::<M>(&self.path_reference(path, length));
        }
        let Some((last, parents)) = path.keys[..length].split_last() else {
            return self.read::<M>(root);
        };
        let get = |holder: &Value, key: &Name| {
            holder.get_with::<M>(
                self.env.program.string(*key),
                Caching::Always,
                &self.env.tracker,
            )
        };
        // A comparison has no properties, so the root need not be read by value.
        let mut holder = root.read::<M>(&self.env.tracker);
        for key in parents {
            holder = get(&holder, key);
        }
        get(&holder, last)
    }

    fn equals<M: Meter>(&self, path: &Path, other: &Value) -> bool {
        let (length, tracker) = (path.keys.len(), &*self.env.tracker);
        match path.keys.last() {
            _ if !self.by_value => self.path::<M>(path, length).strictly_equals(other),
            Some(key) if !self.root(path).is_some_and(Reference::has_own_children) => self
                .path::<M>(path, length - 1)
                .property_equals::<M>(self.env.program.string(*key), other, tracker),
            _ => self
                .path_reference(path, length)
                .equals_by_value::<M>(other, tracker),
        }
    }

    fn path_reference(&self, path: &Path, length: usize) -> Reference {
        let tracker = &*self.env.tracker;
        let Some(root) = self.root(path) else {
            return Reference::constant(Value::Undefined, tracker);
        };
        path.keys[..length]
            .iter()
            .fold(root.clone(), |parent, key| {
                parent.child(*key, self.env.program.string(*key), tracker)
            })
    }

    fn reference(&self, expression: &Expression) -> Reference {
        let tracker = &*self.env.tracker;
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
                self.env.resolver.operator(*operator, all(operands))
            }
            Expression::Selection {
                shared,
                own,
                equal,
                is_shared_first,
            } => {
                let mut operands = [
                    self.reference(own),
                    self.path_reference(shared, shared.keys.len()),
                ];
                if *is_shared_first {
                    operands.swap(0, 1);
                }
                let operator = if *equal { Operator::Eq } else { Operator::Neq };
                self.env.resolver.operator(operator, operands.into())
            }
            Expression::Bind(operands) => Reference::bound_function(all(operands), tracker),
            Expression::Helper(call) => {
                let helper = self.env.resolver.helper_or_fail(call.import).cloned();
                Reference::helper(
                    Reference::constant(helper.map_or(Value::Undefined, Value::Function), tracker),
                    Arguments::new(all(&call.arguments), Some(call.names.clone())),
                    tracker,
                )
            }
        }
    }
}
