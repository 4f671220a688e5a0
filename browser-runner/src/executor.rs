//! Takes the sample that the schedule asks for, and decides whether it can be trusted.

use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, Instant};

use planlab_rounds::{
    Environment, Executor, Measurement, Method, Metric, Outcome, Request, Run, SampleError,
};

use crate::browser::Browser;
use crate::contents::{Changed, Contents};
use crate::error::wrong;
use crate::probes::faults::Harmless;
use crate::probes::{Result, keyed, machine};
use crate::sampler::{Job, Load};
use crate::targets::Page;
use crate::{BrowserError, Options, Probe, Target, Workload};

/// The throttle's real effect is measured in one block in this many.
const SLOWDOWN_EVERY: u32 = 8;

/// The baseline gets this many loads to throw an error that a candidate has thrown. They miss one
/// that comes in one load of four 3% of the time.
const LOADS_TO_FIND_AN_ERROR: usize = 12;

/// Samples targets in a browser. Dropping it ends the browser and removes its files.
pub struct BrowserExecutor {
    browser: Browser,
    targets: Vec<Target>,
    rows: Vec<RowState>,
    /// The result of each target's keyedness check, once it is certain.
    keyedness: HashMap<usize, Result<()>>,
    page_time: f64,
}

/// What has been learnt of one workload.
struct RowState {
    workload: Workload,
    /// By target. A page is made when it is first needed.
    pages: HashMap<usize, Page>,
    contents: HashMap<usize, Contents>,
    harmless: Harmless,
    /// The times so far, less anything planted in them.
    times: Vec<f64>,
}

impl BrowserExecutor {
    /// Starts the browser. Requests index `targets`, and name one of `workloads` by its id.
    pub fn start(
        options: Options,
        targets: Vec<Target>,
        workloads: Vec<Workload>,
    ) -> std::result::Result<Self, BrowserError> {
        let mut browser = Browser::start(options)?;
        if targets.iter().any(Target::is_served) {
            browser.reach_server()?;
        }
        let row = |workload| RowState {
            workload,
            pages: HashMap::new(),
            contents: HashMap::new(),
            harmless: Harmless::default(),
            times: Vec::new(),
        };
        Ok(Self {
            browser,
            targets,
            rows: workloads.into_iter().map(row).collect(),
            keyedness: HashMap::new(),
            page_time: 0.0,
        })
    }

    /// This machine, and the versions of the browser and its driver.
    pub fn environment(&self) -> Environment {
        self.browser.environment().clone()
    }

    /// Milliseconds that pages timed by marks have spent so far, each from its navigation to its
    /// last mark. The rest of those samples' wall time is the harness's.
    pub fn page_time(&self) -> f64 {
        self.page_time
    }

    /// The position of a workload, once `target` has its page for it.
    fn find(&mut self, id: &str, target: usize) -> Result<usize> {
        let row = self.rows.iter().position(|row| row.workload.id == id);
        let (Some(row), Some(source)) = (row, self.targets.get(target)) else {
            return Err(wrong(format!("{id} or its target is not part of this run")));
        };
        let state = &mut self.rows[row];
        if !state.pages.contains_key(&target) {
            state.pages.insert(target, source.page(&state.workload)?);
        }
        Ok(row)
    }

    /// An unthrottled job, and the browser to run it in.
    fn job(&mut self, row: usize, target: usize, timeout: Duration) -> (Job<'_>, &mut Browser) {
        let state = &self.rows[row];
        let mean_time = state.times.iter().sum::<f64>() / state.times.len().max(1) as f64;
        let job = Job {
            workload: &state.workload,
            target: &self.targets[target],
            page: &state.pages[&target],
            throttle: 1.0,
            // A click's length is not known while it runs, so a share of the mean is planted.
            stall: self.targets[target].planted * mean_time,
            timeout,
        };
        (job, &mut self.browser)
    }

    /// One load, which must be of the same build as the earlier ones.
    fn load(
        &mut self,
        row: usize,
        target: usize,
        throttle: f64,
        timeout: Duration,
    ) -> Result<Load> {
        let (job, browser) = self.job(row, target, timeout);
        let (load, stall) = (Job { throttle, ..job }.run(browser)?, job.stall);
        let state = &mut self.rows[row];
        let contents = state.contents.entry(target).or_default();
        for (path, file) in &load.served {
            contents.add(path, file).map_err(|Changed(path)| {
                wrong(format!(
                    "{path} changed during the run: measure a copy of the build"
                ))
            })?;
        }
        if target == 0 {
            state.harmless.add_load(&load.errors);
        }
        let time = load.measurement.value(Metric::Time);
        state.times.extend(time.map(|time| time - stall));
        Ok(load)
    }

    /// Fails if a candidate's load threw what the baseline never does.
    fn check_errors(&mut self, request: &Request<'_>, load: &Load) -> Result<()> {
        let began = Instant::now();
        loop {
            let row = self.find(&request.row.workload, request.target)?;
            let harmless = &self.rows[row].harmless;
            let Some(error) = harmless.first_other(&load.errors) else {
                break;
            };
            if harmless.loads >= LOADS_TO_FIND_AN_ERROR || began.elapsed() > request.timeout {
                return Err(wrong(format!("unlike the baseline, {error}")));
            }
            let baseline = self.find(&request.row.workload, 0);
            match baseline.and_then(|row| self.load(row, 0, 1.0, request.timeout)) {
                // The baseline's own sample will end the row, and under the right name.
                Err(SampleError::Wrong(_) | SampleError::Skipped(_)) => break,
                loaded => drop(loaded?),
            }
        }
        Ok(())
    }

    fn check_keyedness(&mut self, row: usize, request: &Request<'_>) -> Result<()> {
        if let Some(known) = self.keyedness.get(&request.target) {
            return known.clone();
        }
        let (job, browser) = self.job(row, request.target, request.timeout);
        let verdict = match job.target.table_rules().is_keyed {
            true => job.visit(browser, keyed::check),
            false => Ok(()),
        };
        if let Ok(()) | Err(SampleError::Wrong(_)) = verdict {
            self.keyedness.insert(request.target, verdict.clone());
        }
        verdict
    }
}

impl Executor for BrowserExecutor {
    fn sample(&mut self, request: &Request<'_>) -> Result<Measurement> {
        let Request {
            target, timeout, ..
        } = *request;
        let row = self.find(&request.row.workload, target)?;
        let throttle = match request.method {
            Method::Solo => request.row.throttle,
            Method::Unthrottled => 1.0,
        };
        let is_planted = self.targets[target].planted > 0.0;
        let (needs_a_first_load, own_workers) = match &self.rows[row].workload.probe {
            Probe::Size(_) | Probe::FirstPaint(_) | Probe::FrameRate(_) if is_planted => {
                let reason = "a slowdown can be planted only in timings and memory";
                return Err(SampleError::Skipped(reason.into()));
            }
            // A new browser's first page is slow whoever's it is, so that load is never a sample.
            Probe::Marks(playback) => (!self.browser.is_warm(), playback.workers),
            Probe::FirstPaint(_) => (!self.browser.is_warm(), 0),
            Probe::FrameRate(playback) => (false, playback.workers),
            Probe::Memory(_) | Probe::Size(_) => (false, 0),
            Probe::Click { .. } => {
                self.check_keyedness(row, request)?;
                (is_planted && self.rows[row].times.is_empty(), 0)
            }
        };
        if needs_a_first_load {
            let load = self.load(row, target, 1.0, timeout)?;
            self.check_errors(request, &load)?;
        }
        let load = self.load(row, target, throttle, timeout)?;
        self.check_errors(request, &load)?;
        if throttle > 1.0 && load.other_threads > own_workers {
            let name = self.targets[target].describe().name;
            return Err(SampleError::Unfit {
                needs: Method::Unthrottled,
                reason: format!(
                    "{name} starts a worker or a frame of another site, which a throttle would not slow"
                ),
            });
        }

        self.page_time += load.page_time;
        let mut measurement = load.measurement;
        if let (Some(folder), Some(trace)) = (&self.browser.options.traces, &load.trace) {
            measurement.trace = Some(keep_trace(folder, request, trace).map_err(|error| {
                wrong(format!(
                    "cannot keep the trace in {}: {error}",
                    folder.display()
                ))
            })?);
        }
        if throttle > 1.0 && target == 0 && request.block.is_multiple_of(SLOWDOWN_EVERY) {
            let (job, browser) = self.job(row, target, timeout);
            let slowdown = job.visit(browser, async |visit| {
                machine::slowdown(visit.tab, throttle).await
            })?;
            measurement.slowdown = slowdown.is_finite().then_some(slowdown);
        }
        measurement.files = self.rows[row]
            .contents
            .entry(target)
            .or_default()
            .take_unrecorded();
        Ok(measurement)
    }

    fn recall(&mut self, earlier: &Run) -> std::result::Result<(), String> {
        for sample in &earlier.samples {
            let (Outcome::Measured(measurement), target) = (&sample.outcome, sample.target) else {
                continue;
            };
            let name = &earlier.targets[target].name;
            let row = self.find(&earlier.rows[sample.row].workload, target);
            let state =
                &mut self.rows[row.map_err(|error| format!("{name} has changed: {error}"))?];
            if let Page::Served(site) = &state.pages[&target] {
                let contents = state.contents.entry(target).or_default();
                let recalled = contents.recall(site, &measurement.files);
                recalled.map_err(|Changed(path)| format!("{path} of {name} has changed"))?;
            }
        }
        Ok(())
    }
}

/// Returns the file's path. Its random ending keeps it apart from those of earlier runs.
fn keep_trace(folder: &Path, request: &Request<'_>, trace: &str) -> std::io::Result<String> {
    std::fs::create_dir_all(folder)?;
    let row = request.row.workload.replace('/', "-");
    let prefix = format!("{row}-target{}-block{}-", request.target, request.block);
    let file = tempfile::Builder::new()
        .prefix(&prefix)
        .suffix(".json")
        .tempfile_in(folder)?;
    std::fs::write(&file, trace)?;
    Ok(file.keep()?.1.display().to_string())
}
