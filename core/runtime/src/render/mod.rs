//! What rendering leaves behind and what each record does when it runs again.
//! All of it is shared: an updater decides only where records are kept and which of them run.

mod attribute;
mod environment;
mod leaves;
mod list;
mod listeners;
mod modifiers;
mod resolver;
mod source;
mod tree;

pub(crate) use attribute::UpdateDynamicAttribute;
pub(crate) use environment::Environment;
pub(crate) use leaves::{
    AnyLeaf, Assert, AssertFilter, DynamicTextContent, Filter, HtmlHole, Leaf, Outcome, TextHole,
    UpdateDynamicModifier, UpdateModifier,
};
pub(crate) use list::{Item, Key, List};
pub use modifiers::{Element, Modifier};
pub(crate) use modifiers::{ModifierDefinition, ModifierId};
pub(crate) use source::Source;
pub(crate) use tree::{Block, BlockId, Bound, Closure, Role};
