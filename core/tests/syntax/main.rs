//! The template compiler and the wire format's JSON.

mod errors;
mod limits;
mod reader;
mod recorded;
