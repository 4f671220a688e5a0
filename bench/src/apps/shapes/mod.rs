//! The `shape/` apps, which vary what the two public suites hold fixed.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Counter,
    SelectEq,
    DeepTree,
    WideGetter,
    BranchFlip,
    ContentSwitch,
    Components,
    Shuffle,
}

impl Shape {
    pub const ALL: [Self; 8] = [
        Self::Counter,
        Self::SelectEq,
        Self::DeepTree,
        Self::WideGetter,
        Self::BranchFlip,
        Self::ContentSwitch,
        Self::Components,
        Self::Shuffle,
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Counter => "counter",
            Self::SelectEq => "select-eq",
            Self::DeepTree => "deep-tree",
            Self::WideGetter => "wide-getter",
            Self::BranchFlip => "branch-flip",
            Self::ContentSwitch => "content-switch",
            Self::Components => "components",
            Self::Shuffle => "shuffle",
        }
    }

    /// How many steps one sample takes. Each step is rendered before the next.
    pub const fn steps(self, size: usize) -> usize {
        match self {
            Self::Counter => size,
            Self::DeepTree => 1000,
            Self::SelectEq | Self::WideGetter | Self::Components => 100,
            Self::BranchFlip | Self::ContentSwitch => 25,
            Self::Shuffle => 10,
        }
    }

    /// The element that each step clicks. Steps of the other shapes are writes to the state.
    pub const fn clicks(self) -> Option<&'static str> {
        match self {
            Self::Counter => Some("button"),
            _ => None,
        }
    }
}

/// The row that a step of `select-eq`, `wide-getter` or `components` writes to.
/// The stride is a prime, so that the steps spread over the whole list.
pub(crate) fn scattered(step: usize, size: usize) -> usize {
    (step + 1) * 7919 % size
}

/// The rows that a step of `branch-flip` or `content-switch` writes to: every tenth, in turn.
pub(crate) fn every_tenth(step: usize, size: usize) -> impl Iterator<Item = usize> {
    (step % 10..size).step_by(10)
}
