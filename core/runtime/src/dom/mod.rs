//! The engine never reads the DOM. It writes a buffer of edits, and a host applies them.

mod context;
mod edits;
mod host_node;
mod writer;

pub(crate) use context::Context;
pub use context::NAMESPACE_TAGS;
pub(crate) use edits::utf16_length;
pub use edits::{
    CallbackId, CustomWrite, Deferred, EditBuffer, EditOp, Host, ListenerOptions, Name, Namespace,
    NodeId, PropertyValue, Text, WalkStep,
};
pub use host_node::HostNode;
pub(crate) use writer::{NodeChain, Writer};
