//! Takes the sample that the schedule asks for, with the probe that its workload needs.

use std::collections::hash_map::{Entry, HashMap};
use std::hash::Hash;
use std::path::Path;

use planlab_rounds::{Environment, Executor, Measurement, Metric, Request, SampleError};

use crate::browser::Browser;
use crate::error::{transient, wrong};
use crate::probes::marks::Watch;
use crate::probes::{Result, Visit, keyed, load, machine, marks, memory, table};
use crate::targets::Page;
use crate::{Action, App, BrowserError, Options, Probe, Target, Workload};

/// The throttle's real effect is measured in one block in this many.
const SLOWDOWN_EVERY: u32 = 8;

/// Samples targets in one tab of one browser. Dropping it ends the browser and removes its files.
pub struct BrowserExecutor {
    browser: Browser,
    targets: Vec<Target>,
    workloads: Vec<Workload>,
    /// By workload and target.
    pages: HashMap<(String, usize), Page>,
    /// The result of each target's keyedness check, once it is certain.
    keyedness: HashMap<usize, Result<()>>,
    /// Each table row's times so far, less anything planted in them.
    click_times: HashMap<String, Vec<f64>>,
    page_time: f64,
}

/// One sample's share of the executor.
struct Sampler<'a> {
    browser: &'a mut Browser,
    request: &'a Request<'a>,
    target: &'a Target,
    page: &'a Page,
    page_time: &'a mut f64,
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
        Ok(Self {
            browser,
            targets,
            workloads,
            pages: HashMap::new(),
            keyedness: HashMap::new(),
            click_times: HashMap::new(),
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
}

impl Executor for BrowserExecutor {
    fn sample(&mut self, request: &Request<'_>) -> Result<Measurement> {
        let id = &request.row.workload;
        let workload = self.workloads.iter().find(|workload| workload.id == *id);
        let (Some(workload), Some(target)) = (workload, self.targets.get(request.target)) else {
            return Err(wrong(format!("{id} or its target is not part of this run")));
        };
        let page = get_or_try(&mut self.pages, (id.clone(), request.target), || {
            target.page(workload)
        })?;
        let mut sampler = Sampler {
            browser: &mut self.browser,
            request,
            target,
            page,
            page_time: &mut self.page_time,
        };
        let throttle = request.row.throttle;
        let mut measurement = match &workload.probe {
            Probe::Click { warm_up, timed } => {
                get_or_try(&mut self.keyedness, request.target, || sampler.keyedness())?.clone()?;
                sampler.click(
                    (warm_up, timed),
                    self.click_times.entry(id.clone()).or_default(),
                )?
            }
            Probe::Memory(actions) => sampler
                .visit(async |visit| memory::measure(visit, actions, target.planted).await)?,
            Probe::Size(_) | Probe::FirstPaint(_) if target.planted > 0.0 => {
                return Err(nothing_to_plant());
            }
            Probe::Size(action) => {
                load::size(&sampler.visit(async |visit| load::files(visit, action).await)?)?
            }
            Probe::FirstPaint(action) => sampler.warmed(throttle, async |visit, throttle| {
                load::first_paint(visit, action, throttle).await
            })?,
            Probe::FrameRate(playback) => sampler.frame_rate(&Watch::of(playback))?,
            Probe::Marks(playback) => {
                let mut watch = Watch::of(playback);
                if workload.app == App::Own {
                    watch.start.clone_from(&sampler.browser.options.start_mark);
                    watch.done.clone_from(&sampler.browser.options.done_mark);
                }
                sampler.between_marks(watch)?
            }
        };
        if throttle > 1.0 && request.target == 0 && request.block.is_multiple_of(SLOWDOWN_EVERY) {
            let slowdown =
                sampler.visit(async |visit| machine::slowdown(visit.tab, throttle).await)?;
            measurement.slowdown = slowdown.is_finite().then_some(slowdown);
        }
        Ok(measurement)
    }
}

impl Sampler<'_> {
    /// Runs a probe within the sample's time limit, and leaves the tab idle.
    fn visit<T>(&mut self, probe: impl AsyncFnOnce(&mut Visit<'_>) -> Result<T>) -> Result<T> {
        let page = self.page;
        self.browser
            .attempt(self.request.timeout, async |tab, server| {
                let mut visit = Visit { tab, server, page };
                let result = probe(&mut visit).await?;
                visit.park().await?;
                Ok(result)
            })
    }

    /// A new browser's first page is slow whoever's it is, so that load is never a sample.
    fn warmed<T>(
        &mut self,
        throttle: f64,
        probe: impl AsyncFn(&mut Visit<'_>, f64) -> Result<T>,
    ) -> Result<T> {
        if !self.browser.is_warm() {
            self.visit(async |visit| probe(visit, 1.0).await)?;
        }
        self.visit(async |visit| probe(visit, throttle).await)
    }

    fn between_marks(&mut self, mut watch: Watch) -> Result<Measurement> {
        watch.planted = self.target.planted;
        let finished = self.warmed(self.request.row.throttle, async |visit, throttle| {
            marks::run(visit, &watch, throttle).await
        })?;
        *self.page_time += finished.since_navigation;
        Ok(finished.time())
    }

    fn frame_rate(&mut self, watch: &Watch) -> Result<Measurement> {
        if self.target.planted > 0.0 {
            return Err(nothing_to_plant());
        }
        let throttle = self.request.row.throttle;
        self.visit(async |visit| marks::frame_rate(visit, watch, throttle).await)
    }

    /// The outer error is a check that could not be made, the inner one an app that failed it.
    fn keyedness(&mut self) -> Result<Result<()>> {
        if !self.target.table_rules().is_keyed {
            return Ok(Ok(()));
        }
        match self.visit(keyed::check) {
            verdict @ (Ok(()) | Err(SampleError::Wrong(_))) => Ok(verdict),
            Err(error) => Err(error),
        }
    }

    /// A click's length is not known while it runs, so what is planted is a share of the mean.
    fn click(&mut self, row: (&[Action], &Action), times: &mut Vec<f64>) -> Result<Measurement> {
        if self.target.planted > 0.0 && times.is_empty() {
            times.extend(self.stalled_click(row, 0.0)?.value(Metric::Time));
        }
        let stall = self.target.planted * times.iter().sum::<f64>() / times.len().max(1) as f64;
        let measurement = self.stalled_click(row, stall)?;
        times.extend(measurement.value(Metric::Time).map(|time| time - stall));
        Ok(measurement)
    }

    fn stalled_click(&mut self, row: (&[Action], &Action), stall: f64) -> Result<Measurement> {
        let traces = self.browser.options.traces.clone();
        let timing = table::Timing {
            throttle: self.request.row.throttle,
            start_event: &self.target.table_rules().start_event,
            stall,
            profile: traces.is_some(),
        };
        let (mut measurement, trace) =
            self.visit(async |visit| table::time(visit, row, &timing).await)?;
        if let Some(folder) = traces {
            let kept = keep_trace(&folder, self.request, &trace).map_err(|error| {
                transient(format!(
                    "cannot keep the trace in {}: {error}",
                    folder.display()
                ))
            })?;
            measurement.trace = Some(kept);
        }
        Ok(measurement)
    }
}

fn get_or_try<K: Eq + Hash, V>(
    cache: &mut HashMap<K, V>,
    key: K,
    make: impl FnOnce() -> Result<V>,
) -> Result<&V> {
    Ok(match cache.entry(key) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(unknown) => unknown.insert(make()?),
    })
}

fn nothing_to_plant() -> SampleError {
    SampleError::Skipped("a slowdown can be planted only in timings and memory".into())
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
