//! The engine against Ember's recorded behaviour, and against itself on random scenarios.

mod depth;
mod generator;
mod limits;
mod memory_dom;
mod random;
mod recorded;
mod refusals;
