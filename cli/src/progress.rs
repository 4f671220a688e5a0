//! Shows how far a run has come: a bar on a terminal, and a line for each row in a log.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use planlab_reports::plain;
use planlab_rounds::{Error, Observer, Progress};

use crate::console;

const STEPS: u64 = 1000;
/// A log gets a line at least this often, in seconds.
const QUIET: f64 = 30.0;

pub struct Display {
    bar: ProgressBar,
    interrupt: Arc<AtomicBool>,
    rows_begun: usize,
    logged_at: f64,
}

impl Display {
    /// The bar is drawn only between samples: a thread that ticked would take their CPU.
    pub fn new(interrupt: Arc<AtomicBool>) -> Self {
        let style = ProgressStyle::with_template("[{bar:24}] {wide_msg}");
        let bar = ProgressBar::new(STEPS)
            .with_style(style.expect("the template is valid").progress_chars("=> "))
            .with_finish(ProgressFinish::AndClear);
        bar.set_message("taking the first sample");
        Self {
            bar,
            interrupt,
            rows_begun: 0,
            logged_at: 0.0,
        }
    }
}

impl Observer for Display {
    fn sampled(&mut self, progress: &Progress<'_>) -> Result<(), Error> {
        let Progress {
            run,
            sample,
            seconds_spent,
            seconds_left,
        } = *progress;
        let is_new_row = sample.row >= self.rows_begun;
        self.rows_begun = self.rows_begun.max(sample.row + 1);

        let left = Duration::try_from_secs_f64(seconds_left.ceil())
            .unwrap_or_default()
            .as_secs();
        let (row, rows) = (sample.row + 1, run.rows.len());
        let workload = plain(&run.rows[sample.row].workload);
        let message = format!(
            "about {}:{:02} left at this pace, row {row} of {rows}: {workload}",
            left / 60,
            left % 60
        );
        if !self.bar.is_hidden() {
            let done = seconds_spent / (seconds_spent + seconds_left);
            self.bar.set_position((done * STEPS as f64) as u64);
            self.bar
                .set_message(format!("{message}, block {}", sample.block + 1));
        } else if is_new_row || seconds_spent - self.logged_at >= QUIET {
            self.logged_at = seconds_spent;
            console::note(message);
        }
        Ok(())
    }

    fn wants_to_stop(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }
}
