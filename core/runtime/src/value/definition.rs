//! Components and modifiers as values, and currying.

use alloc::rc::Rc;

use super::{Function, Value};
use crate::program::CurryKind;
use crate::{Arguments, stack};

/// A component or a modifier, with any arguments curried into it.
pub struct Definition {
    target: Target,
    arguments: Arguments,
}

#[derive(Clone)]
enum Target {
    /// Looked up when it is invoked.
    Named(Rc<str>),
    Curried(Rc<Definition>),
}

impl Drop for Definition {
    #[inline]
    fn drop(&mut self) {
        if stack::is_low() {
            let target = core::mem::replace(&mut self.target, Target::Named("".into()));
            stack::drop_apart((target, core::mem::take(&mut self.arguments)));
        }
    }
}

impl Definition {
    pub(crate) fn named(name: Rc<str>) -> Rc<Self> {
        Rc::new(Self {
            target: Target::Named(name),
            arguments: Arguments::default(),
        })
    }

    /// The name at the bottom of the currying, and all its arguments followed by these.
    pub(crate) fn resolve(&self, mut arguments: Arguments) -> (&Rc<str>, Arguments) {
        let mut definition = self;
        loop {
            if definition.arguments.positional_count() + definition.arguments.names().len() > 0 {
                arguments = definition.arguments.followed_by(&arguments);
            }
            match &definition.target {
                Target::Named(name) => return (name, arguments),
                Target::Curried(inner) => definition = inner,
            }
        }
    }
}

/// `(component inner ...)`, `(helper inner ...)` or `(modifier inner ...)`. While `inner` stays
/// the same, so does the result: otherwise every write to it would rebuild the component.
pub(crate) fn curry(
    kind: CurryKind,
    inner: Value,
    arguments: &Arguments,
    previous: Value,
) -> Value {
    let target = match (kind, inner) {
        (CurryKind::Helper, Value::Function(callee)) => {
            let is_same = |known: &Rc<Function>| Rc::ptr_eq(known, &callee);
            return match &previous {
                Value::Function(curried) if curried.curried_callee().is_some_and(is_same) => {
                    previous
                }
                _ => Value::Function(Function::curried(callee, arguments.clone())),
            };
        }
        (CurryKind::Component, Value::String(name)) if !name.is_empty() => Target::Named(name),
        (CurryKind::Component, Value::Component(inner))
        | (CurryKind::Modifier, Value::Modifier(inner)) => Target::Curried(inner),
        (_, Value::Undefined) => return Value::Undefined,
        _ => return Value::Null,
    };
    if let Value::Component(known) | Value::Modifier(known) = &previous {
        match (&known.target, &target) {
            (Target::Named(a), Target::Named(b)) if a == b => return previous,
            (Target::Curried(a), Target::Curried(b)) if Rc::ptr_eq(a, b) => return previous,
            _ => {}
        }
    }
    let definition = Rc::new(Definition {
        target,
        arguments: arguments.clone(),
    });
    match kind {
        CurryKind::Modifier => Value::Modifier(definition),
        _ => Value::Component(definition),
    }
}
