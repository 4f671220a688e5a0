//! Chrome and its driver: finding them, starting them, and the one tab in which samples are taken.

mod capabilities;
mod command;
mod console;
mod driver;
mod events;
mod gateway;
mod parking;
mod session;
mod tab;

pub(crate) use session::Session;
pub(crate) use tab::{CLICK, MemoryTraits, Tab};
