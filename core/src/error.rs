/// What can go wrong while rendering.
///
/// An error never interrupts a pass. The expression at fault reads as `undefined`, the pass
/// finishes with the render tree intact, and the first error is returned at its end.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("unknown {kind} `{name}`: check its spelling, or register it")]
    Unresolved {
        /// `helper`, `modifier` or `component`.
        kind: &'static str,
        name: String,
        /// The component whose template names it. `None` for the root template or a computed name.
        component: Option<String>,
    },
    #[error("expected {expected}, but the value is {found}")]
    WrongType {
        expected: &'static str,
        found: &'static str,
    },
    #[error(
        "components and blocks nest more than {} deep at `{component}`: does it invoke itself without end?",
        crate::MAX_RENDER_DEPTH
    )]
    TooDeep { component: String },
    #[error(
        "a value is computed through more than {} expressions: does a component invoke itself without end?",
        crate::MAX_RENDER_DEPTH
    )]
    ChainTooLong,
    #[error("a string is longer than {} MiB: does a component invoke itself without end?", crate::MAX_STRING_BYTES >> 20)]
    StringTooLong,
    #[error("the state was still changing after {0} passes: does a modifier write what it reads?")]
    Unsettled(u32),
    #[error("this program was compiled for another updater")]
    WrongProgram,
    #[error("these bytes are not a compiled program")]
    DamagedProgram,
    /// From a caller's helper, getter, modifier or listener.
    #[error("{0}")]
    Custom(String),
}

impl Error {
    pub fn custom(message: impl Into<String>) -> Self {
        Self::Custom(message.into())
    }
}
