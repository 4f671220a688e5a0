//! A slab with typed four-byte ids, so that an optional link costs no more than a link.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::num::NonZeroU32;
use core::ops::{Index, IndexMut};

use slab::Slab;

pub struct Id<T>(NonZeroU32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    #[inline]
    pub fn from_index(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32), PhantomData)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

/// `K` names the ids, for an arena whose ids are held where its entries are unknown.
pub struct Arena<T, K = T>(Slab<T>, PhantomData<fn() -> K>);

impl<T, K> Default for Arena<T, K> {
    fn default() -> Self {
        Self(Slab::new(), PhantomData)
    }
}

impl<T, K> Arena<T, K> {
    #[inline]
    pub fn insert(&mut self, value: T) -> Id<K> {
        Id::from_index(self.0.insert(value))
    }

    #[inline]
    pub fn remove(&mut self, id: Id<K>) -> T {
        self.0.remove(id.index())
    }

    pub fn get(&self, id: Id<K>) -> Option<&T> {
        self.0.get(id.index())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

impl<T, K> Index<Id<K>> for Arena<T, K> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<K>) -> &T {
        &self.0[id.index()]
    }
}

impl<T, K> IndexMut<Id<K>> for Arena<T, K> {
    #[inline]
    fn index_mut(&mut self, id: Id<K>) -> &mut T {
        &mut self.0[id.index()]
    }
}

/// More data about an arena's entries, kept by someone else. It grows with the arena.
pub struct SideTable<T, V>(Vec<V>, PhantomData<fn() -> T>);

impl<T, V> Default for SideTable<T, V> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<T, V: Default> SideTable<T, V> {
    #[inline]
    pub fn set(&mut self, id: Id<T>, value: V) {
        match self.0.get_mut(id.index()) {
            Some(entry) => *entry = value,
            None => self.extend_to(id, value),
        }
    }

    fn extend_to(&mut self, id: Id<T>, value: V) {
        self.0.resize_with(id.index(), V::default);
        self.0.push(value);
    }

    #[inline]
    pub fn take(&mut self, id: Id<T>) -> V {
        self.0
            .get_mut(id.index())
            .map(core::mem::take)
            .unwrap_or_default()
    }

    pub fn values(&self) -> &[V] {
        &self.0
    }
}

impl<T, V> Index<Id<T>> for SideTable<T, V> {
    type Output = V;

    #[inline]
    fn index(&self, id: Id<T>) -> &V {
        &self.0[id.index()]
    }
}

impl<T, V> IndexMut<Id<T>> for SideTable<T, V> {
    #[inline]
    fn index_mut(&mut self, id: Id<T>) -> &mut V {
        &mut self.0[id.index()]
    }
}
