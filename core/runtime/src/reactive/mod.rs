//! Tags, tracking frames and references: how the engine learns what has changed.

mod arguments;
mod memo;
mod operator;
mod reference;
mod scope;
mod tag;
mod tracker;

pub use arguments::{Arguments, Names};
pub(crate) use memo::Memo;
pub use operator::Operator;
pub(crate) use reference::Reference;
pub(crate) use scope::Scope;
pub(crate) use tag::{Revision, SubscriptionId, Tag};
pub use tracker::Tracker;
pub(crate) use tracker::{Consumed, Frame};
