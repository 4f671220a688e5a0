//! Lists: their first render, and Glimmer's list sync.
//!
//! An updater that routes writes runs the same sync, but steps over runs of items that are the
//! very values they were. That is sound only while no key can have changed or repeats.

use alloc::boxed::Box;
use alloc::vec::Vec;

use hashbrown::HashTable;

use super::{Machine, pop, top, top_mut};
use crate::Value;
use crate::dom::EditOp;
use crate::program::{Address, Op};
use crate::reactive::Reference;
use crate::render::{BlockId, Item, Key, List, Role};
use crate::updaters::Updater;

/// The position of an item that this sync has made.
const INSERTED: u32 = u32::MAX;

/// A list in its first render.
pub(super) struct Rendering {
    list: Box<List>,
    repeats: Repeats,
}

/// For the first item of each key that repeats, how often this walk has met the key again.
#[derive(Default)]
struct Repeats(HashTable<(BlockId, u32)>);

impl Repeats {
    #[cold]
    fn next(&mut self, first: BlockId) -> u32 {
        let hash = |id: BlockId| Value::from(id.index()).key_hash();
        let entry = self
            .0
            .entry(hash(first), |entry| entry.0 == first, |entry| hash(entry.0));
        let count = &mut entry.or_insert((first, 0)).into_mut().1;
        *count += 1;
        *count
    }
}

/// Kept between syncs for its capacity.
#[derive(Default)]
pub(super) struct SyncScratch {
    /// For each old item in the window.
    kept: Vec<bool>,
    /// The window's new items.
    fresh: Vec<BlockId>,
}

/// One sync. Old items `start..old_end` become new items `start..new_end`, and the rest stay.
struct Walk<'a> {
    id: BlockId,
    list: &'a mut List,
    start: usize,
    old_end: usize,
    new_end: usize,
    /// Glimmer's two indexes into the old items.
    cursor: usize,
    seen: usize,
    scratch: SyncScratch,
    repeats: Repeats,
}

impl Walk<'_> {
    fn position(&self) -> usize {
        self.start + self.scratch.fresh.len()
    }

    fn is_kept(&self, old: usize) -> bool {
        old < self.start || self.scratch.kept.get(old - self.start) == Some(&true)
    }

    /// Keeps the old items from the cursor on for as long as they are the values wanted.
    fn keep_identical_run(&mut self) -> bool {
        let Value::Array(array) = &self.list.source else {
            return false;
        };
        let (array, cursor) = (array.untracked_items(), self.cursor.min(self.old_end));
        let wanted = array.get(self.position()..self.new_end).unwrap_or_default();
        let kept = &mut self.scratch.kept[cursor - self.start..];
        let old = self.list.values[cursor..self.old_end].iter().zip(&*kept);
        let run = old
            .zip(wanted)
            .take_while(|((old, kept), new)| !**kept && old.strictly_equals(new))
            .count();
        kept[..run].fill(true);
        self.scratch
            .fresh
            .extend_from_slice(&self.list.items[cursor..cursor + run]);
        self.cursor += run;
        run > 0
    }

    /// An item from the unchanged tail is wanted earlier, so its key repeats and the tail changes too.
    #[cold]
    fn take_in_tail(&mut self) {
        self.new_end += self.list.items.len() - self.old_end;
        self.old_end = self.list.items.len();
        self.scratch.kept.resize(self.old_end - self.start, false);
    }
}

impl<U: Updater> Machine<U> {
    pub(super) fn enter_list(&mut self, parameters: u8) {
        let (key, iterator) = (self.pop(), self.pop());
        let (key, source) = (self.read(&key), self.read(&iterator));
        let id = self.open_child(Role::Plain);
        self.updater.open_list(self.at, id, &iterator, &self.env);
        let body = self.closure(self.pc + Op::Iterate.size(), None);
        let mut list = Box::new(List::new(
            iterator,
            source,
            &key,
            body,
            parameters,
            &self.env.tracker,
        ));
        if U::ROUTES_WRITES
            && let Value::Array(array) = &list.source
        {
            array.untouched_since(&mut list.epoch);
            list.values = array.untracked_items().to_vec();
        }
        self.lists.push(Rendering {
            list,
            repeats: Repeats::default(),
        });
    }

    pub(super) fn iterate(&mut self, done: Address) {
        let Rendering { list, repeats } = top_mut(&mut self.lists);
        let position = list.items.len();
        if position >= list.source_len() && position > 0 {
            self.pc = done;
            return;
        }
        let (value, index) = list.entry(position);
        let mut key = list.key_of(&value, &index, U::ROUTES_WRITES, &self.env.tracker);
        if let Some(first) = list.find(&key, &self.env.tree) {
            key.repeat = repeats.next(first);
        }
        let item = new_item(list, key, [value, index], &mut self.stack, &mut self.env);
        list.items.push(item);
        self.env.tree.positions.set(item, position as u32);
        self.updater
            .open_item(top(&self.blocks).id, item, &self.env);
        self.push_block(item);
    }

    pub(super) fn exit_list(&mut self) {
        let id = pop(&mut self.blocks).id;
        self.env.tree.put_list(id, pop(&mut self.lists).list);
    }

    /// Reads the iterator. There is a new one exactly when the list's tags are dirty.
    #[inline]
    pub fn list_has_changed(&self, id: BlockId) -> bool {
        let list = self.env.tree.list(id);
        self.read(&list.iterator);
        list.iterator
            .changed_since::<U::Meter>(list.synced_at, &self.env.tracker)
    }

    /// Out of line, as is `rebuild`: Chrome compiles a wasm function whole at its first call.
    #[inline(never)]
    pub fn sync_list(&mut self, id: BlockId) {
        let last_node = self.env.tree.last_node(id);
        let mut list = self.env.tree.take_list(id);
        let source = self.read(&list.iterator);
        let previous = core::mem::replace(&mut list.source, source);
        let can_skip = U::ROUTES_WRITES
            && list.values.len() == list.items.len()
            && !list.has_repeated_keys()
            && self.env.tracker.last_key_write() <= list.synced_at;
        list.synced_at = self.env.tracker.revision();
        let (start, tail) = if U::ROUTES_WRITES {
            unchanged_ends(&mut list, &previous, can_skip)
        } else {
            (0, 0)
        };
        let mut walk = Walk {
            id,
            start,
            old_end: list.items.len() - tail,
            new_end: list.source_len() - tail,
            cursor: start,
            seen: 0,
            list: &mut list,
            scratch: core::mem::take(&mut self.scratch),
            repeats: Repeats::default(),
        };
        walk.scratch.kept.resize(walk.old_end - start, false);

        // This cursor stands for Glimmer's marker comment.
        self.env.dom.edits.push(EditOp::InsertAfter, [last_node.0]);
        while walk.position() < walk.new_end {
            while walk.is_kept(walk.cursor) {
                walk.cursor += 1;
            }
            if !(can_skip && walk.keep_identical_run()) {
                self.place_entry(&mut walk);
            }
        }
        self.env.dom.edits.push(EditOp::PopCursor, []);
        self.finish(&mut walk);
        self.scratch = walk.scratch;
        self.env.tree.put_list(id, list);
    }

    fn place_entry(&mut self, walk: &mut Walk) {
        let (value, index) = walk.list.entry(walk.position());
        let mut key = walk
            .list
            .key_of(&value, &index, U::ROUTES_WRITES, &self.env.tracker);
        let at_cursor = walk.list.items.get(walk.cursor).copied();
        let tree = &self.env.tree;
        let mut found = match at_cursor {
            Some(item) if tree.item(item).key.is_same(&key) => Some(item),
            _ => walk.list.find(&key, tree),
        };
        if let Some(first) = found
            && (tree.positions[first] == INSERTED || walk.is_kept(tree.positions[first] as usize))
        {
            key.repeat = walk.repeats.next(first);
            found = walk.list.find(&key, tree);
        }
        let Some(item) = found else {
            let item = self.before(at_cursor, |vm| {
                vm.insert_item(walk.id, walk.list, key, [value, index])
            });
            return walk.scratch.fresh.push(item);
        };

        let old = tree.positions[item] as usize;
        if old >= walk.old_end {
            walk.take_in_tail();
        }
        let references = tree.item(item);
        for (reference, new) in [(&references.value, &value), (&references.index, &index)] {
            if let Some(reference) = reference {
                reference.assign_item(new, &self.env.tracker);
            }
        }
        walk.scratch.kept[old - walk.start] = true;
        walk.scratch.fresh.push(item);
        if old == walk.cursor {
            walk.cursor += 1;
            return;
        }
        if old >= walk.seen {
            walk.seen = old;
            if (walk.cursor + 1..old).all(|between| walk.is_kept(between)) {
                walk.cursor = old + 1;
                return;
            }
            walk.cursor += 1;
        }
        let (first, last) = (tree.first_node(item), tree.last_node(item));
        self.before(at_cursor, |vm| {
            _ = vm.env.dom.edits.push(EditOp::MoveRange, [first.0, last.0])
        });
    }

    /// Runs `write` with the cursor before this item, or at the end of the list.
    fn before<R>(&mut self, item: Option<BlockId>, write: impl FnOnce(&mut Self) -> R) -> R {
        if let Some(item) = item {
            self.env
                .dom
                .edits
                .push(EditOp::InsertBefore, [self.env.tree.first_node(item).0]);
        }
        let result = write(self);
        if item.is_some() {
            self.env.dom.edits.push(EditOp::PopCursor, []);
        }
        result
    }

    #[inline(never)]
    fn insert_item(
        &mut self,
        id: BlockId,
        list: &mut List,
        key: Key,
        entry: [Value; 2],
    ) -> BlockId {
        let item = new_item(list, key, entry, &mut self.stack, &mut self.env);
        self.env.tree.positions.set(item, INSERTED);
        self.updater.open_item(id, item, &self.env);
        self.resume(item, list.body.clone());
        item
    }

    /// Destroys the items that were not kept, and makes the new order the list's.
    fn finish(&mut self, walk: &mut Walk) {
        let Walk {
            list,
            start,
            old_end,
            new_end,
            scratch,
            ..
        } = walk;
        let (start, old_end, new_end) = (*start, *old_end, *new_end);
        if scratch.kept.contains(&false) {
            for (offset, _) in scratch.kept.iter().enumerate().filter(|(_, kept)| !**kept) {
                let item = list.items[start + offset];
                list.unregister(item, &self.env.tree);
                self.destroy(item);
            }
        }
        scratch.kept.clear();

        let has_index = list.parameters > 1 && matches!(list.source, Value::Array(_));
        let (tree, tracker) = (&mut self.env.tree, &self.env.tracker);
        let mut renumber = |position: usize, item: BlockId| {
            tree.positions.set(item, position as u32);
            if has_index && let Some(index) = &tree.item(item).index {
                index.assign_item(&position.into(), tracker);
            }
        };
        if old_end == new_end {
            let window = list.items[start..old_end]
                .iter_mut()
                .zip(scratch.fresh.drain(..));
            for (offset, (item, fresh)) in window
                .enumerate()
                .filter(|(_, (item, fresh))| **item != *fresh)
            {
                *item = fresh;
                renumber(start + offset, fresh);
            }
        } else {
            list.items.splice(start..old_end, scratch.fresh.drain(..));
            (start..)
                .zip(&list.items[start..])
                .for_each(|(position, item)| renumber(position, *item));
        }
        if U::ROUTES_WRITES {
            remember_values(list, start, old_end, new_end);
        }
    }
}

/// Makes an item's block, and pushes the references that its body takes.
fn new_item(
    list: &mut List,
    key: Key,
    entry: [Value; 2],
    stack: &mut Vec<Reference>,
    env: &mut crate::render::Environment,
) -> BlockId {
    let [value, index] = entry;
    let value = (list.parameters > 0).then(|| Reference::item(value, &env.tracker));
    let index = (list.parameters > 1).then(|| Reference::item(index, &env.tracker));
    stack.extend(value.iter().chain(&index).cloned());
    let item = env
        .tree
        .insert(Role::Item(Item { key, value, index }), None);
    list.register(item, &env.tree);
    item
}

/// How many items at the start and at the end are the values that they were.
/// The array's write log gives a lower bound, and comparing does the rest.
fn unchanged_ends(list: &mut List, previous: &Value, can_skip: bool) -> (usize, usize) {
    let Value::Array(array) = &list.source else {
        return (0, 0);
    };
    let logged = array.untouched_since(&mut list.epoch);
    if !can_skip {
        return (0, 0);
    }
    let (head, tail) = if previous.strictly_equals(&list.source) {
        logged
    } else {
        (0, 0)
    };
    let (old, new) = (&list.values[..], array.untracked_items());
    let is_same = |(old, new): &(&Value, &Value)| old.strictly_equals(new);
    let shorter = old.len().min(new.len());
    let mut head = head.min(shorter);
    head += old[head..]
        .iter()
        .zip(&new[head..])
        .take_while(is_same)
        .count();
    if list.is_positional() && old.len() != new.len() {
        return (head, 0);
    }
    let tail = tail.min(shorter - head);
    let (old, new) = (&old[head..old.len() - tail], &new[head..new.len() - tail]);
    (
        head,
        tail + old
            .iter()
            .rev()
            .zip(new.iter().rev())
            .take_while(is_same)
            .count(),
    )
}

fn remember_values(list: &mut List, start: usize, old_end: usize, new_end: usize) {
    let Value::Array(array) = &list.source else {
        return;
    };
    if array.untouched_since(&mut list.epoch).0 != usize::MAX {
        // A helper wrote to the array during the sync, so the next one must read everything.
        return list.values.clear();
    }
    let new = array.untracked_items();
    if list.values.len() + new_end != new.len() + old_end {
        list.values = new.to_vec();
    } else if old_end == new_end {
        let window = list.values[start..old_end].iter_mut().zip(&new[start..]);
        window
            .filter(|(old, new)| !old.strictly_equals(new))
            .for_each(|(old, new)| *old = new.clone());
    } else {
        list.values
            .splice(start..old_end, new[start..new_end].to_vec());
    }
}
