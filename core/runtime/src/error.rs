use alloc::string::String;
use core::fmt;

use crate::{MAX_RENDER_DEPTH, MAX_STRING_BYTES};

/// What can go wrong while rendering.
///
/// An error never interrupts a pass. The expression at fault reads as `undefined`, the pass
/// finishes with the render tree intact, and the first error is returned at its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    Unresolved {
        /// `helper`, `modifier` or `component`.
        kind: &'static str,
        name: String,
        /// The component whose template names it. `None` for the root template or a computed name.
        component: Option<String>,
    },
    WrongType {
        expected: &'static str,
        found: &'static str,
    },
    TooDeep {
        component: String,
    },
    ChainTooLong,
    StringTooLong,
    Unsettled(u32),
    WrongProgram,
    DamagedProgram,
    /// From a caller's helper, getter, modifier or listener.
    Custom(String),
}

impl Error {
    pub fn custom(message: impl Into<String>) -> Self {
        Self::Custom(message.into())
    }
}

impl core::error::Error for Error {}

/// In pieces, because format strings would link 4 kB of `core::fmt` into the page.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut digits = itoa::Buffer::new();
        let endless = ": does a component invoke itself without end?";
        let pieces: &[&str] = match self {
            Self::Unresolved { kind, name, .. } => &[
                "unknown ",
                kind,
                " `",
                name,
                "`: check its spelling, or register it",
            ],
            Self::WrongType { expected, found } => {
                &["expected ", expected, ", but the value is ", found]
            }
            Self::TooDeep { component } => &[
                "components and blocks nest more than ",
                digits.format(MAX_RENDER_DEPTH as u32),
                " deep at `",
                component,
                "`: does it invoke itself without end?",
            ],
            Self::ChainTooLong => &[
                "a value is computed through more than ",
                digits.format(MAX_RENDER_DEPTH as u32),
                " expressions",
                endless,
            ],
            Self::StringTooLong => &[
                "a string is longer than ",
                digits.format(MAX_STRING_BYTES as u32 >> 20),
                " MiB",
                endless,
            ],
            Self::Unsettled(passes) => &[
                "the state was still changing after ",
                digits.format(*passes),
                " passes: does a modifier write what it reads?",
            ],
            Self::WrongProgram => &["this program was compiled for another updater"],
            Self::DamagedProgram => &["these bytes are not a compiled program"],
            Self::Custom(message) => &[message],
        };
        pieces.iter().try_for_each(|piece| f.write_str(piece))
    }
}
