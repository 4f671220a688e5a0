//! A tracked object: a tag for each key, present or not, and one for its list of keys.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Value, array_index};
use crate::counts::{Meter, Unmetered};
use crate::reactive::{Memo, SubscriptionId, Tag};
use crate::sort::sort;
use crate::{Error, Tracker, stack};

/// Up to this many keys, a scan beats a hash.
const SCANNED_KEYS: usize = 8;

pub struct Object {
    table: RefCell<Table>,
    /// Made by `(hash)`: it has no prototype, and nothing writes it.
    bare: bool,
}

#[derive(Default)]
struct Table {
    properties: Vec<Property>,
    rare: Option<Box<Rare>>,
}

struct Property {
    key: Rc<str>,
    content: Content,
    tag: Option<Tag>,
}

enum Content {
    /// Read but never set, and kept for its tag.
    Absent,
    Value(Value),
    Getter(Rc<Getter>),
}

/// Whether a read goes through a getter's own cache.
#[derive(Clone, Copy)]
pub(crate) enum Caching {
    Never,
    /// For a reference, which is a cache itself, but may share the getter with holes.
    IfCached,
    /// For a hole, which has no cache.
    Always,
}

type GetterBody = dyn Fn(&Object, &Tracker) -> Result<Value, Error>;

struct Getter {
    body: Box<GetterBody>,
    memo: Memo,
}

/// What most objects never need.
#[derive(Default)]
struct Rare {
    /// Positions by key, once there are too many to scan.
    index: HashTable<u32>,
    keys_tag: Option<Tag>,
    /// A tag for each hash of a key and a value that the key has been compared with.
    comparisons: HashTable<(u64, Tag)>,
}

impl Drop for Object {
    #[inline]
    fn drop(&mut self) {
        if stack::is_low() {
            stack::drop_apart(self.table.take());
        }
    }
}

impl Object {
    /// Keys passed as `Rc<str>` are shared, not copied.
    pub fn new<K: Into<Rc<str>>>(entries: impl IntoIterator<Item = (K, Value)>) -> Rc<Self> {
        Self::build(
            &mut entries.into_iter().map(|(key, value)| (key.into(), value)),
            false,
        )
    }

    pub fn empty() -> Rc<Self> {
        Self::build(&mut core::iter::empty(), false)
    }

    pub(crate) fn bare(entries: Vec<(Rc<str>, Value)>) -> Rc<Self> {
        Self::build(&mut entries.into_iter(), true)
    }

    /// The bare object of some named arguments.
    pub(crate) fn named(names: &[Rc<str>], read: &dyn Fn(usize) -> Value) -> Rc<Self> {
        Self::build(
            &mut (0..names.len()).map(|at| (names[at].clone(), read(at))),
            true,
        )
    }

    fn build(entries: &mut dyn Iterator<Item = (Rc<str>, Value)>, bare: bool) -> Rc<Self> {
        let mut table = Table::default();
        table.properties.reserve_exact(entries.size_hint().0);
        for (key, value) in entries {
            match table.position(&key) {
                Some(position) => table.properties[position].content = Content::Value(value),
                None => drop(table.push(key, Content::Value(value), None)),
            }
        }
        let table = RefCell::new(table);
        Rc::new(Self { table, bare })
    }

    pub(crate) fn is_bare(&self) -> bool {
        self.bare
    }

    /// Each arm returns its value directly, since moving one that has just been written stalls a core.
    #[inline(always)]
    fn read(
        &self,
        find: impl FnOnce(&mut Table) -> Option<usize>,
        tracker: &Tracker,
        compute: impl FnOnce(&Getter) -> Value,
    ) -> Value {
        let mut table = self.table.borrow_mut();
        let Some(position) = find(&mut table) else {
            return Value::Undefined;
        };
        let property = &mut table.properties[position];
        if !self.bare {
            tracker.consume_lazy(&mut property.tag);
        }
        match &property.content {
            Content::Value(value) => value.clone(),
            Content::Absent => Value::Undefined,
            Content::Getter(getter) => {
                let getter = getter.clone();
                drop(table);
                compute(&getter)
            }
        }
    }

    /// A missing key is added if its reader needs its tag.
    #[inline(always)]
    fn find(&self, key: &str, table: &mut Table, tracker: &Tracker) -> Option<usize> {
        table.position(key).or_else(|| {
            (!self.bare && tracker.is_tracking())
                .then(|| table.push(key.into(), Content::Absent, None))
        })
    }

    /// The value, or `undefined`. A getter that fails gives `undefined` and fails the pass.
    pub fn get(&self, key: &str, tracker: &Tracker) -> Value {
        self.get_with::<Unmetered>(key, Caching::Never, tracker)
    }

    pub(super) fn get_with<M: Meter>(
        &self,
        key: &str,
        caching: Caching,
        tracker: &Tracker,
    ) -> Value {
        self.read(
            |table| self.find(key, table, tracker),
            tracker,
            |getter| self.compute::<M>(getter, caching, tracker),
        )
    }

    /// By position, for a hole.
    #[inline(never)]
    pub(crate) fn get_at<M: Meter>(&self, position: u32, tracker: &Tracker) -> Value {
        self.read(
            |_| Some(position as usize),
            tracker,
            |getter| self.compute::<M>(getter, Caching::Always, tracker),
        )
    }

    #[inline(never)]
    fn compute<M: Meter>(&self, getter: &Getter, caching: Caching, tracker: &Tracker) -> Value {
        let run = || tracker.run_getter(|| (getter.body)(self, tracker));
        match caching {
            Caching::Never => return run(),
            Caching::IfCached if !getter.memo.has_run() => return run(),
            Caching::IfCached | Caching::Always => getter.memo.refresh::<M>(tracker, run),
        }
        getter.memo.read(tracker)
    }

    /// `None` for a getter or a missing key. A key that has been set keeps its position.
    pub(crate) fn position_of_stored(&self, key: &str) -> Option<u32> {
        let table = self.table.borrow();
        let position = table.position(key)?;
        matches!(table.properties[position].content, Content::Value(_)).then_some(position as u32)
    }

    pub(crate) fn key_at(&self, position: u32) -> Rc<str> {
        self.table.borrow().properties[position as usize]
            .key
            .clone()
    }

    #[inline]
    pub(crate) fn subscription_if_primitive(&self, position: u32) -> Option<SubscriptionId> {
        let property = &self.table.borrow().properties[position as usize];
        let is_primitive =
            matches!(&property.content, Content::Value(value) if value.is_primitive());
        property
            .tag
            .as_ref()
            .filter(|_| is_primitive)?
            .subscription()
    }

    /// Setting the value that is already there dirties nothing.
    pub fn set(&self, key: &str, value: Value, tracker: &Tracker) {
        let mut table = self.table.borrow_mut();
        let position = table.position(key);
        let Table { properties, rare } = &mut *table;
        match position.map(|position| &mut properties[position]) {
            Some(Property {
                content: Content::Value(old),
                tag,
                ..
            }) => {
                if old.is_same(&value) {
                    return;
                }
                if let Some(rare) = rare {
                    rare.dirty_comparisons(key, [old, &value], tracker);
                }
                *old = value;
                if let Some(tag) = tag {
                    tag.dirty(tracker);
                }
            }
            None
            | Some(Property {
                content: Content::Absent,
                ..
            }) if matches!(value, Value::Undefined) => {}
            _ => table.define(key, Content::Value(value), tracker),
        }
    }

    /// Defines a computed property. Its readers depend on whatever it reads.
    pub fn define_getter(
        &self,
        key: &str,
        tracker: &Tracker,
        body: impl Fn(&Object, &Tracker) -> Result<Value, Error> + 'static,
    ) {
        let getter = Getter {
            body: Box::new(body),
            memo: Memo::default(),
        };
        self.table
            .borrow_mut()
            .define(key, Content::Getter(Rc::new(getter)), tracker);
    }

    /// In JavaScript's order: indexes, then the rest as they were added.
    pub fn keys(&self, tracker: &Tracker) -> Vec<Rc<str>> {
        let mut table = self.table.borrow_mut();
        if !self.bare && tracker.is_tracking() {
            tracker.consume_lazy(&mut table.rare.get_or_insert_default().keys_tag);
        }
        let properties = &table.properties;
        let present = || {
            (0..properties.len()).filter(|&at| !matches!(properties[at].content, Content::Absent))
        };
        let index = |at: usize| array_index(&properties[at].key);
        let mut indexes: Vec<u64> = present()
            .filter_map(|at| Some((index(at)? as u64) << 32 | at as u64))
            .collect();
        sort(&mut indexes);
        let indexes = indexes.into_iter().map(|entry| entry as u32 as usize);
        let positions = indexes.chain(present().filter(|&at| index(at).is_none()));
        positions.map(|at| properties[at].key.clone()).collect()
    }

    pub fn entries(&self, tracker: &Tracker) -> Vec<(Rc<str>, Value)> {
        let keys = self.keys(tracker).into_iter();
        keys.map(|key| (key.clone(), self.get(&key, tracker)))
            .collect()
    }

    /// A bare object's entry, by the order in which they were given.
    pub(crate) fn entry_at(&self, position: usize) -> Option<(Value, Value)> {
        match self.table.borrow().properties.get(position)? {
            Property {
                key,
                content: Content::Value(value),
                ..
            } => Some((key.clone().into(), value.clone())),
            _ => None,
        }
    }

    pub(crate) fn entry_count(&self) -> usize {
        self.table.borrow().properties.len()
    }

    /// Whether a stored property is `===` the other. The reader then depends on writes from
    /// or to that value alone, so a new selection wakes two rows and not all.
    pub(super) fn watch_equality(
        &self,
        key: &str,
        other: &Value,
        tracker: &Tracker,
    ) -> Option<bool> {
        let mut table = self.table.borrow_mut();
        let Content::Value(value) = &table.properties[table.position(key)?].content else {
            return None;
        };
        let equal = value.strictly_equals(other);
        if !self.bare {
            let rare = table.rare.get_or_insert_default();
            tracker.consume(rare.comparison_tag(comparison_hash(key, other)));
        }
        Some(equal)
    }
}

impl Table {
    // The page keeps one copy, for its size.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn position(&self, key: &str) -> Option<usize> {
        if self.properties.len() > SCANNED_KEYS {
            return self.indexed_position(key);
        }
        // From the end, because a key that was read before it was set stands twice.
        self.properties
            .iter()
            .rposition(|property| is_same_name(&property.key, key))
    }

    #[inline(never)]
    fn indexed_position(&self, key: &str) -> Option<usize> {
        let matches = |&at: &u32| *self.properties[at as usize].key == *key;
        let found = self.rare.as_ref()?.index.find(key_hash(key), matches);
        found.map(|&at| at as usize)
    }

    fn push(&mut self, key: Rc<str>, content: Content, tag: Option<Tag>) -> usize {
        self.properties.push(Property { key, content, tag });
        let (properties, count) = (&self.properties, self.properties.len());
        if count > SCANNED_KEYS {
            let index = &mut self.rare.get_or_insert_default().index;
            let key_at = |&at: &u32| &*properties[at as usize].key;
            let first_new = if index.is_empty() { 0 } else { count - 1 };
            for at in first_new as u32..count as u32 {
                let key = key_at(&at);
                index
                    .entry(
                        key_hash(key),
                        |at| key_at(at) == key,
                        |at| key_hash(key_at(at)),
                    )
                    .insert(at);
            }
        }
        count - 1
    }

    /// Adds a key, or changes what kind of property it is.
    #[cold]
    fn define(&mut self, key: &str, content: Content, tracker: &Tracker) {
        let mut tag = None;
        if let Some(position) = self.position(key) {
            let property = &mut self.properties[position];
            if let Some(tag) = &property.tag {
                tag.dirty(tracker);
            }
            if let (Content::Value(_), Some(rare)) = (&property.content, &self.rare) {
                rare.comparisons
                    .iter()
                    .for_each(|(_, tag)| tag.dirty(tracker));
            }
            if !matches!(property.content, Content::Absent) {
                property.content = content;
                return;
            }
            tag = property.tag.take();
        }
        self.push(key.into(), content, tag);
        if let Some(tag) = self.rare.as_ref().and_then(|rare| rare.keys_tag.as_ref()) {
            tag.dirty(tracker);
        }
    }
}

impl Rare {
    /// Two comparisons with one hash share a tag, which costs only a needless run.
    fn comparison_tag(&mut self, hash: u64) -> &Tag {
        let (comparisons, hash_of) = (&mut self.comparisons, |entry: &(u64, Tag)| entry.0);
        if comparisons.len() == comparisons.capacity() {
            comparisons.retain(|(_, tag)| tag.is_shared());
            // Room for as many again, so that pruning stays linear.
            comparisons.reserve(comparisons.len(), hash_of);
        }
        let entry = comparisons.entry(hash, |entry| entry.0 == hash, hash_of);
        &entry
            .or_insert_with(|| (hash, Tag::dirtyable()))
            .into_mut()
            .1
    }

    #[inline]
    fn dirty_comparisons(&self, key: &str, values: [&Value; 2], tracker: &Tracker) {
        if self.comparisons.is_empty() {
            return;
        }
        for hash in values.map(|value| comparison_hash(key, value)) {
            if let Some((_, tag)) = self.comparisons.find(hash, |entry| entry.0 == hash) {
                tag.dirty(tracker);
            }
        }
    }
}

/// Most keys are short enough to compare as two overlapping words, with no call of `memcmp`.
#[inline(always)]
fn is_same_name(a: &str, b: &str) -> bool {
    #[inline(always)]
    fn ends<const N: usize>(key: &str) -> Option<([u8; N], [u8; N])> {
        Some((
            *key.as_bytes().first_chunk()?,
            *key.as_bytes().last_chunk()?,
        ))
    }
    a.len() == b.len()
        && match a.len() {
            4..=8 => ends::<4>(a) == ends(b),
            2..4 => ends::<2>(a) == ends(b),
            1 => a.as_bytes()[0] == b.as_bytes()[0],
            _ => a == b,
        }
}

fn key_hash(key: &str) -> u64 {
    FxBuildHasher.hash_one(key.as_bytes())
}

fn comparison_hash(key: &str, value: &Value) -> u64 {
    key_hash(key) ^ value.key_hash()
}
