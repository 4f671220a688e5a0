//! One load of one target's page, with the probe that its workload needs.

use std::collections::BTreeMap;
use std::time::Duration;

use planlab_rounds::{Measurement, SampleError};

use crate::browser::Browser;
use crate::chrome::Tab;
use crate::duet::{Pace, Stage, Window};
use crate::probes::marks::Watch;
use crate::probes::{Result, Visit, click, faults, load, machine, marks, memory};
use crate::seat::Seat;
use crate::server::{Served, Server};
use crate::targets::Page;
use crate::{App, Options, Probe, Target, Workload};

/// All that is needed to load a page and measure it.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub workload: &'a Workload,
    pub target: &'a Target,
    pub page: &'a Page,
    /// Milliseconds of busy loop to add, where the length of the work cannot be known as it runs.
    pub stall: f64,
    pub timeout: Duration,
}

/// A load that passed its check.
pub(crate) struct Load {
    pub measurement: Measurement,
    pub trace: Option<String>,
    pub window: Option<Window>,
    /// What the page threw, outside its marks if it has any.
    pub errors: Vec<String>,
    /// How many workers and out-of-process frames it started.
    pub other_threads: usize,
    pub served: BTreeMap<String, Served>,
}

impl Job<'_> {
    /// Loads and measures the page within the time limit, and leaves the tab parked.
    pub fn run(&self, browser: &mut Browser, seat: usize, pace: Pace) -> Result<Load> {
        let load = self.attempt(&mut browser.seats[seat], &browser.options, pace);
        let load = browser.runtime.block_on(load);
        // A memory reading starts the page's process afresh, which the other seat's then is not.
        browser.seats[seat].is_warm &= !matches!(self.workload.probe, Probe::Memory(_));
        load
    }

    /// Runs two jobs as a duet, one in each seat.
    pub fn run_both(jobs: [Self; 2], browser: &mut Browser, throttle: f64) -> [Result<Load>; 2] {
        let (stage, options) = (Stage::new(throttle), &browser.options);
        let play = async |job: Self, seat| {
            let place = stage.place();
            let load = job.attempt(seat, options, Pace::Duet(&place)).await;
            match load {
                // The time ran out while the other page was awaited, which is not this one's fault.
                Err(SampleError::Wrong(failure)) if place.was_kept_waiting() => {
                    Err(SampleError::Transient(failure))
                }
                load => load,
            }
        };
        let [first, second] = &mut browser.seats;
        let both = async { tokio::join!(biased; play(jobs[0], first), play(jobs[1], second)) };
        browser.runtime.block_on(both).into()
    }

    /// Auditions two jobs at once, one in each seat.
    pub fn audition_both(jobs: [Self; 2], browser: &mut Browser) -> [Result<Load>; 2] {
        let [first, second] = &mut browser.seats;
        let audition = |job: usize, seat| jobs[job].attempt(seat, &browser.options, Pace::Audition);
        let both = async { tokio::join!(audition(0, first), audition(1, second)) };
        browser.runtime.block_on(both).into()
    }

    async fn attempt(&self, seat: &mut Seat, options: &Options, pace: Pace<'_>) -> Result<Load> {
        let page = self.page;
        let load = async |tab: &mut Tab, server: &Server| {
            self.load(&mut Visit { tab, server, page }, options, pace)
                .await
        };
        seat.attempt(options, self.timeout, load).await
    }

    /// Runs any probe within the time limit, and leaves the tab parked.
    pub fn visit<T>(
        &self,
        browser: &mut Browser,
        probe: impl AsyncFnOnce(&mut Visit<'_>) -> Result<T>,
    ) -> Result<T> {
        let page = self.page;
        browser.attempt(self.timeout, async |tab, server| {
            let mut visit = Visit { tab, server, page };
            let result = probe(&mut visit).await?;
            visit.park().await?;
            Ok(result)
        })
    }

    async fn load(&self, visit: &mut Visit<'_>, options: &Options, pace: Pace<'_>) -> Result<Load> {
        let (mut trace, mut window) = (None, None);
        let throttle = pace.chrome_throttle();
        let mut measurement = match &self.workload.probe {
            Probe::Marks(playback) => {
                let mut watch = Watch::of(playback);
                match pace {
                    Pace::Solo(_) => watch.planted = self.target.planted,
                    Pace::Duet(_) => watch.planted_cpu = self.stall,
                    Pace::Audition => {}
                }
                if self.workload.app == App::Own {
                    watch.start.clone_from(&options.start_mark);
                    watch.done.clone_from(&options.done_mark);
                }
                let finished = marks::run(visit, &watch, pace).await?;
                window = finished.window;
                finished.time()
            }
            Probe::FrameRate(playback) => {
                marks::frame_rate(visit, &Watch::of(playback), throttle).await?
            }
            Probe::Click { warm_up, timed } => {
                let timing = click::Timing {
                    pace,
                    start_event: &self.target.table_rules().start_event,
                    stall: self.stall,
                    profile: options.traces.is_some(),
                };
                let timed = click::time(visit, (warm_up, timed), &timing).await?;
                (trace, window) = (Some(timed.trace), timed.window);
                timed.measurement
            }
            Probe::Memory(actions) => memory::measure(visit, actions, self.target.planted).await?,
            Probe::Size(action) => load::size(&load::files(visit, action).await?)?,
            Probe::FirstPaint(action) => load::first_paint(visit, action, throttle).await?,
        };
        visit.tab.set_throttle(1.0).await?;
        let errors = faults::errors(visit.tab).await?;
        visit.park().await?;
        if let Probe::FrameRate(_) = self.workload.probe {
            measurement.fps_cap = Some(machine::fps_cap(visit.tab).await?);
        }
        Ok(Load {
            measurement,
            trace,
            window,
            errors,
            other_threads: visit.tab.other_threads,
            served: match self.page {
                Page::Served(_) => visit.server.served(),
                Page::Elsewhere(_) => BTreeMap::new(),
            },
        })
    }
}
