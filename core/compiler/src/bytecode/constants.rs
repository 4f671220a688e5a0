//! The program's tables of constants. Each entry is stored once.

use std::rc::Rc;

use indexmap::IndexSet;
use planlab_runtime::dom::{NAMESPACE_TAGS, Name};
use planlab_runtime::program::{AttributeRule, Component, Import, Literal};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Compiler;

#[derive(Default)]
pub(super) struct Interned {
    names: FxHashMap<Rc<str>, Name>,
    literals: FxHashMap<Literal, u32>,
    imports: FxHashMap<Name, u32>,
    rules: FxHashMap<AttributeRule, u32>,
    pub components: FxHashMap<Name, u32>,
    /// The tags that take deferred attributes, and the rules of those attributes on no particular tag.
    pub deferring_tags: IndexSet<Name, FxBuildHasher>,
    pub deferred_rules: IndexSet<u32, FxBuildHasher>,
}

/// The index of `entry`, which is added if it is new.
fn intern<T: Clone + Eq + std::hash::Hash>(
    known: &mut FxHashMap<T, u32>,
    table: &mut Vec<T>,
    entry: T,
) -> u32 {
    *known.entry(entry).or_insert_with_key(|entry| {
        table.push(entry.clone());
        table.len() as u32 - 1
    })
}

impl Compiler<'_> {
    /// The runtime knows these by number.
    pub(super) fn intern_well_known(&mut self) {
        for tag in NAMESPACE_TAGS {
            self.name(tag);
        }
        self.literal(Literal::Undefined);
    }

    pub(super) fn name(&mut self, text: &str) -> Name {
        if let Some(name) = self.interned.names.get(text) {
            return *name;
        }
        let (name, text) = (
            Name(self.program.strings.len() as u32),
            Rc::<str>::from(text),
        );
        self.program.strings.push(text.clone());
        self.interned.names.insert(text, name);
        name
    }

    pub(super) fn literal(&mut self, literal: Literal) -> u32 {
        intern(
            &mut self.interned.literals,
            &mut self.program.literals,
            literal,
        )
    }

    pub(super) fn rule(&mut self, rule: AttributeRule) -> u32 {
        intern(
            &mut self.interned.rules,
            &mut self.program.attribute_rules,
            rule,
        )
    }

    pub(super) fn import(&mut self, name: &str) -> u32 {
        let (name, used_in) = (self.name(name), self.origin.component);
        *self.interned.imports.entry(name).or_insert_with(|| {
            self.program.imports.push(Import { name, used_in });
            self.program.imports.len() as u32 - 1
        })
    }

    /// A component by its lookup name. One that was not given gets an entry with no layout.
    pub(super) fn component(&mut self, name: &str) -> u32 {
        let (name, used_in) = (self.name(name), self.origin.component);
        *self.interned.components.entry(name).or_insert_with(|| {
            self.program.components.push(Component {
                name,
                given_name: name,
                layout: None,
                used_in,
            });
            self.program.components.len() as u32 - 1
        })
    }

    pub(super) fn is_component(&self, name: &str) -> bool {
        self.program.component_named(name).is_some()
    }
}
