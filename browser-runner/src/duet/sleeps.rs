//! Watches whether a page's main thread sleeps, which is the time that CPU time cannot see.
//!
//! The wall clock less the CPU time would not do: that also holds the time that the thread was
//! ready to run while its core was busy.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

use super::Renderers;

const PERIOD: Duration = Duration::from_millis(1);

/// Stretches of sleep, each from its first reading to its last, in milliseconds.
type Stretches = Vec<[f64; 2]>;

/// Takes readings on a thread of its own until it is dropped.
pub(crate) struct Sleeps(Arc<Mutex<Stretches>>);

/// Milliseconds on the clock of Chrome's traces and metrics.
pub(crate) fn now() -> f64 {
    let time = clock_gettime(ClockId::Monotonic);
    time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
}

impl Sleeps {
    pub fn watch(renderers: &Renderers) -> Self {
        let open = |thread| File::open(format!("/proc/{thread}/task/{thread}/stat")).ok();
        let stats: Vec<File> = renderers.main_threads().iter().filter_map(open).collect();
        let stretches = Arc::new(Mutex::new(Stretches::new()));
        let owner = Arc::downgrade(&stretches);
        std::thread::spawn(move || {
            let mut was_asleep = false;
            while let Some(stretches) = owner.upgrade().map(Self) {
                let is_asleep = !stats.iter().any(is_ready);
                match (is_asleep, stretches.lock()) {
                    (false, _) => {}
                    (true, mut all) => match all.last_mut().filter(|_| was_asleep) {
                        Some([_, end]) => *end = now(),
                        None => all.push([now(); 2]),
                    },
                }
                was_asleep = is_asleep;
                drop(stretches);
                std::thread::sleep(PERIOD);
            }
        });
        Self(stretches)
    }

    /// How long the thread slept between two times.
    pub fn between(&self, [from, to]: [f64; 2]) -> f64 {
        let overlap = |&[start, end]: &[f64; 2]| (end.min(to) - start.max(from)).max(0.0);
        self.lock().iter().map(overlap).sum()
    }

    /// Whether the thread was seen to fall asleep between two times, however briefly.
    pub fn any_between(&self, [from, to]: [f64; 2]) -> bool {
        self.lock()
            .iter()
            .any(|[start, _]| (from..to).contains(start))
    }

    /// Returns once the thread has slept for `quiet` without a break, or after `most`.
    pub async fn until_quiet(&self, quiet: Duration, most: Duration) {
        let (began, quiet) = (now(), quiet.as_secs_f64() * 1e3);
        let is_quiet = || {
            let last = self.lock().last().copied();
            last.is_some_and(|[start, end]| end - start.max(began) >= quiet)
        };
        let wait = async {
            while !is_quiet() {
                tokio::time::sleep(PERIOD).await;
            }
        };
        let _ = tokio::time::timeout(most, wait).await;
    }

    fn lock(&self) -> MutexGuard<'_, Stretches> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The file reads `ID (NAME) STATE ...`. `S` is a wait that the program asked for, and `D` one
/// for the disk or for memory, which is the machine's.
fn is_ready(stat: &File) -> bool {
    let mut start = [0; 64];
    let length = stat.read_at(&mut start, 0).unwrap_or(0);
    let state = start[..length].rsplit(|&byte| byte == b')').next();
    matches!(state, Some([b' ', b'R' | b'D', ..]))
}
