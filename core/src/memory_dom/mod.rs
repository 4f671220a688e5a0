//! A DOM in memory, which applies the engine's edits natively.
