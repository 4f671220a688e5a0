//! What watches the measured part of a trial: a clock here, dhat or callgrind in `cargo bench`.

use std::time::{Duration, Instant};

pub trait Probe {
    /// Runs `work` once and adds up what it cost. A trial calls this for each stretch of its work.
    fn measure(&mut self, work: &mut dyn FnMut());

    /// No stretch follows, though the engine is still alive.
    fn finish(&mut self) {}
}

/// Measures nothing.
impl Probe for () {
    fn measure(&mut self, work: &mut dyn FnMut()) {
        work();
    }
}

#[derive(Debug, Default)]
pub struct Stopwatch {
    pub elapsed: Duration,
    pub stretches: u32,
}

impl Stopwatch {
    /// The shortest time that the clock shows between two readings.
    pub fn step() -> Duration {
        let tick = || {
            let start = Instant::now();
            loop {
                let elapsed = start.elapsed();
                if !elapsed.is_zero() {
                    return elapsed;
                }
            }
        };
        (0..100).map(|_| tick()).min().unwrap_or_default()
    }
}

impl Probe for Stopwatch {
    fn measure(&mut self, work: &mut dyn FnMut()) {
        let start = Instant::now();
        work();
        self.elapsed += start.elapsed();
        self.stretches += 1;
    }
}
