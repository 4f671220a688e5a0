//! A tag's value is the revision at which anything under it was last written.
//! Glimmer's constant tag is `None`.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::cell::{Cell, RefCell};

use super::{Consumed, Frame, Tracker};
use crate::arena::Id;
use crate::counts::{Meter, Unmetered};
use crate::stack;

pub(crate) type Revision = u64;

/// A tag's entry in a routing updater's subscriptions.
pub(crate) type SubscriptionId = Id<Tag>;

pub(super) const INITIAL: Revision = 1;

#[derive(Clone)]
pub(crate) struct Tag(Rc<TagCell>);

struct TagCell {
    value: Cell<Revision>,
    /// The depth of the innermost open frame that has consumed it, which makes each frame a set.
    frame: Cell<u32>,
    subscription: Cell<Option<SubscriptionId>>,
    /// The revision for which a derived tag's value is memoised.
    checked: Cell<Revision>,
    kind: Kind,
}

enum Kind {
    Dirtyable {
        report: Cell<Report>,
        next_written: Cell<Option<Tag>>,
        /// A list has read its property as a key.
        is_key: Cell<bool>,
    },
    Pair([Tag; 2]),
    Many(Box<[Tag]>),
    /// A modifier's tag, which follows what the modifier last read.
    Updatable(Box<Updatable>),
}

/// Whether a write puts the tag in the tracker's chain of written ones.
#[derive(Clone, Copy, PartialEq)]
enum Report {
    Never,
    NextWrite,
    /// It is in the chain, before `next_written`.
    Made,
}

#[derive(Default)]
struct Updatable {
    child: RefCell<Option<Tag>>,
    /// The child's value when it was adopted. Adopting is not itself a change.
    adopted_at: Cell<Option<Revision>>,
}

impl Drop for TagCell {
    #[inline]
    fn drop(&mut self) {
        if !matches!(self.kind, Kind::Dirtyable { .. }) && stack::is_low() {
            stack::drop_apart(core::mem::replace(
                &mut self.kind,
                Kind::Many(Box::default()),
            ));
        }
    }
}

impl Tag {
    fn new(kind: Kind) -> Self {
        Self(Rc::new(TagCell {
            value: Cell::new(INITIAL),
            frame: Cell::new(0),
            subscription: Cell::new(None),
            checked: Cell::new(0),
            kind,
        }))
    }

    pub fn dirtyable() -> Self {
        Self::new(Kind::Dirtyable {
            report: Cell::new(Report::Never),
            next_written: Cell::default(),
            is_key: Cell::new(false),
        })
    }

    pub fn updatable() -> Self {
        Self::new(Kind::Updatable(Box::default()))
    }

    /// One tag for all of `consumed`. Most recomputations read what they read
    /// before, and then `previous` serves again.
    #[inline]
    pub(super) fn combine(consumed: &[Consumed], previous: Option<Tag>) -> Option<Tag> {
        let tags = || consumed.iter().map(|entry| &entry.tag);
        match consumed {
            [] => None,
            [only] => previous
                .filter(|tag| *tag == only.tag)
                .or_else(|| Some(only.tag.clone())),
            _ if previous
                .as_ref()
                .is_some_and(|tag| tags().eq(tag.combined())) =>
            {
                previous
            }
            [a, b] => Some(Self::new(Kind::Pair([a.tag.clone(), b.tag.clone()]))),
            _ => Some(Self::new(Kind::Many(tags().cloned().collect()))),
        }
    }

    fn combined(&self) -> &[Tag] {
        match &self.0.kind {
            Kind::Pair(tags) => tags,
            Kind::Many(tags) => tags,
            Kind::Dirtyable { .. } | Kind::Updatable(_) => &[],
        }
    }

    /// Lends the tags that this one is derived from.
    pub fn with_inputs<R>(&self, read: impl FnOnce(&[Tag]) -> R) -> R {
        match &self.0.kind {
            Kind::Updatable(updatable) => read(updatable.child.borrow().as_slice()),
            _ => read(self.combined()),
        }
    }

    pub fn is_derived(&self) -> bool {
        !matches!(self.0.kind, Kind::Dirtyable { .. })
    }

    #[inline]
    pub fn value<M: Meter>(&self, tracker: &Tracker) -> Revision {
        self.value_at::<M>(0, tracker)
    }

    /// `level` counts the derived tags that are being refreshed above this one.
    #[inline]
    fn value_at<M: Meter>(&self, level: u32, tracker: &Tracker) -> Revision {
        M::count(&tracker.counters.tags_validated);
        if self.is_derived() && self.0.checked.get() != tracker.revision() {
            self.refresh::<M>(level, tracker);
        }
        self.0.value.get()
    }

    fn refresh<M: Meter>(&self, level: u32, tracker: &Tracker) {
        if stack::is_low_at(level) {
            return stack::grow(|| self.refresh::<M>(level, tracker));
        }
        let cell = &*self.0;
        cell.checked.set(tracker.revision());
        let value = |tag: &Tag| tag.value_at::<M>(level + 1, tracker);
        let newest = match &cell.kind {
            Kind::Dirtyable { .. } => return,
            Kind::Pair([a, b]) => value(a).max(value(b)),
            Kind::Many(tags) => tags.iter().map(value).fold(INITIAL, Revision::max),
            Kind::Updatable(updatable) => {
                let newest = updatable.child.borrow().as_ref().map_or(INITIAL, value);
                if updatable.adopted_at.get() == Some(newest) {
                    return;
                }
                updatable.adopted_at.set(None);
                newest
            }
        };
        cell.value.set(newest);
    }

    /// Closes the frame and follows what it read. Gives whether that is another tag than before.
    pub fn adopt(&self, frame: Frame, tracker: &Tracker) -> bool {
        let Kind::Updatable(updatable) = &self.0.kind else {
            unreachable!("only a modifier's tag adopts")
        };
        let child = &mut *updatable.child.borrow_mut();
        let previous = child.take();
        *child = tracker.close(frame, previous.clone());
        updatable
            .adopted_at
            .set(child.as_ref().map(|tag| tag.value::<Unmetered>(tracker)));
        previous != *child
    }

    #[inline]
    pub fn dirty(&self, tracker: &Tracker) {
        self.0.value.set(tracker.advance());
        if let Kind::Dirtyable {
            report,
            next_written,
            is_key,
        } = &self.0.kind
        {
            if is_key.get() {
                tracker.note_key_write();
            }
            if report.get() == Report::NextWrite {
                report.set(Report::Made);
                next_written.set(tracker.written.replace(Some(self.clone())));
            }
        }
    }

    /// Gives the next written tag.
    #[inline]
    pub fn leave_chain(&self) -> Option<Tag> {
        let Kind::Dirtyable {
            report,
            next_written,
            ..
        } = &self.0.kind
        else {
            return None;
        };
        report.set(self.wanted_report());
        next_written.take()
    }

    /// From now on, writing anything under this tag tells lists that a key may have changed.
    pub fn mark_as_key(&self) {
        match &self.0.kind {
            Kind::Dirtyable { is_key, .. } => is_key.set(true),
            _ => stack::descend(|| {
                self.with_inputs(|inputs| inputs.iter().for_each(Tag::mark_as_key))
            }),
        }
    }

    #[inline]
    pub fn subscription(&self) -> Option<SubscriptionId> {
        self.0.subscription.get()
    }

    /// Also decides whether the next write is reported.
    #[inline]
    pub fn set_subscription(&self, subscription: Option<SubscriptionId>) {
        self.0.subscription.set(subscription);
        if let Kind::Dirtyable { report, .. } = &self.0.kind
            && report.get() != Report::Made
        {
            report.set(self.wanted_report());
        }
    }

    #[inline]
    fn wanted_report(&self) -> Report {
        match self.subscription() {
            Some(_) => Report::NextWrite,
            None => Report::Never,
        }
    }

    pub fn is_shared(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }

    #[inline]
    pub(super) fn frame(&self) -> &Cell<u32> {
        &self.0.frame
    }
}

impl PartialEq for Tag {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
