//! Watches whether a page's main thread sleeps, which is the time that CPU time cannot see.
//!
//! The wall clock less the CPU time would not do: that also holds the time that the thread was
//! ready to run while its core was busy. All times are in milliseconds.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

use super::Renderers;

const PERIOD: Duration = Duration::from_millis(1);
/// The time that one reading stands for.
pub(super) const NAP: f64 = PERIOD.as_millis() as f64;
/// Threads are read one after another, so up to this many readings may miss a busy helper.
const STRAY_READINGS: usize = 4;

/// Takes readings on a thread of its own until it is dropped.
pub(crate) struct Sleeps(Arc<Mutex<Readings>>);

#[derive(Default)]
struct Readings {
    /// Each stretch of sleep, from its first reading to its last.
    stretches: Vec<[f64; 2]>,
    /// The readings at which the other threads of the process were asleep too.
    unhelped: Vec<f64>,
}

/// The clock of Chrome's traces and metrics.
fn now() -> f64 {
    let time = clock_gettime(ClockId::Monotonic);
    time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
}

impl Sleeps {
    pub fn watch(renderers: &Renderers) -> Self {
        let open = |thread| File::open(format!("/proc/{thread}/task/{thread}/stat")).ok();
        let mains: Vec<File> = renderers
            .main_threads()
            .iter()
            .filter_map(|&it| open(it))
            .collect();
        let (renderers, readings) = (renderers.clone(), Arc::default());
        let owner = Arc::downgrade(&readings);
        std::thread::spawn(move || {
            let is_asleep = || !mains.iter().any(is_ready);
            let is_helped = || {
                renderers
                    .other_threads()
                    .filter_map(open)
                    .any(|it| is_ready(&it))
            };
            let mut was_asleep = false;
            while let Some(sleeps) = owner.upgrade().map(Self) {
                let (time, sleeps_now) = (now(), is_asleep());
                if sleeps_now {
                    let is_unhelped = !is_helped() && is_asleep();
                    let mut readings = sleeps.lock();
                    readings.unhelped.extend(is_unhelped.then_some(time));
                    match readings.stretches.last_mut().filter(|_| was_asleep) {
                        Some([_, end]) => *end = time,
                        None => readings.stretches.push([time; 2]),
                    }
                }
                was_asleep = sleeps_now;
                drop(sleeps);
                std::thread::sleep(PERIOD);
            }
        });
        Self(readings)
    }

    /// How long the thread slept between two times.
    pub fn between(&self, [from, to]: [f64; 2]) -> f64 {
        let overlap = |&[start, end]: &[f64; 2]| (end.min(to) - start.max(from)).max(0.0);
        self.lock().stretches.iter().map(overlap).sum()
    }

    /// The part of that which was the page's own wait, given the time that it spent outside tasks.
    ///
    /// V8 shares out a collection and sleeps until its helpers end, which takes long if their core
    /// is busy. So within a task, only a sleep with no helper at work counts, as for a synchronous
    /// request.
    pub fn waited(&self, [from, to]: [f64; 2], between_tasks: f64) -> f64 {
        let idle = self.between([from, to]).min(between_tasks);
        let is_within = |time: &&f64| (from..to).contains(*time);
        match self.lock().unhelped.iter().filter(is_within).count() {
            ..=STRAY_READINGS => idle,
            readings => idle.max(readings as f64 * NAP),
        }
    }

    /// Whether the thread was seen asleep between tasks at all, however briefly.
    pub fn napped(&self, [from, to]: [f64; 2], between_tasks: f64) -> bool {
        let is_within = |[start, _]: &[f64; 2]| (from..to).contains(start);
        between_tasks >= NAP / 2.0 && self.lock().stretches.iter().any(is_within)
    }

    /// Returns once the thread has slept for `quiet` without a break, or after `most`.
    pub async fn until_quiet(&self, quiet: Duration, most: Duration) {
        let (began, quiet) = (now(), quiet.as_secs_f64() * 1e3);
        let is_quiet = || {
            let last = self.lock().stretches.last().copied();
            last.is_some_and(|[start, end]| end - start.max(began) >= quiet)
        };
        let wait = async {
            while !is_quiet() {
                tokio::time::sleep(PERIOD).await;
            }
        };
        let _ = tokio::time::timeout(most, wait).await;
    }

    fn lock(&self) -> MutexGuard<'_, Readings> {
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
