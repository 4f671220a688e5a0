//! A Glimmer-compatible rendering engine with interchangeable updaters.
//!
//! ```text
//! source -> wire format -> bytecode + plans -> append VM -> instance -> updater -> edits -> DOM
//! ```
//!
//! The engine knows no browser, clock or file. It writes edits, and a [`dom::Host`] applies them.
//! This crate gathers its three parts: the compiler, the runtime and the testbed.

pub use planlab_compiler::{bytecode as compiler, properties, syntax, wire};
pub use planlab_runtime::{
    Arguments, Array, Counts, Definition, Element, Error, Function, Live, Lowering,
    MAX_RENDER_DEPTH, MAX_STRING_BYTES, Modifier, Object, Program, Registry, Renderer, Tracker,
    UnknownVariant, Value, Variant, dom, numbers,
};
pub use planlab_testbed::{explain, memory_dom, scenario};

#[cfg(doctest)]
#[doc = include_str!("../../docs/engine.md")]
struct Guide;
