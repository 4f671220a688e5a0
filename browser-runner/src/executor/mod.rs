//! Takes the sample that the schedule asks for, and decides whether it can be trusted.

mod duets;

use std::collections::HashMap;
use std::path::Path;
use std::time::Instant;

use planlab_rounds::{
    DuetResult, Environment, Executor, Measurement, Method, Metric, Outcome, Request, Run,
    SampleError, stats,
};

use crate::browser::Browser;
use crate::contents::{Changed, Contents};
use crate::duet::Pace;
use crate::duet::fitness::Fitness;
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
}

/// What has been learnt of one workload.
struct RowState {
    workload: Workload,
    /// By target. A page is made when it is first needed.
    pages: HashMap<usize, Page>,
    contents: HashMap<usize, Contents>,
    fitness: HashMap<usize, Fitness>,
    harmless: Harmless,
    /// The times so far by the current method. A share of their mean is what gets planted.
    times: Vec<f64>,
    method: Option<Method>,
}

impl BrowserExecutor {
    /// Starts the browser. Requests index `targets`, and name one of `workloads` by its id.
    pub fn start(
        options: Options,
        targets: Vec<Target>,
        workloads: Vec<Workload>,
    ) -> std::result::Result<Self, BrowserError> {
        let has_duets = workloads
            .iter()
            .any(|it| it.first_method(&options) == Method::Duet);
        let is_far = options.webdriver.is_some() || options.listen.is_some();
        let mut browser = Browser::start(options, has_duets)?;
        if is_far && targets.iter().any(Target::is_served) {
            browser.reach_server()?;
        }
        let row = |workload| RowState {
            workload,
            pages: HashMap::new(),
            contents: HashMap::new(),
            harmless: Harmless::default(),
            fitness: HashMap::new(),
            times: Vec::new(),
            method: None,
        };
        Ok(Self {
            browser,
            targets,
            rows: workloads.into_iter().map(row).collect(),
            keyedness: HashMap::new(),
        })
    }

    /// This machine, and the versions of the browser and its driver.
    pub fn environment(&self) -> Environment {
        self.browser.environment().clone()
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

    /// The position of the request's workload, whose target is then ready to be timed.
    fn prepare(&mut self, request: &Request<'_>) -> Result<usize> {
        let row = self.find(&request.row.workload, request.target)?;
        let state = &mut self.rows[row];
        if state.method.replace(request.method) != Some(request.method) {
            state.times.clear();
        }
        let is_planted = self.targets[request.target].planted > 0.0;
        match state.workload.probe {
            Probe::Size(_) | Probe::FirstPaint(_) | Probe::FrameRate(_) if is_planted => {
                let reason = "a slowdown can be planted only in timings and memory";
                return Err(SampleError::Skipped(reason.into()));
            }
            Probe::Click { .. } => self.check_keyedness(row, request)?,
            _ => {}
        }
        Ok(row)
    }

    /// One load in one seat, with nothing else running.
    fn load(&mut self, row: usize, request: &Request<'_>, seat: usize, pace: Pace) -> Result<Load> {
        let job = self.rows[row].job(&self.targets, request);
        let load = job.run(&mut self.browser, seat, pace)?;
        self.accept(row, request, &load)?;
        Ok(load)
    }

    /// Fails unless a load was of the same build as the earlier ones, and ran as the baseline does.
    fn accept(&mut self, row: usize, request: &Request<'_>, load: &Load) -> Result<()> {
        let target = request.target;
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
        self.check_errors(row, request, load)?;
        let own_workers = match &self.rows[row].workload.probe {
            Probe::Marks(playback) | Probe::FrameRate(playback) => playback.workers,
            _ => 0,
        };
        let needs = match request.row.throttle > 1.0 {
            true => Method::Unthrottled,
            false => Method::Solo,
        };
        if load.other_threads > own_workers && request.method < needs {
            let why = "starts a worker or a frame of another site, which runs on another thread";
            return Err(self.unfit(target, needs, why));
        }
        Ok(())
    }

    fn unfit(&self, target: usize, needs: Method, why: &str) -> SampleError {
        let reason = format!("{} {why}", self.targets[target].describe().name);
        SampleError::Unfit { needs, reason }
    }

    /// Makes an accepted load into a sample.
    fn record(&mut self, row: usize, request: &Request<'_>, load: Load) -> Result<Measurement> {
        let mut measurement = load.measurement;
        let state = &mut self.rows[row];
        state.add_time(self.targets[request.target].planted, &measurement);
        if let (Some(folder), Some(trace)) = (&self.browser.options.traces, &load.trace) {
            measurement.trace = Some(keep_trace(folder, request, trace).map_err(|error| {
                let folder = folder.display();
                wrong(format!("cannot keep the trace in {folder}: {error}"))
            })?);
        }
        measurement.files = state
            .contents
            .entry(request.target)
            .or_default()
            .take_unrecorded();
        Ok(measurement)
    }

    /// Fails if a candidate's load threw what the baseline never does.
    fn check_errors(&mut self, row: usize, request: &Request<'_>, load: &Load) -> Result<()> {
        let began = Instant::now();
        loop {
            let harmless = &self.rows[row].harmless;
            let Some(error) = harmless.first_other(&load.errors) else {
                break;
            };
            if harmless.loads >= LOADS_TO_FIND_AN_ERROR || began.elapsed() > request.timeout {
                return Err(wrong(format!("unlike the baseline, {error}")));
            }
            let baseline = self.find(&request.row.workload, 0);
            let request = Request {
                target: 0,
                ..*request
            };
            match baseline.and_then(|row| self.load(row, &request, 0, Pace::Solo(1.0))) {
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
        let job = self.rows[row].job(&self.targets, request);
        let verdict = match job.target.table_rules().is_keyed {
            true => job.visit(&mut self.browser, keyed::check),
            false => Ok(()),
        };
        if let Ok(()) | Err(SampleError::Wrong(_)) = verdict {
            self.keyedness.insert(request.target, verdict.clone());
        }
        verdict
    }
}

impl RowState {
    fn job<'a>(&'a self, targets: &'a [Target], request: &Request<'_>) -> Job<'a> {
        let target = &targets[request.target];
        let mean_time = stats::mean(self.times.iter().copied()).unwrap_or(0.0);
        Job {
            workload: &self.workload,
            target,
            page: &self.pages[&request.target],
            stall: target.planted * mean_time,
            timeout: request.timeout,
        }
    }

    /// Only a load with nothing planted in it tells how long the work takes.
    fn add_time(&mut self, planted: f64, measurement: &Measurement) {
        if planted == 0.0 || self.times.is_empty() {
            self.times.extend(measurement.value(Metric::Time));
        }
    }
}

impl Executor for BrowserExecutor {
    fn sample(&mut self, request: &Request<'_>) -> Result<Measurement> {
        let row = self.prepare(request)?;
        let throttle = match request.method {
            Method::Duet | Method::Solo => request.row.throttle,
            Method::Unthrottled => 1.0,
        };
        let planted = self.targets[request.target].planted;
        let state = &self.rows[row];
        match state.workload.probe {
            // A new browser's first page is slow whoever's it is, so that load is never a sample.
            Probe::Marks(_) | Probe::FirstPaint(_) if !self.browser.seats[0].is_warm => {
                self.load(row, request, 0, Pace::Solo(1.0))?;
            }
            Probe::Click { .. } if planted > 0.0 && state.times.is_empty() => {
                let load = self.load(row, request, 0, Pace::Solo(throttle))?;
                self.rows[row].add_time(planted, &load.measurement);
            }
            _ => {}
        }
        let mut load = self.load(row, request, 0, Pace::Solo(throttle))?;
        if throttle > 1.0 && request.target == 0 && request.block.is_multiple_of(SLOWDOWN_EVERY) {
            let job = self.rows[row].job(&self.targets, request);
            let slowdown = job.visit(&mut self.browser, async |visit| {
                machine::slowdown(visit.tab, throttle).await
            })?;
            load.measurement.slowdown = slowdown.is_finite().then_some(slowdown);
        }
        self.record(row, request, load)
    }

    fn duet(&mut self, requests: &[Request<'_>; 2]) -> DuetResult {
        self.take_duet(requests)
    }

    fn recall(&mut self, earlier: &Run) -> std::result::Result<(), String> {
        for sample in &earlier.samples {
            let (Outcome::Measured(measurement), target) = (&sample.outcome, sample.target) else {
                continue;
            };
            let name = &earlier.targets[target].name;
            let row = self.find(&earlier.rows[sample.row].workload, target);
            let state = &mut self.rows[row.map_err(|_| name.clone())?];
            if let Page::Served(site) = &state.pages[&target] {
                let contents = state.contents.entry(target).or_default();
                let recalled = contents.recall(site, &measurement.files);
                recalled.map_err(|Changed(path)| format!("{path} of {name}"))?;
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
