//! The state of a list: its items, their keys, and what it last saw of its array.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;

use hashbrown::HashTable;

use super::tree::Tree;
use super::{BlockId, Closure};
use crate::reactive::{Reference, Revision};
use crate::value::DOT;
use crate::{Tracker, Value};

pub(crate) struct List {
    /// Its value is an array for `each`, and a bare object for `each-in`.
    pub iterator: Reference,
    /// The iterator's value at the last sync.
    pub source: Value,
    pub synced_at: Revision,
    /// Renders one item.
    pub body: Closure,
    /// How many of the value and the index the body takes.
    pub parameters: u8,
    pub items: Vec<BlockId>,
    keying: Keying,
    by_key: HashTable<BlockId>,
    repeated_keys: usize,
    /// The items' values, kept only by an updater that diffs the changed window.
    pub values: Vec<Value>,
    pub epoch: u64,
}

pub(crate) struct Item {
    pub key: Key,
    pub value: Option<Reference>,
    pub index: Option<Reference>,
}

/// The nth repeat of a key is a key of its own.
#[derive(Clone, Default)]
pub(crate) struct Key {
    pub value: Value,
    pub repeat: u32,
}

enum Keying {
    Identity,
    /// An array's index, which needs no table.
    Position,
    PropertyName,
    Path(Box<[Rc<str>]>),
}

impl Key {
    #[inline]
    pub fn is_same(&self, other: &Key) -> bool {
        self.repeat == other.repeat && self.value.is_same_key(&other.value)
    }

    #[inline]
    fn hash(&self) -> u64 {
        self.value.key_hash() ^ u64::from(self.repeat).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

impl List {
    pub fn new(
        iterator: Reference,
        source: Value,
        key: &Value,
        body: Closure,
        parameters: u8,
        tracker: &Tracker,
    ) -> Self {
        let keying = tracker.untracked(|| {
            key.with_text(tracker, |path| match path {
                "" if matches!(key, Value::Null) => Keying::Identity,
                "@identity" => Keying::Identity,
                "@index" | "@key" if matches!(source, Value::Array(_)) => Keying::Position,
                "@index" | "@key" => Keying::PropertyName,
                _ => Keying::Path(path.split(DOT).map(Rc::from).collect()),
            })
        });
        let mut list = Self {
            iterator,
            source,
            synced_at: tracker.revision(),
            body,
            parameters,
            items: Vec::new(),
            keying,
            by_key: HashTable::new(),
            repeated_keys: 0,
            values: Vec::new(),
            epoch: 0,
        };
        list.items.reserve_exact(list.source_len());
        if !list.is_positional() {
            list.by_key = HashTable::with_capacity(list.source_len());
        }
        list
    }

    pub fn source_len(&self) -> usize {
        match &self.source {
            Value::Array(array) => array.untracked_items().len(),
            Value::Object(entries) => entries.entry_count(),
            _ => 0,
        }
    }

    /// The value at this position, and its index or property name.
    #[inline]
    pub fn entry(&self, position: usize) -> (Value, Value) {
        match &self.source {
            Value::Array(array) => {
                let value = array.untracked_items().get(position).cloned();
                (value.unwrap_or_default(), position.into())
            }
            Value::Object(entries) => {
                let (name, value) = entries.entry_at(position).unwrap_or_default();
                (value, name)
            }
            _ => Default::default(),
        }
    }

    pub fn is_positional(&self) -> bool {
        matches!(self.keying, Keying::Position)
    }

    pub fn has_repeated_keys(&self) -> bool {
        self.repeated_keys > 0
    }

    /// With `watch`, a later write to anything that the key read is noted by the tracker.
    #[inline]
    pub fn key_of(&self, value: &Value, index: &Value, watch: bool, tracker: &Tracker) -> Key {
        let value = match &self.keying {
            Keying::Identity => value.clone(),
            Keying::Path(_) if value.is_nullish() => value.clone(),
            Keying::Position | Keying::PropertyName => index.clone(),
            Keying::Path(path) => {
                let frame = watch.then(|| tracker.open());
                let first = value.get(&path[0], tracker);
                let key = path[1..]
                    .iter()
                    .fold(first, |value, key| value.get(key, tracker));
                if let Some(frame) = frame {
                    tracker.close_with(frame, |read| {
                        read.iter().for_each(|entry| entry.tag.mark_as_key())
                    });
                }
                key
            }
        };
        Key { value, repeat: 0 }
    }

    #[inline]
    pub fn find(&self, key: &Key, tree: &Tree) -> Option<BlockId> {
        self.by_key
            .find(key.hash(), |&id| tree.item(id).key.is_same(key))
            .copied()
    }

    #[inline]
    pub fn register(&mut self, id: BlockId, tree: &Tree) {
        if !self.is_positional() {
            let key = &tree.item(id).key;
            self.repeated_keys += usize::from(key.repeat > 0);
            self.by_key
                .insert_unique(key.hash(), id, |&id| tree.item(id).key.hash());
        }
    }

    pub fn unregister(&mut self, id: BlockId, tree: &Tree) {
        let key = &tree.item(id).key;
        if let Ok(entry) = self.by_key.find_entry(key.hash(), |&known| known == id) {
            self.repeated_keys -= usize::from(key.repeat > 0);
            entry.remove();
        }
    }
}
