//! A value that is computed again only when something that it read has been written.

use core::cell::{Cell, RefCell};

use super::{Revision, SubscriptionId, Tag, Tracker};
use crate::counts::Meter;
use crate::{Value, stack};

/// The snapshot of a memo that has never run.
const NEVER: Revision = 0;
/// The snapshot of a memo that nothing can make stale.
const ALWAYS: Revision = Revision::MAX;

#[derive(Default)]
pub(crate) struct Memo {
    state: RefCell<(Value, Option<Tag>)>,
    /// The latest revision at which the value is known to be right.
    snapshot: Cell<Revision>,
}

impl Memo {
    /// A value that only `assign` changes. With no tag it is constant.
    pub fn holding(value: Value, tag: Option<Tag>) -> Self {
        Self {
            state: RefCell::new((value, tag)),
            snapshot: Cell::new(ALWAYS),
        }
    }

    #[inline(always)]
    pub fn refresh<M: Meter>(&self, tracker: &Tracker, compute: impl FnOnce() -> Value) {
        let snapshot = self.snapshot.get();
        if snapshot < tracker.revision() {
            if snapshot == NEVER || self.changed_since::<M>(snapshot, tracker) {
                self.recompute(tracker, compute);
            } else {
                self.snapshot.set(tracker.revision());
            }
        }
    }

    /// After `refresh`. It consumes the tag, so that the reader sees the underlying writes.
    #[inline(always)]
    pub fn read(&self, tracker: &Tracker) -> Value {
        let (value, tag) = &*self.state.borrow();
        if let Some(tag) = tag {
            tracker.consume(tag);
        }
        value.clone()
    }

    #[inline(never)]
    fn recompute(&self, tracker: &Tracker, compute: impl FnOnce() -> Value) {
        if stack::is_low_at(tracker.open_frames()) {
            return stack::grow(|| self.recompute(tracker, compute));
        }
        let frame = tracker.open();
        let value = compute();
        let (last, tag) = &mut *self.state.borrow_mut();
        *tag = tracker.close(frame, tag.take());
        self.did_compute(tag, tracker);
        *last = value;
    }

    /// Takes a value that has just been computed elsewhere.
    pub fn keep(&self, value: Value, tag: Option<Tag>, tracker: &Tracker) {
        self.did_compute(&tag, tracker);
        self.state.replace((value, tag));
    }

    #[inline(always)]
    fn did_compute(&self, tag: &Option<Tag>, tracker: &Tracker) {
        self.snapshot.set(if tag.is_some() {
            tracker.revision()
        } else {
            ALWAYS
        });
    }

    #[inline]
    pub fn changed_since<M: Meter>(&self, snapshot: Revision, tracker: &Tracker) -> bool {
        let (_, tag) = &*self.state.borrow();
        tag.as_ref()
            .is_some_and(|tag| tag.value::<M>(tracker) > snapshot)
    }

    /// Known only after a read.
    #[inline]
    pub fn is_constant(&self) -> bool {
        self.snapshot.get() == ALWAYS && self.state.borrow().1.is_none()
    }

    #[inline]
    pub fn has_run(&self) -> bool {
        self.snapshot.get() != NEVER
    }

    #[inline]
    pub fn subscription_if_primitive(&self) -> Option<SubscriptionId> {
        let (value, tag) = &*self.state.borrow();
        tag.as_ref()
            .filter(|_| value.is_primitive())?
            .subscription()
    }

    pub fn tag(&self) -> Option<Tag> {
        self.state.borrow().1.clone()
    }

    pub fn peek(&self) -> Value {
        self.state.borrow().0.clone()
    }

    #[inline]
    pub fn assign(&self, new: &Value, tracker: &Tracker) {
        if let (value, Some(tag)) = &mut *self.state.borrow_mut()
            && !value.strictly_equals(new)
        {
            *value = new.clone();
            tag.dirty(tracker);
        }
    }
}
