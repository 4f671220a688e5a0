//! A reference is an expression bound to its operands, with the last value and the tag of that value.

use alloc::boxed::Box;
use alloc::rc::{Rc, Weak};
use alloc::vec::Vec;
use core::cell::RefCell;

use super::operator::Operator;
use super::{Arguments, Memo, Revision, SubscriptionId, Tag, Tracker};
use crate::counts::{Meter, Unmetered};
use crate::dom::Name;
use crate::program::CurryKind;
use crate::value::{Caching, DOT, Function, Object, curry};
use crate::{Error, MAX_RENDER_DEPTH, Value, stack};

#[derive(Clone)]
pub(crate) struct Reference(Rc<ReferenceCell>);

struct ReferenceCell {
    memo: Memo,
    kind: Kind,
    /// The length of the longest chain of operands below it. Reading and dropping recurse that deep.
    depth: u16,
    /// Sorted by name. Weak, because each child holds its parent.
    children: RefCell<Vec<(Name, Weak<ReferenceCell>)>>,
    #[cfg(debug_assertions)]
    _token: Rc<()>,
}

enum Kind {
    /// A literal, `this`, or a list item's value or index.
    Held,
    /// Its children are read once too, and kept.
    Unbound(RefCell<Vec<Reference>>),
    Property(Reference, Rc<str>),
    /// The commonest operator, with its operand inline.
    Truthy(Reference),
    Operator(Operator, Box<[Reference]>),
    Helper(Reference, Arguments),
    Hash(Arguments),
    Curry(CurryKind, Reference, Arguments),
    /// `(mut x)`: calling it through `fn` assigns to `x`.
    Mut(Reference),
}

impl Drop for ReferenceCell {
    #[inline]
    fn drop(&mut self) {
        // An unbound reference holds its children, so its depth says nothing of what it drops.
        let is_low = match self.kind {
            Kind::Unbound(_) => stack::is_low(),
            _ => stack::is_low_at(self.depth.into()),
        };
        if is_low {
            stack::drop_apart(core::mem::replace(&mut self.kind, Kind::Held));
        }
    }
}

impl Kind {
    #[inline]
    fn depth(&self) -> u16 {
        match self {
            Self::Held | Self::Unbound(_) => 0,
            Self::Property(operand, _) | Self::Truthy(operand) | Self::Mut(operand) => {
                operand.0.depth + 1
            }
            Self::Operator(_, operands) => depth_above(operands),
            Self::Hash(arguments) => depth_above(arguments.all()),
            Self::Helper(callee, arguments) | Self::Curry(_, callee, arguments) => {
                depth_above(arguments.all()).max(callee.0.depth + 1)
            }
        }
    }
}

fn depth_above(operands: &[Reference]) -> u16 {
    operands
        .iter()
        .fold(0, |depth, operand| depth.max(operand.0.depth + 1))
}

impl Reference {
    fn new(kind: Kind, memo: Memo, tracker: &Tracker) -> Self {
        Self::at_depth(kind.depth(), kind, memo, tracker)
    }

    fn at_depth(depth: u16, kind: Kind, memo: Memo, tracker: &Tracker) -> Self {
        if usize::from(depth) > MAX_RENDER_DEPTH {
            tracker.exceed_limit(Error::ChainTooLong);
            return Self::constant(Value::Undefined, tracker);
        }
        Self(Rc::new(ReferenceCell {
            memo,
            kind,
            depth,
            children: RefCell::default(),
            #[cfg(debug_assertions)]
            _token: tracker.reference_token.clone(),
        }))
    }

    fn computed(kind: Kind, tracker: &Tracker) -> Self {
        Self::new(kind, Memo::default(), tracker)
    }

    pub fn constant(value: Value, tracker: &Tracker) -> Self {
        Self::new(Kind::Held, Memo::holding(value, None), tracker)
    }

    pub fn unbound(value: Value, tracker: &Tracker) -> Self {
        Self::new(
            Kind::Unbound(RefCell::default()),
            Memo::holding(value, None),
            tracker,
        )
    }

    /// A list item's value or index, which list sync assigns.
    pub fn item(value: Value, tracker: &Tracker) -> Self {
        Self::new(
            Kind::Held,
            Memo::holding(value, Some(Tag::dirtyable())),
            tracker,
        )
    }

    pub fn property(parent: Reference, key: Rc<str>, tracker: &Tracker) -> Self {
        Self::computed(Kind::Property(parent, key), tracker)
    }

    pub fn truthy(operand: Reference, tracker: &Tracker) -> Self {
        Self::computed(Kind::Truthy(operand), tracker)
    }

    pub fn operator(operator: Operator, operands: Box<[Reference]>, tracker: &Tracker) -> Self {
        Self::computed(Kind::Operator(operator, operands), tracker)
    }

    pub fn helper(definition: Reference, arguments: Arguments, tracker: &Tracker) -> Self {
        Self::computed(Kind::Helper(definition, arguments), tracker)
    }

    pub fn hash(arguments: Arguments, tracker: &Tracker) -> Self {
        Self::computed(Kind::Hash(arguments), tracker)
    }

    pub fn curry(
        kind: CurryKind,
        inner: Reference,
        arguments: Arguments,
        tracker: &Tracker,
    ) -> Self {
        Self::computed(Kind::Curry(kind, inner, arguments), tracker)
    }

    pub fn mutable(target: Reference, tracker: &Tracker) -> Self {
        Self::computed(Kind::Mut(target), tracker)
    }

    /// `(fn ...)` reads its operands when it is called, so it is constant.
    pub fn bound_function(operands: Box<[Reference]>, tracker: &Tracker) -> Self {
        let depth = depth_above(&operands);
        let memo = Memo::holding(Value::Function(Function::bound(operands)), None);
        Self::at_depth(depth, Kind::Held, memo, tracker)
    }

    #[inline]
    pub fn read<M: Meter>(&self, tracker: &Tracker) -> Value {
        self.refresh::<M>(tracker);
        self.0.memo.read(tracker)
    }

    #[inline(always)]
    fn refresh<M: Meter>(&self, tracker: &Tracker) {
        self.0
            .memo
            .refresh::<M>(tracker, || self.compute::<M>(tracker))
    }

    fn compute<M: Meter>(&self, tracker: &Tracker) -> Value {
        let read = |reference: &Reference| reference.read::<M>(tracker);
        match &self.0.kind {
            Kind::Held | Kind::Unbound(_) => self.0.memo.peek(),
            Kind::Property(parent, key) => {
                read(parent).get_with::<M>(key, Caching::IfCached, tracker)
            }
            Kind::Truthy(operand) => Value::Bool(read(operand).is_truthy(tracker)),
            Kind::Operator(operator, operands) => {
                operator.apply(operands.len(), &|index| read(&operands[index]), tracker)
            }
            Kind::Helper(definition, arguments) => match read(definition) {
                Value::Function(helper) => {
                    tracker.or_fail(helper.call_as_helper::<M>(arguments, tracker))
                }
                _ => Value::Undefined,
            },
            Kind::Hash(arguments) => {
                Object::named(arguments.names(), &|index| read(&arguments.all()[index])).into()
            }
            Kind::Curry(kind, inner, arguments) => {
                curry(*kind, read(inner), arguments, self.0.memo.peek())
            }
            Kind::Mut(target) => read(target),
        }
    }

    /// Known only after a read.
    #[inline]
    pub fn is_constant(&self) -> bool {
        self.0.memo.is_constant()
    }

    /// Whether the last read gave a value newer than the snapshot.
    #[inline]
    pub fn changed_since<M: Meter>(&self, snapshot: Revision, tracker: &Tracker) -> bool {
        self.0.memo.changed_since::<M>(snapshot, tracker)
    }

    pub fn tag(&self) -> Option<Tag> {
        self.0.memo.tag()
    }

    #[inline]
    pub fn assign_item(&self, value: &Value, tracker: &Tracker) {
        self.0.memo.assign(value, tracker);
    }

    /// `self.key`, shared by all that ask while any of them holds it.
    pub fn child(&self, name: Name, key: &Rc<str>, tracker: &Tracker) -> Reference {
        if let Kind::Hash(arguments) = &self.0.kind
            && let Some(member) = arguments.named_reference(key)
        {
            return member.clone();
        }
        let mut children = self.0.children.borrow_mut();
        let found = children.binary_search_by_key(&name, |(name, _)| *name);
        if let Some(child) = found.ok().and_then(|index| children[index].1.upgrade()) {
            return Self(child);
        }
        let child = match &self.0.kind {
            Kind::Unbound(kept) => {
                let value = tracker.untracked(|| self.0.memo.peek().get(key, tracker));
                let child = Self::unbound(value, tracker);
                kept.borrow_mut().push(child.clone());
                child
            }
            _ => Self::property(self.clone(), key.clone(), tracker),
        };
        let entry = (name, Rc::downgrade(&child.0));
        match found {
            Ok(index) => children[index] = entry,
            Err(index) => children.insert(index, entry),
        }
        child
    }

    /// Whether `child` can mean something other than a property of the present value.
    #[inline]
    pub fn has_own_children(&self) -> bool {
        matches!(self.0.kind, Kind::Hash(_) | Kind::Unbound(_))
    }

    /// Whether the value is `===` the other. Where it can, this depends only on the
    /// writes that change the answer. A modifier would notice that, so only holes use it.
    pub fn equals_by_value<M: Meter>(&self, other: &Value, tracker: &Tracker) -> bool {
        match &self.0.kind {
            Kind::Property(parent, key) if parent.is_constant() => parent
                .read::<M>(tracker)
                .property_equals::<M>(key, other, tracker),
            _ => self.read::<M>(tracker).strictly_equals(other),
        }
    }

    /// `read`, except that a comparison with a property of `this` goes through `equals_by_value`.
    #[inline]
    pub fn read_by_value<M: Meter>(&self, tracker: &Tracker) -> Value {
        if let Kind::Operator(operator @ (Operator::Eq | Operator::Neq), operands) = &self.0.kind
            && let [left, right] = &**operands
            && let Some((shared, own)) = [(right, left), (left, right)]
                .into_iter()
                .find(|(shared, own)| shared.is_property_of_constant() && !own.is_constant())
        {
            let equal = shared.equals_by_value::<M>(&own.read::<M>(tracker), tracker);
            return Value::Bool(equal == (*operator == Operator::Eq));
        }
        self.read::<M>(tracker)
    }

    fn is_property_of_constant(&self) -> bool {
        matches!(&self.0.kind, Kind::Property(parent, _) if parent.is_constant())
    }

    #[inline]
    pub fn subscription_if_primitive<M: Meter>(&self, tracker: &Tracker) -> Option<SubscriptionId> {
        self.refresh::<M>(tracker);
        self.0.memo.subscription_if_primitive()
    }

    #[inline]
    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    #[inline]
    pub fn as_constant(&self) -> Option<Value> {
        self.is_constant().then(|| self.0.memo.peek())
    }

    /// Takes this for its first read, which depended on all that the one open frame has consumed.
    pub fn start_with(&self, value: Value, tracker: &Tracker) {
        self.0
            .memo
            .keep(value, tracker.tag_of_open_frame(), tracker);
    }

    pub fn is_mutable(&self) -> bool {
        matches!(self.0.kind, Kind::Mut(_))
    }

    /// Writes through `(mut ...)`.
    pub fn assign(&self, value: Value, tracker: &Tracker) -> Result<(), Error> {
        let read = |reference: &Reference| reference.read::<Unmetered>(tracker);
        match &self.0.kind {
            Kind::Mut(target) => stack::descend(|| target.assign(value, tracker)),
            Kind::Property(parent, key) => read(parent).set(key, value, tracker),
            Kind::Operator(Operator::Get, operands) if operands.len() >= 2 => {
                let path = read(&operands[1]).to_js_string(tracker);
                match path.rsplit_once(DOT) {
                    Some((parents, key)) => read(&operands[0])
                        .get_path(parents, tracker)
                        .set(key, value, tracker),
                    None => read(&operands[0]).set(&path, value, tracker),
                }
            }
            Kind::Held if !self.is_constant() => {
                self.assign_item(&value, tracker);
                Ok(())
            }
            _ => Err(Error::WrongType {
                expected: "a path for `mut` to assign to",
                found: "computed",
            }),
        }
    }
}
