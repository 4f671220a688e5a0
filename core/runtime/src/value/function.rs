//! Functions: what `on` calls, and what a template calls as a helper.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::Cell;

use super::{Object, Value};
use crate::counts::{Meter, Unmetered};
use crate::dom::CallbackId;
use crate::reactive::{Operator, Reference};
use crate::{Arguments, Error, Tracker, stack};

/// A call with up to this many arguments allocates nothing.
const FEW_ARGUMENTS: usize = 4;

pub(crate) type NativeBody = dyn Fn(&[Value], &Tracker) -> Result<Value, Error>;

pub struct Function {
    body: Body,
    /// Set while it listens anywhere, because the DOM tells listeners apart by function.
    pub(crate) callback: Cell<Option<CallbackId>>,
}

enum Body {
    Native(Box<NativeBody>),
    Operator(Operator),
    /// `(fn callee argument...)`
    Bound(Box<[Reference]>),
    /// `(helper callee argument...)`
    Curried(Box<(Rc<Function>, Arguments)>),
}

impl Drop for Function {
    #[inline]
    fn drop(&mut self) {
        if stack::is_low() {
            stack::drop_apart(core::mem::replace(
                &mut self.body,
                Body::Bound(Box::default()),
            ));
        }
    }
}

impl Function {
    fn new(body: Body) -> Rc<Self> {
        Rc::new(Self {
            body,
            callback: Cell::default(),
        })
    }

    pub(crate) fn native(body: Box<NativeBody>) -> Rc<Self> {
        Self::new(Body::Native(body))
    }

    pub(crate) fn operator(operator: Operator) -> Rc<Self> {
        Self::new(Body::Operator(operator))
    }

    pub(crate) fn bound(operands: Box<[Reference]>) -> Rc<Self> {
        Self::new(Body::Bound(operands))
    }

    pub(super) fn curried(callee: Rc<Function>, arguments: Arguments) -> Rc<Self> {
        Self::new(Body::Curried(Box::new((callee, arguments))))
    }

    /// A curried helper is an object to JavaScript, not a function.
    pub(crate) fn curried_callee(&self) -> Option<&Rc<Function>> {
        match &self.body {
            Body::Curried(curried) => Some(&curried.0),
            _ => None,
        }
    }

    pub fn call(&self, values: &[Value], tracker: &Tracker) -> Result<Value, Error> {
        match &self.body {
            Body::Native(body) => body(values, tracker),
            Body::Operator(operator) => {
                Ok(operator.apply(values.len(), &|at| values[at].clone(), tracker))
            }
            Body::Bound(operands) => {
                let read = |at: usize| match operands.get(at) {
                    Some(operand) => operand.read::<Unmetered>(tracker),
                    None => values.get(at - operands.len()).cloned().unwrap_or_default(),
                };
                match (operands.first(), read(0)) {
                    (Some(target), _) if target.is_mutable() => {
                        target.assign(read(1), tracker)?;
                        Ok(Value::Undefined)
                    }
                    (_, Value::Function(callee)) => {
                        let count = operands.len() + values.len() - 1;
                        stack::descend(|| callee.call_with(count, &[], &|at| read(at + 1), tracker))
                    }
                    (_, other) => Err(other.wrong_type("a function as the first argument of `fn`")),
                }
            }
            Body::Curried(_) => Err(Error::WrongType {
                expected: "a function",
                found: "a curried helper",
            }),
        }
    }

    pub(crate) fn call_as_helper<M: Meter>(
        &self,
        arguments: &Arguments,
        tracker: &Tracker,
    ) -> Result<Value, Error> {
        let positional = arguments.positional();
        match &self.body {
            Body::Curried(curried) => {
                let arguments = curried.1.followed_by(arguments);
                stack::descend(|| curried.0.call_as_helper::<M>(&arguments, tracker))
            }
            Body::Operator(operator) => Ok(operator.apply(
                positional.len(),
                &|at| positional[at].read::<M>(tracker),
                tracker,
            )),
            Body::Native(_) | Body::Bound(_) => {
                let all = arguments.all();
                self.call_with(
                    all.len(),
                    arguments.names(),
                    &|at| all[at].read::<M>(tracker),
                    tracker,
                )
            }
        }
    }

    /// Reads `count` arguments. The last have these names, and are passed as one object.
    pub(crate) fn call_with(
        &self,
        count: usize,
        names: &[Rc<str>],
        read: &dyn Fn(usize) -> Value,
        tracker: &Tracker,
    ) -> Result<Value, Error> {
        if count == 1 && names.is_empty() {
            return self.call(&[read(0)], tracker);
        }
        let positional = count - names.len();
        let count = positional + usize::from(!names.is_empty());
        let (mut few, mut many) = (<[Value; FEW_ARGUMENTS]>::default(), Vec::new());
        let values = few.get_mut(..count).unwrap_or_else(|| {
            many.resize(count, Value::Undefined);
            &mut many
        });
        for (at, value) in values.iter_mut().enumerate() {
            *value = if at < positional {
                read(at)
            } else {
                Object::named(names, &|at| read(positional + at)).into()
            };
        }
        self.call(values, tracker)
    }
}
