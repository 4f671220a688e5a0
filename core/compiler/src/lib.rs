//! Compiles Ember's templates ahead of time, so that a page needs no parser.
//!
//! [`syntax`] turns source into Glimmer's [`wire`] format, and [`bytecode`] turns that into a program.

pub mod bytecode;
pub mod properties;
pub mod syntax;
pub mod wire;
