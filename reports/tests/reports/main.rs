//! The crate through its public interface, with planted timings and a planted clock.

mod fake;
mod fixture;
mod formats;
mod groups;
mod viewers;
