//! Template source to wire format.
