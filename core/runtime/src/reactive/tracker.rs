//! The revision clock and the stack of tracking frames, which Glimmer keeps in module state.

#[cfg(debug_assertions)]
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};

use super::tag::{INITIAL, Revision, Tag};
use crate::counts::Counters;
use crate::numbers::{Numbers, Portable};
use crate::{Error, MAX_RENDER_DEPTH, Value, stack};

/// No getter runs until the outermost has returned. Otherwise a cycle of getters that branches
/// would meet the limit again and again.
const UNWINDING: u32 = u32::MAX;

/// The context of every tracked read and write. Tracked values belong to the
/// first tracker that reads them, so two engines never share state.
pub struct Tracker {
    revision: Cell<Revision>,
    last_key_write: Cell<Revision>,
    depth: Cell<u32>,
    open_getters: Cell<u32>,
    /// The tags of all open frames, outermost first.
    consumed: RefCell<Vec<Consumed>>,
    /// The start of the chain of written tags that a routing updater subscribes to.
    pub(super) written: Cell<Option<Tag>>,
    error: RefCell<Option<Error>>,
    is_over_limit: Cell<bool>,
    logged: RefCell<Vec<String>>,
    /// Where `Value::build_string` writes.
    pub(crate) scratch: Cell<String>,
    pub(crate) numbers: &'static dyn Numbers,
    pub(crate) counters: Counters,
    #[cfg(debug_assertions)]
    pub(super) reference_token: Rc<()>,
}

pub(crate) struct Consumed {
    pub tag: Tag,
    outer_frame: u32,
}

/// An open tracking frame. Frames close in the reverse order of opening.
#[must_use]
pub(crate) struct Frame(usize);

impl Default for Tracker {
    fn default() -> Self {
        Self::new(&Portable)
    }
}

/// Link by link, since a long chain would not fit the stack.
impl Drop for Tracker {
    fn drop(&mut self) {
        let mut written = self.take_written();
        while let Some(tag) = written {
            written = tag.leave_chain();
        }
    }
}

impl Tracker {
    pub(crate) fn new(numbers: &'static dyn Numbers) -> Self {
        Self {
            revision: Cell::new(INITIAL),
            last_key_write: Cell::new(INITIAL),
            depth: Cell::default(),
            open_getters: Cell::default(),
            consumed: RefCell::default(),
            written: Cell::default(),
            error: RefCell::default(),
            is_over_limit: Cell::default(),
            logged: RefCell::default(),
            scratch: Cell::default(),
            numbers,
            counters: Counters::default(),
            #[cfg(debug_assertions)]
            reference_token: Rc::default(),
        }
    }

    #[inline]
    pub(crate) fn revision(&self) -> Revision {
        self.revision.get()
    }

    #[inline]
    pub(crate) fn advance(&self) -> Revision {
        self.revision.set(self.revision() + 1);
        self.revision()
    }

    #[inline]
    pub(super) fn open_frames(&self) -> u32 {
        self.depth.get()
    }

    #[inline]
    pub(crate) fn is_tracking(&self) -> bool {
        self.depth.get() > 0
    }

    #[inline]
    pub(crate) fn consume(&self, tag: &Tag) {
        let depth = self.depth.get();
        // With no frame open both are 0.
        if tag.frame().get() != depth {
            self.consumed.borrow_mut().push(Consumed {
                tag: tag.clone(),
                outer_frame: tag.frame().replace(depth),
            });
        }
    }

    /// Consumes a property's tag, which exists only once a frame has read it.
    #[inline]
    pub(crate) fn consume_lazy(&self, tag: &mut Option<Tag>) {
        if self.is_tracking() {
            self.consume(tag.get_or_insert_with(Tag::dirtyable));
        }
    }

    #[inline]
    pub(crate) fn open(&self) -> Frame {
        self.depth.set(self.depth.get() + 1);
        Frame(self.consumed.borrow().len())
    }

    /// Closes the frame and lends the tags that it gathered.
    #[inline]
    pub(crate) fn close_with<R>(&self, frame: Frame, read: impl FnOnce(&[Consumed]) -> R) -> R {
        self.depth.set(self.depth.get() - 1);
        let mut consumed = self.consumed.borrow_mut();
        let result = read(&consumed[frame.0..]);
        while consumed.len() > frame.0
            && let Some(Consumed { tag, outer_frame }) = consumed.pop()
        {
            tag.frame().set(outer_frame);
        }
        result
    }

    /// Closes the frame and gives one tag for it. `previous` is the tag of its last run.
    #[inline]
    pub(crate) fn close(&self, frame: Frame, previous: Option<Tag>) -> Option<Tag> {
        self.close_with(frame, |consumed| Tag::combine(consumed, previous))
    }

    pub(super) fn tag_of_open_frame(&self) -> Option<Tag> {
        debug_assert_eq!(
            self.depth.get(),
            1,
            "a routed slot's frame is the outermost"
        );
        Tag::combine(&self.consumed.borrow(), None)
    }

    pub(crate) fn untracked<R>(&self, read: impl FnOnce() -> R) -> R {
        let frame = self.open();
        let result = read();
        self.close_with(frame, |_| result)
    }

    /// Runs a getter, which may read others. Their chain has the same limit as one of expressions.
    #[inline]
    pub(crate) fn run_getter(&self, getter: impl FnOnce() -> Result<Value, Error>) -> Value {
        let level = self.open_getters.get();
        if level >= MAX_RENDER_DEPTH as u32 {
            self.open_getters.set(UNWINDING);
            self.exceed_limit(Error::ChainTooLong);
            return Value::Undefined;
        }
        if stack::is_low_at(level) {
            return stack::grow(|| self.run_getter(getter));
        }
        self.open_getters.set(level + 1);
        let value = self.or_fail(getter());
        if level == 0 || self.open_getters.get() != UNWINDING {
            self.open_getters.set(level);
        }
        value
    }

    pub(super) fn note_key_write(&self) {
        self.last_key_write.set(self.revision());
    }

    pub(crate) fn last_key_write(&self) -> Revision {
        self.last_key_write.get()
    }

    /// The first of the chain. `Tag::leave_chain` gives the next.
    #[inline]
    pub(crate) fn take_written(&self) -> Option<Tag> {
        self.written.take()
    }

    /// Keeps the first error for the end of the pass.
    #[cold]
    pub(crate) fn fail(&self, error: Error) {
        self.error.borrow_mut().get_or_insert(error);
    }

    /// Until the error is returned, no component renders and no string is joined.
    /// Otherwise a recursion that branches would meet the limit again and again.
    #[cold]
    pub(crate) fn exceed_limit(&self, error: Error) {
        self.is_over_limit.set(true);
        self.fail(error);
    }

    #[inline]
    pub(crate) fn is_over_limit(&self) -> bool {
        self.is_over_limit.get()
    }

    pub(crate) fn or_fail<T: Default>(&self, result: Result<T, Error>) -> T {
        result.unwrap_or_else(|error| {
            self.fail(error);
            T::default()
        })
    }

    #[inline]
    pub(crate) fn take_error(&self) -> Result<(), Error> {
        if self.error.borrow().is_none() {
            return Ok(());
        }
        self.is_over_limit.set(false);
        self.error.take().map_or(Ok(()), Err)
    }

    pub(super) fn log(&self, line: String) {
        self.logged.borrow_mut().push(line);
    }

    #[inline]
    pub(crate) fn take_log(&self) -> Option<Vec<String>> {
        let mut lines = self.logged.borrow_mut();
        (!lines.is_empty()).then(|| core::mem::take(&mut *lines))
    }

    pub(crate) fn live_references(&self) -> usize {
        #[cfg(debug_assertions)]
        return Rc::strong_count(&self.reference_token) - 1;
        #[cfg(not(debug_assertions))]
        0
    }
}
