//! The part of the engine that a page links: it runs a compiled [`Program`] and writes edits.
//!
//! It knows no host. A [`dom::Host`] applies the edits, and [`numbers::Numbers`] converts numbers.

// Without `std`, the page links no code or text for formatting panics.
#![no_std]

extern crate alloc;

mod arena;
mod counts;
pub mod dom;
pub mod dump;
mod engine;
mod error;
pub mod numbers;
pub mod program;
mod reactive;
mod registry;
mod render;
pub mod scenario;
mod sort;
pub mod stack;
mod updaters;
mod value;
mod variant;
mod vm;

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
