//! A tracked array. One tag stands for all of it.

use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::{Cell, Ref, RefCell};
use core::ops::Range;

use super::Value;
use crate::reactive::Tag;
use crate::{Error, Tracker, stack};

pub struct Array {
    items: RefCell<Vec<Value>>,
    tag: RefCell<Option<Tag>>,
    /// Made by `(array)`: nothing writes it, so reading it consumes nothing.
    frozen: bool,
    /// An array that holds itself prints as nothing there.
    joining: Cell<bool>,
    log: Cell<WriteLog>,
}

/// All writes since a list last looked, merged into one window.
#[derive(Clone, Copy, Default)]
struct WriteLog {
    /// Goes up with the first write after each look.
    epoch: u64,
    is_open: bool,
    untouched_head: usize,
    untouched_tail: usize,
}

impl Drop for Array {
    #[inline]
    fn drop(&mut self) {
        if stack::is_low() {
            stack::drop_apart(self.items.take());
        }
    }
}

impl Array {
    pub fn new(items: Vec<Value>) -> Rc<Self> {
        Self::build(items, false)
    }

    pub(crate) fn frozen(items: Vec<Value>) -> Rc<Self> {
        Self::build(items, true)
    }

    fn build(items: Vec<Value>, frozen: bool) -> Rc<Self> {
        Rc::new(Self {
            items: RefCell::new(items),
            tag: RefCell::default(),
            frozen,
            joining: Cell::default(),
            log: Cell::default(),
        })
    }

    /// Borrows the items. Drop the borrow before writing to this array.
    pub fn items(&self, tracker: &Tracker) -> Ref<'_, [Value]> {
        if !self.frozen {
            tracker.consume_lazy(&mut self.tag.borrow_mut());
        }
        self.untracked_items()
    }

    #[inline]
    pub(crate) fn untracked_items(&self) -> Ref<'_, [Value]> {
        Ref::map(self.items.borrow(), Vec::as_slice)
    }

    pub fn len(&self, tracker: &Tracker) -> usize {
        self.items(tracker).len()
    }

    pub fn is_empty(&self, tracker: &Tracker) -> bool {
        self.len(tracker) == 0
    }

    /// The item, or `undefined` past the end.
    pub fn get(&self, index: usize, tracker: &Tracker) -> Value {
        self.items(tracker).get(index).cloned().unwrap_or_default()
    }

    pub fn set(&self, index: usize, value: Value, tracker: &Tracker) -> Result<(), Error> {
        let mut items = self.items.borrow_mut();
        let item = items.get_mut(index).ok_or_else(out_of_range)?;
        if !item.is_same(&value) {
            *item = value;
            self.wrote(index, items.len() - index - 1, tracker);
        }
        Ok(())
    }

    pub fn swap(&self, a: usize, b: usize, tracker: &Tracker) -> Result<(), Error> {
        let mut items = self.items.borrow_mut();
        let tail = items
            .len()
            .checked_sub(a.max(b).saturating_add(1))
            .ok_or_else(out_of_range)?;
        if !items[a].is_same(&items[b]) {
            items.swap(a, b);
            self.wrote(a.min(b), tail, tracker);
        }
        Ok(())
    }

    /// Replaces a range. If that leaves the array as it was, it dirties nothing.
    pub fn splice(
        &self,
        range: Range<usize>,
        values: Vec<Value>,
        tracker: &Tracker,
    ) -> Result<(), Error> {
        let mut items = self.items.borrow_mut();
        let old = items.get(range.clone()).ok_or_else(out_of_range)?;
        if old.len() != values.len() || old.iter().zip(&values).any(|(old, new)| !old.is_same(new))
        {
            self.wrote(range.start, items.len() - range.end, tracker);
            items.splice(range, values);
        }
        Ok(())
    }

    pub fn extend(&self, values: Vec<Value>, tracker: &Tracker) {
        if !values.is_empty() {
            let mut items = self.items.borrow_mut();
            self.wrote(items.len(), 0, tracker);
            items.extend(values);
        }
    }

    fn wrote(&self, head: usize, tail: usize, tracker: &Tracker) {
        let log = self.log.get();
        self.log.set(WriteLog {
            epoch: log.epoch + u64::from(!log.is_open),
            is_open: true,
            untouched_head: if log.is_open {
                log.untouched_head.min(head)
            } else {
                head
            },
            untouched_tail: if log.is_open {
                log.untouched_tail.min(tail)
            } else {
                tail
            },
        });
        match &*self.tag.borrow() {
            Some(tag) => tag.dirty(tracker),
            // A full walk prints an array outside any frame, so it may be shown and have no tag.
            None => _ = tracker.advance(),
        }
    }

    /// How many items at the start and at the end are surely as they were at the look that
    /// left `epoch`, which is then moved on. Either count may exceed the length.
    pub(crate) fn untouched_since(&self, epoch: &mut u64) -> (usize, usize) {
        let log = self.log.get();
        self.log.set(WriteLog {
            is_open: false,
            ..log
        });
        match log.epoch.wrapping_sub(core::mem::replace(epoch, log.epoch)) {
            0 => (usize::MAX, 0),
            1 => (log.untouched_head, log.untouched_tail),
            _ => (0, 0),
        }
    }

    pub(crate) fn entries(&self, tracker: &Tracker) -> Vec<(Rc<str>, Value)> {
        // Ember tracks the reads of the elements but not of their keys, so it misses a first element.
        if self.untracked_items().is_empty() {
            return Vec::new();
        }
        let name = |index: usize| Rc::from(itoa::Buffer::new().format(index as u32));
        let items = self.items(tracker);
        items
            .iter()
            .enumerate()
            .map(|(index, item)| (name(index), item.clone()))
            .collect()
    }

    pub(super) fn join(&self, tracker: &Tracker) -> String {
        let mut joined = String::new();
        if self.joining.replace(true) {
            return joined;
        }
        for (index, item) in self.items(tracker).iter().enumerate() {
            if index > 0 {
                joined.push(',');
            }
            item.with_text(tracker, |text| joined.push_str(text));
        }
        self.joining.set(false);
        joined
    }
}

#[cold]
fn out_of_range() -> Error {
    Error::WrongType {
        expected: "an index within the array",
        found: "out of range",
    }
}
