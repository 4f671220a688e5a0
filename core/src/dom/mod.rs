//! The engine never reads the DOM. It writes a buffer of edits, and a host applies them.

mod edits;

pub use edits::{
    CallbackId, EditBuffer, EditOp, Host, ListenerOptions, Name, Namespace, NodeId, PropertyValue,
    Text,
};
