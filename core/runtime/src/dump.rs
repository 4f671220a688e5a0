//! An updater's records as plain data, which the testbed's `explain` prints.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use crate::program::PlanId;
use crate::render::{
    AnyLeaf, Assert, AssertFilter, BlockId, DynamicTextContent, Environment, Filter, HtmlHole,
    TextHole, UpdateDynamicAttribute, UpdateDynamicModifier, UpdateModifier,
};
use crate::{Program, Value, stack};

/// All that an updater has recorded, and the program whose plans it names.
pub struct Records {
    pub root: Dump,
    pub program: Rc<Program>,
}

pub enum Dump {
    Hole,
    Leaf(Leaf),
    Multi(Vec<Dump>),
    /// Its word in the one-line form, and its class.
    Guard(&'static str, &'static str),
    /// With no plan, a list of opcodes or of items.
    Nested(Nested, Option<PlanId>, Vec<Dump>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Nested {
    Root,
    Call,
    Block,
    List,
    Item,
}

/// Each kind of leaf, with what it last saw.
pub enum Leaf {
    Assert(Value),
    AssertContentType(u8),
    AssertCondition(bool),
    Text(String),
    TextHole(String),
    HtmlHole(String),
    /// It holds the attribute's name.
    Attribute(String),
    /// These two hold the revision of their last update.
    Modifier(u64),
    DynamicModifier(u64),
}

impl Drop for Dump {
    fn drop(&mut self) {
        if let Self::Nested(_, _, slots) = self {
            stack::descend(|| slots.clear());
        }
    }
}

impl Dump {
    pub(crate) fn list(
        list: BlockId,
        env: &Environment,
        item: impl FnMut(BlockId) -> Dump,
    ) -> Self {
        let items = env.tree.list(list).items.iter().copied();
        Self::Nested(Nested::List, None, items.map(item).collect())
    }
}

pub(crate) trait Describe {
    fn describe(&self, env: &Environment) -> Dump;
}

impl Describe for Assert {
    fn describe(&self, _: &Environment) -> Dump {
        Dump::Leaf(Leaf::Assert(self.last.clone()))
    }
}

impl Describe for AssertFilter {
    fn describe(&self, _: &Environment) -> Dump {
        Dump::Leaf(match self.filter {
            Filter::ContentType | Filter::DynamicContentType => Leaf::AssertContentType(self.last),
            Filter::IsEmpty | Filter::IsTruthy => Leaf::AssertCondition(self.last != 0),
        })
    }
}

impl Describe for DynamicTextContent {
    fn describe(&self, env: &Environment) -> Dump {
        Dump::Leaf(Leaf::Text(self.last.to_text(&env.tracker)))
    }
}

impl Describe for TextHole {
    fn describe(&self, env: &Environment) -> Dump {
        Dump::Leaf(Leaf::TextHole(self.last.to_text(&env.tracker)))
    }
}

impl Describe for HtmlHole {
    fn describe(&self, env: &Environment) -> Dump {
        Dump::Leaf(Leaf::HtmlHole(self.last.to_text(&env.tracker)))
    }
}

impl Describe for UpdateDynamicAttribute {
    fn describe(&self, env: &Environment) -> Dump {
        Dump::Leaf(Leaf::Attribute(self.name(env).into()))
    }
}

impl Describe for UpdateModifier {
    fn describe(&self, _: &Environment) -> Dump {
        Dump::Leaf(Leaf::Modifier(self.last_updated))
    }
}

impl Describe for Box<UpdateDynamicModifier> {
    fn describe(&self, _: &Environment) -> Dump {
        Dump::Leaf(Leaf::DynamicModifier(self.instance.last_updated))
    }
}

impl Describe for AnyLeaf {
    fn describe(&self, env: &Environment) -> Dump {
        match self {
            Self::Assert(leaf) => leaf.describe(env),
            Self::AssertFilter(leaf) => leaf.describe(env),
            Self::Text(leaf) => leaf.describe(env),
            Self::TextHole(leaf) => leaf.describe(env),
            Self::HtmlHole(leaf) => leaf.describe(env),
            Self::Attribute(leaf) => leaf.describe(env),
            Self::Modifier(leaf) => leaf.describe(env),
            Self::DynamicModifier(leaf) => leaf.describe(env),
        }
    }
}
