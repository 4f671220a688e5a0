//! The 15 rows of rere-benchmark, with its names, queries and write sequences.

use planlab_rounds::{Check, Expect};

use super::{Kind, Workload};
use crate::random::Random;

/// dbmon's 20 clusters have two rows each.
const DBMON_ROWS: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct RereRow {
    /// The row's name in rere-benchmark's result files.
    pub name: &'static str,
    pub run: RereRun,
}

/// An app and its parameters. With `yields`, a microtask passes before each write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RereRun {
    /// Measured in frames per second, over 25 s of messages from two workers.
    Dbmon,
    RenderEffect {
        updates: usize,
    },
    OneItem {
        updates: usize,
        yields: bool,
    },
    List {
        items: usize,
        updates: usize,
        random: bool,
        yields: bool,
    },
    FanOut {
        consumers: usize,
        updates: usize,
        burst: usize,
    },
}

impl RereRun {
    /// The app's folder in a rere-benchmark framework.
    pub fn app(self) -> &'static str {
        match self {
            Self::Dbmon => "dbmon-with-chat",
            Self::RenderEffect { .. } => "incrementing-render-effect",
            Self::OneItem { .. } => "one-item-many-updates",
            Self::List { .. } => "ten-k-items-one-time",
            Self::FanOut { .. } => "fan-out",
        }
    }

    /// The query as rere-benchmark stores it, with a leading `&`. The page is `/?` and this.
    pub fn query(self) -> String {
        let awaiting = |yields| format!("&percentRandomAwait={}", if yields { 100 } else { 0 });
        match self {
            Self::Dbmon => String::new(),
            Self::RenderEffect { updates } => format!("&updates={updates}"),
            Self::OneItem { updates, yields } => format!("&updates={updates}{}", awaiting(yields)),
            Self::List {
                items,
                updates,
                random,
                yields,
            } => {
                let random = if random { "&random=true" } else { "" };
                format!(
                    "&items={items}&updates={updates}{random}{}",
                    awaiting(yields)
                )
            }
            Self::FanOut {
                consumers,
                updates,
                burst,
            } => {
                format!("&consumers={consumers}&updates={updates}&burstSize={burst}")
            }
        }
    }

    /// The values written, in order. In the list, writing `k` stores `k` in slot `k`.
    pub fn writes(self) -> Vec<usize> {
        match self {
            Self::Dbmon => Vec::new(),
            Self::RenderEffect { updates } => (0..=updates).collect(),
            Self::OneItem { updates, .. }
            | Self::List {
                updates,
                random: false,
                ..
            } => (0..updates).collect(),
            Self::List {
                items,
                updates,
                yields,
                ..
            } => {
                let mut random = Random::default();
                let next = |_| {
                    // Upstream decides whether to yield with a draw from the same stream.
                    if yields {
                        random.fraction();
                    }
                    random.below(items)
                };
                (0..updates).map(next).collect()
            }
            Self::FanOut { updates, .. } => (1..=updates).collect(),
        }
    }

    /// How many writes an engine that flushes in a microtask sees between two renders.
    pub fn writes_per_render(self) -> usize {
        match self {
            Self::OneItem {
                updates,
                yields: false,
            }
            | Self::List {
                updates,
                yields: false,
                ..
            } => updates,
            Self::FanOut { burst, .. } => burst,
            _ => 1,
        }
    }

    /// The app's final text, without whitespace. dbmon has no final state.
    pub fn expected_text(self) -> Option<String> {
        Some(match self {
            Self::Dbmon => return None,
            Self::RenderEffect { updates } => updates.to_string(),
            Self::OneItem { updates, .. } => format!("[{}]", updates.saturating_sub(1)),
            Self::List { items, .. } => {
                let mut slots = vec!["[undefined]".to_owned(); items];
                for slot in self.writes() {
                    slots[slot] = format!("[{slot}]");
                }
                slots.concat()
            }
            Self::FanOut {
                consumers, updates, ..
            } => format!("[{updates}]").repeat(consumers),
        })
    }

    /// What the page must show at its end. An app checks itself too, but only these checks are the
    /// same for every target.
    pub fn checks(self) -> Vec<Check> {
        let text = self.expected_text().unwrap_or_default();
        let (selector, expect) = match self {
            Self::Dbmon => {
                return vec![
                    Check::new("tbody tr", Expect::Count(DBMON_ROWS)),
                    Check::new(".chat", Expect::AtLeast(1)),
                ];
            }
            Self::List { .. } => ("body", Expect::Contains(text)),
            Self::OneItem { .. } => ("output", Expect::Contains(text)),
            Self::FanOut { .. } | Self::RenderEffect { .. } => ("output", Expect::Text(text)),
        };
        vec![Check {
            squeeze: true,
            ..Check::new(selector, expect)
        }]
    }

    /// How many workers the page starts. dbmon has one for the database and one for the chat.
    pub fn workers(self) -> usize {
        if self == Self::Dbmon { 2 } else { 0 }
    }

    /// Whether the row is measured in frames a second, which only a browser has, and not in time.
    pub fn counts_frames(self) -> bool {
        self == Self::Dbmon
    }
}

pub(super) fn rows() -> Vec<Workload> {
    let one = |updates, yields| RereRun::OneItem { updates, yields };
    let list = |updates, yields| RereRun::List {
        items: 1000,
        updates,
        random: updates < 1000,
        yields,
    };
    let fan_out = |burst| RereRun::FanOut {
        consumers: 1000,
        updates: 10_000,
        burst,
    };
    let effect = RereRun::RenderEffect { updates: 100_000 };
    #[rustfmt::skip]
    let rows = [
        ("dbmon", RereRun::Dbmon, "DB Monitor w/ chat simulation"),
        ("render-effect", effect, "Incrementing Render Effect"),
        ("one-1k-async", one(1000, true), "1 item, 1k updates (async)"),
        ("one-1k", one(1000, false), "1 item, 1k updates"),
        ("one-100k-async", one(100_000, true), "1 item, 100k updates (async)"),
        ("one-100k", one(100_000, false), "1 item, 100k updates"),
        ("list-all-async", list(1000, true), "1k items, 1 update each (sequentially, async)"),
        ("list-all", list(1000, false), "1k items, 1 update each (sequentially)"),
        ("list-5pct-async", list(50, true), "1k items 1 update on 5% (random, async)"),
        ("list-5pct", list(50, false), "1k items 1 update on 5% (random)"),
        ("list-25pct-async", list(250, true), "1k items 1 update on 25% (random, async)"),
        ("list-25pct", list(250, false), "1k items 1 update on 25% (random)"),
        ("fanout-100", fan_out(100), "1 value, 1k consumers, 10k updates (bursts of 100)"),
        ("fanout-1000", fan_out(1000), "1 value, 1k consumers, 10k updates (bursts of 1000)"),
        ("fanout-10000", fan_out(10_000), "1 value, 1k consumers, 10k updates (single burst)"),
    ];
    rows.map(|(id, run, name)| {
        Workload::new(format!("rere/{id}"), Kind::Rere(RereRow { name, run }))
    })
    .into()
}
