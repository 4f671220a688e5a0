//! A duet runs two pages at the same time on one core, and compares their threads' CPU time.
//!
//! A shared core changes speed within milliseconds. The kernel interleaves the two pages, so both
//! meet the same speeds, and most of that noise cancels in their ratio.

pub(crate) mod fitness;
mod renderers;
mod sleeps;
mod stage;

pub(crate) use renderers::Renderers;
pub(crate) use sleeps::Sleeps;
pub(crate) use stage::{Place, Stage};

/// Only Linux lets a program choose the core of another's thread.
pub(crate) const IS_POSSIBLE: bool = cfg!(target_os = "linux");

/// How one load is timed.
#[derive(Clone, Copy)]
pub(crate) enum Pace<'a> {
    /// By the wall clock, under Chrome's own throttle at this rate.
    Solo(f64),
    /// Alone and at full speed, to learn whether CPU time tells all that the clock does.
    Audition,
    /// In CPU time, beside another page.
    Duet(&'a Place<'a>),
}

impl Pace<'_> {
    pub fn chrome_throttle(self) -> f64 {
        match self {
            Self::Solo(rate) => rate,
            Self::Audition | Self::Duet(_) => 1.0,
        }
    }
}

/// What a page's main thread did in the timed window, in milliseconds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Window {
    pub cpu: f64,
    /// The time that it was running or ready to run.
    pub awake: f64,
    /// The time that it waited for something else, such as a timer or the network.
    pub waited: f64,
    /// Whether it was seen asleep at all. One reading adds nothing to `waited`.
    pub napped: bool,
    /// What the page did that CPU time cannot judge, in words that follow its name.
    pub obstacle: Option<&'static str>,
}
