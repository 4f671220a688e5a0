//! The reference loop: how fast the page's own core was while the page ran.
//!
//! A shared core changes speed by half within a tenth of a second, and each core by itself, so a
//! loop before the work, after it or on another core says little. This one interrupts the work.

#[cfg(target_os = "linux")]
mod linux;

use std::ops::RangeInclusive;
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;
use std::time::{SystemTime, UNIX_EPOCH};

#[cfg(target_os = "linux")]
use linux::follow;

/// Milliseconds between readings, each of which takes the core from the page for a moment.
/// At 3, more of the noise was left.
const PERIOD: f64 = 1.0;

/// Both are in milliseconds, and `at` counts from 1970.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
struct Reading {
    at: f64,
    time: f64,
}

/// Takes readings on a thread of its own until it is finished or dropped.
pub(crate) struct ReferenceLoop {
    alive: Sender<()>,
    thread: JoinHandle<Vec<Reading>>,
}

/// Only Linux says which core a thread is on, and lets another join it there.
#[cfg(not(target_os = "linux"))]
fn follow(_: u32, _: &std::sync::mpsc::Receiver<()>) -> Vec<Reading> {
    Vec::new()
}

/// The clock of `performance.timeOrigin`.
pub(crate) fn now() -> f64 {
    let since = SystemTime::now().duration_since(UNIX_EPOCH);
    since.unwrap_or_default().as_secs_f64() * 1000.0
}

impl ReferenceLoop {
    pub fn start(process_group: u32) -> Option<Self> {
        let (alive, owner) = channel();
        let thread = std::thread::Builder::new().spawn(move || follow(process_group, &owner));
        let thread = thread.ok()?;
        Some(Self { alive, thread })
    }

    /// The loop's time during `window`, if the page ran then.
    pub fn finish(self, window: RangeInclusive<f64>) -> Option<f64> {
        drop(self.alive);
        mean_time(&self.thread.join().ok()?, window)
    }
}

/// Averages speeds, so that a reading which was itself interrupted counts for little.
fn mean_time(readings: &[Reading], window: RangeInclusive<f64>) -> Option<f64> {
    // A window shorter than the period gets the readings on either side of it.
    let window = window.start() - PERIOD..=window.end() + PERIOD;
    let speeds: Vec<f64> = readings
        .iter()
        .filter(|reading| window.contains(&reading.at))
        .map(|reading| reading.time.recip())
        .collect();
    let time = speeds.len() as f64 / speeds.iter().sum::<f64>();
    (time > 0.0).then_some(time)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_readings_at_the_window_count_and_an_interrupted_one_hardly() {
        let readings = [(0.0, 9.0), (99.5, 1.0), (110.0, 1.0), (120.0, 1e9)];
        let readings = readings.map(|(at, time)| Reading { at, time });
        assert_eq!(mean_time(&readings, 100.0..=101.0), Some(1.0));
        assert!((mean_time(&readings, 100.0..=130.0).unwrap() - 1.5).abs() < 1e-6);
        assert_eq!(mean_time(&readings, 50.0..=60.0), None);
    }
}
