//! The arguments of a helper, modifier or component, captured as references and read on demand.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;

use super::{Reference, Tracker};
use crate::Value;
use crate::counts::Unmetered;

/// The names of named arguments, without `@`. One list serves every run of a call.
pub type Names = Rc<Vec<Rc<str>>>;

/// Reading an argument makes the reader depend on it, and on no other.
#[derive(Clone, Default)]
pub struct Arguments {
    /// Positional, then named.
    references: Box<[Reference]>,
    names: Option<Names>,
}

impl Arguments {
    pub(crate) fn new(references: Box<[Reference]>, names: Option<Names>) -> Self {
        Self { references, names }
    }

    /// The positional argument at `index`, or `undefined`.
    pub fn at(&self, index: usize, tracker: &Tracker) -> Value {
        Self::read(self.positional().get(index), tracker)
    }

    /// The named argument, or `undefined`. A component's `@title` is `title`.
    pub fn named(&self, name: &str, tracker: &Tracker) -> Value {
        Self::read(self.named_reference(name), tracker)
    }

    pub fn positional_count(&self) -> usize {
        self.references.len() - self.names().len()
    }

    pub fn names(&self) -> &[Rc<str>] {
        self.names.as_deref().map_or(&[], Vec::as_slice)
    }

    fn read(reference: Option<&Reference>, tracker: &Tracker) -> Value {
        reference.map_or(Value::Undefined, |reference| {
            reference.read::<Unmetered>(tracker)
        })
    }

    pub(crate) fn all(&self) -> &[Reference] {
        &self.references
    }

    pub(crate) fn positional(&self) -> &[Reference] {
        &self.references[..self.positional_count()]
    }

    fn pairs(&self) -> impl DoubleEndedIterator<Item = (&Rc<str>, &Reference)> {
        self.names()
            .iter()
            .zip(&self.references[self.positional_count()..])
    }

    /// Of two arguments with one name, the later wins.
    #[inline]
    pub(crate) fn named_reference(&self, name: &str) -> Option<&Reference> {
        let index = self.names().iter().rposition(|known| **known == *name)?;
        self.references.get(self.positional_count() + index)
    }

    /// These curried arguments followed by `later`, whose named arguments override them.
    pub(crate) fn followed_by(&self, later: &Arguments) -> Arguments {
        let kept = self
            .pairs()
            .filter(|(name, _)| later.named_reference(name).is_none());
        let mut references = [self.positional(), later.positional()].concat();
        let mut names = Vec::new();
        for (name, reference) in kept.chain(later.pairs()) {
            names.push(name.clone());
            references.push(reference.clone());
        }
        Self::new(
            references.into(),
            (!names.is_empty()).then(|| Rc::new(names)),
        )
    }
}
