//! What `compare` and `calibrate` share: from flags to an executor, and from a run to its report.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Context;
use planlab_bench::catalogue::{self, Kind, Workload};
use planlab_bench::native::{self, Job, NativeExecutor};
use planlab_browser_runner::{BrowserExecutor, Options, Target, without_credentials};
use planlab_contestants::{Spec, describe};
use planlab_core::Variant;
use planlab_reports::Report;
use planlab_rounds::{Ending, Environment, Executor, Recorder, Run, Settings};

use crate::console;
use crate::flags::Sampling;
use crate::progress::Display;
use crate::rows::{pictured, upstream};
use crate::status::Status;

const BROWSER_BUDGET: f64 = 90.0;
const NATIVE_BUDGET: f64 = 10.0;

/// A run with no samples yet, and what will take them.
pub struct Lab {
    pub run: Run,
    pub executor: Box<dyn Executor>,
}

/// The rows that the user named, which may be none.
pub fn workloads(sampling: &Sampling) -> anyhow::Result<Vec<Workload>> {
    Ok(catalogue::select(&sampling.workloads)?)
}

/// Checks every name before it builds any.
pub fn prepare_targets(
    names: &[String],
    named: &[Workload],
    options: &Options,
) -> anyhow::Result<Vec<Target>> {
    let specs = names
        .iter()
        .map(|name| name.parse())
        .collect::<Result<Vec<Spec>, _>>()?;
    let prepare = |spec: &Spec| Ok(spec.prepare(options, named, |note| console::note(note))?);
    specs.iter().map(prepare).collect()
}

impl Lab {
    /// With no workloads, takes the rows of the quick set that have a native timing.
    pub fn native(
        names: &[String],
        mut workloads: Vec<Workload>,
        sampling: &Sampling,
    ) -> anyhow::Result<Self> {
        let variants = names
            .iter()
            .map(|name| name.parse())
            .collect::<Result<Vec<Variant>, _>>();
        let variants = variants.context("--native compares only planlab's own variants")?;
        if sampling.throttle.is_some_and(|throttle| throttle > 1.0) {
            console::note("--throttle has no effect with --native");
        }
        if workloads.is_empty() {
            workloads = catalogue::quick_set();
            workloads.retain(|workload| Job::of(&workload.kind).is_ok_and(|job| job.has_time()));
        }
        let targets: Vec<_> = names.iter().map(planlab_rounds::Target::new).collect();
        let rows = workloads
            .iter()
            .map(|it| pictured(native::row(it), it, &targets))
            .collect();
        let settings = settings(sampling, NATIVE_BUDGET);
        let mut environment = Environment::detect();
        if cfg!(debug_assertions) {
            environment
                .tools
                .insert("build".into(), "debug, so its timings mean little".into());
        }
        let run = Run::new(environment, settings, targets, rows);
        Ok(Self {
            run,
            executor: Box::new(NativeExecutor::new(variants, &workloads)),
        })
    }

    pub fn in_browser(
        targets: Vec<Target>,
        workloads: Vec<Workload>,
        sampling: &Sampling,
        mut options: Options,
    ) -> anyhow::Result<Self> {
        options.solo = sampling.solo;
        let described: Vec<_> = targets.iter().map(Target::describe).collect();
        let row = |workload| {
            let description = describe(workload);
            let mut row = description.row(sampling.throttle);
            row.method = description.first_method(&options);
            if let Kind::Shape(shape) = &workload.kind {
                row.size = Some(shape.size as u64);
            }
            row.upstream = upstream(workload);
            pictured(row, workload, &described)
        };
        let rows = workloads.iter().map(row).collect();
        let settings = settings(sampling, BROWSER_BUDGET);
        let workloads = workloads.iter().map(describe).collect();
        let executor = BrowserExecutor::start(options, targets, workloads)?;
        let run = Run::new(executor.environment(), settings, described, rows);
        Ok(Self {
            run,
            executor: Box::new(executor),
        })
    }
}

fn settings(sampling: &Sampling, default_budget: f64) -> Settings {
    let defaults = Settings::default();
    // Reports get published, and a URL may hold a password.
    let publishable = |word: std::ffi::OsString| without_credentials(&word.to_string_lossy());
    let words = std::env::args_os().skip(1).map(publishable);
    Settings {
        command: ["planlab".to_owned()]
            .into_iter()
            .chain(words)
            .filter(|it| it != "--resume")
            .collect(),
        budget: sampling.budget.unwrap_or(default_budget),
        ensures_interval: sampling.budget.is_none(),
        timeout: sampling.timeout.unwrap_or(defaults.timeout),
        ..defaults
    }
}

/// Measures, and writes the report however that ends. The status says what cut the run short.
pub fn measure(
    mut recorder: Recorder,
    executor: &mut dyn Executor,
    interrupt: Arc<AtomicBool>,
) -> (Report, Option<Status>) {
    let ending = recorder.measure(executor, &mut Display::new(interrupt));
    let directory = recorder.directory().to_owned();
    let report = Report::new(vec![recorder.run().clone()]);
    let write = || anyhow::Ok(recorder.finish(&report.files()?)?);
    let unwritten = write().err();
    let directory = directory.display();
    let cut_short = match (ending.map_err(anyhow::Error::from), unwritten) {
        (Err(error), _) | (_, Some(error)) => {
            console::note(format_args!(
                "error: {error}. The samples so far are in {directory}/run.json: \
                 make room, then run the command again with --resume"
            ));
            Some(Status::MeasurementFailed)
        }
        (Ok(Ending::Interrupted), None) => {
            console::note(format_args!(
                "Interrupted. The report so far is in {directory}; \
                 to finish it, run the command again with --resume"
            ));
            Some(Status::Interrupted)
        }
        (Ok(Ending::Finished), None) => {
            console::note(format_args!("The report is in {directory}\n"));
            None
        }
    };
    (report, cut_short)
}
