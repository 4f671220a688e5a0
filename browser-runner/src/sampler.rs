//! One load of one target's page, with the probe that its workload needs.

use std::collections::BTreeMap;
use std::time::Duration;

use planlab_rounds::Measurement;

use crate::browser::Browser;
use crate::probes::marks::Watch;
use crate::probes::{Result, Visit, faults, load, machine, marks, memory, table};
use crate::server::Served;
use crate::targets::Page;
use crate::{App, Options, Probe, Target, Workload};

/// All that is needed to load a page and measure it.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub workload: &'a Workload,
    pub target: &'a Target,
    pub page: &'a Page,
    pub throttle: f64,
    /// Milliseconds of busy loop to add to a click.
    pub stall: f64,
    pub timeout: Duration,
}

/// A load that passed its check.
pub(crate) struct Load {
    pub measurement: Measurement,
    pub trace: Option<String>,
    /// What the page threw, outside its marks if it has any.
    pub errors: Vec<String>,
    /// How many workers and out-of-process frames it started.
    pub other_threads: usize,
    pub served: BTreeMap<String, Served>,
    /// Milliseconds from the navigation to the last mark.
    pub page_time: f64,
}

impl Job<'_> {
    /// Loads and measures the page within the time limit, and leaves the tab parked.
    pub fn run(&self, browser: &mut Browser) -> Result<Load> {
        let options = browser.options.clone();
        self.visit(browser, async |visit| self.load(visit, &options).await)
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

    async fn load(&self, visit: &mut Visit<'_>, options: &Options) -> Result<Load> {
        let (mut trace, mut page_time) = (None, 0.0);
        let throttle = self.throttle;
        let mut measurement = match &self.workload.probe {
            Probe::Marks(playback) => {
                let mut watch = Watch::of(playback);
                watch.planted = self.target.planted;
                if self.workload.app == App::Own {
                    watch.start.clone_from(&options.start_mark);
                    watch.done.clone_from(&options.done_mark);
                }
                let finished = marks::run(visit, &watch, throttle).await?;
                page_time = finished.since_navigation;
                finished.time()
            }
            Probe::FrameRate(playback) => {
                marks::frame_rate(visit, &Watch::of(playback), throttle).await?
            }
            Probe::Click { warm_up, timed } => {
                let timing = table::Timing {
                    throttle,
                    start_event: &self.target.table_rules().start_event,
                    stall: self.stall,
                    profile: options.traces.is_some(),
                };
                let (measurement, text) = table::time(visit, (warm_up, timed), &timing).await?;
                trace = Some(text);
                measurement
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
            errors,
            other_threads: visit.tab.other_threads,
            served: match self.page {
                Page::Served(_) => visit.server.served(),
                Page::Elsewhere(_) => BTreeMap::new(),
            },
            page_time,
        })
    }
}
