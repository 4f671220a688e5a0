//! A Glimmer-compatible rendering engine with interchangeable updaters.
//!
//! ```text
//! source -> wire format -> bytecode + plans -> append VM -> instance -> updater -> edits -> DOM
//! ```
//!
//! The engine knows no browser, clock or file. It writes edits, and a [`dom::Host`] applies them.

// Without `std`, the page links no code or text for formatting panics.
#![cfg_attr(not(feature = "native"), no_std)]

extern crate alloc;

mod arena;
#[cfg(feature = "native")]
pub mod compiler;
mod counts;
pub mod dom;
mod engine;
mod error;
#[cfg(feature = "native")]
pub mod explain;
#[cfg(feature = "native")]
pub mod memory_dom;
mod program;
#[cfg(feature = "native")]
pub mod properties;
mod reactive;
mod registry;
mod render;
pub mod scenario;
mod sort;
#[cfg(feature = "native")]
pub mod syntax;
mod updaters;
mod value;
mod variant;
mod vm;
#[cfg(feature = "native")]
pub mod wire;

pub use counts::{Counts, Live};
pub use engine::Renderer;
pub use error::Error;
pub use program::{Lowering, Program};
pub use reactive::{Arguments, Tracker};
pub use registry::Registry;
pub use render::{Element, Modifier};
pub use value::{Array, Definition, Function, Object, Value};
pub use variant::{UnknownVariant, Variant};

/// How deep blocks, block parameters, yields and components may nest, each counting one.
pub const MAX_RENDER_DEPTH: usize = 4096;

/// The longest string that a template can build by joining others.
pub const MAX_STRING_BYTES: usize = 32 << 20;

#[cfg(all(doctest, feature = "native"))]
#[doc = include_str!("../../docs/engine.md")]
struct Guide;
