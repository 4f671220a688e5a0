//! The apps that our variants run: one template, state and set of actions for all of them.

pub mod shapes;

pub use shapes::Shape;
