//! Chrome and its driver: finding them, starting them, and the one tab in which samples are taken.

mod command;
mod console;
mod driver;
mod session;
mod tab;

pub(crate) use session::Session;
pub(crate) use tab::{MemoryTraits, Tab};
