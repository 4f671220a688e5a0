//! `cargo bench`: every variant against `base`, by criterion, dhat, iai-callgrind and mirrored blocks.

mod counting;
mod flags;
mod gate;
mod instructions;
mod table;
mod timing;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use clap::Parser;
use planlab_bench::native::cases::{self, Case};
use planlab_core::Variant;
use planlab_reports::{Report, plain};
use planlab_rounds::{Environment, Metric, Recorder, Row, Run, Settings, Status, Target};

use flags::Flags;
use gate::Saved;

/// iai-callgrind's runner insists that its entry point is in the benchmark's root file.
mod callgrind_harness {
    use crate::instructions::trials;

    iai_callgrind::main!(library_benchmark_groups = trials);

    pub fn run() {
        main();
    }
}

fn main() -> ExitCode {
    if instructions::is_harness() {
        callgrind_harness::run();
        return ExitCode::SUCCESS;
    }
    let flags = Flags::parse();
    let (error, status) = match Bench::prepare(flags).map(Bench::run) {
        Ok(Ok(status)) => return ExitCode::from(status as u8),
        Ok(Err(error)) => (error, Status::MeasurementFailed),
        Err(error) => (error, Status::BadInput),
    };
    eprintln!("error: {error:#}");
    ExitCode::from(status as u8)
}

struct Bench {
    flags: Flags,
    cases: Vec<Case>,
    saved: Option<Saved>,
}

impl Bench {
    /// Reads all input before anything is measured, or moved into `previous/`.
    fn prepare(flags: Flags) -> anyhow::Result<Self> {
        // Cargo starts a benchmark in its package, but paths are typed at the workspace's root.
        std::env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))?;
        let cases = match &flags.filters[..] {
            [] if flags.list => cases::all(),
            filters => cases::select(filters)
                .context("bad filter (`cargo bench -- --list` shows the rows)")?,
        };
        ensure!(
            !cases.is_empty(),
            "those rows exist only in a browser: `planlab compare` runs them"
        );
        let saved = flags
            .against
            .as_deref()
            .map(|path| Saved::load(path, &cases, !flags.filters.is_empty()))
            .transpose()?;
        if flags.bench && !flags.list {
            planlab_rounds::check_directory(&out_directory(&flags))?;
        }
        Ok(Self {
            flags,
            cases,
            saved,
        })
    }

    fn run(self) -> anyhow::Result<Status> {
        let Self {
            flags,
            cases,
            saved,
        } = self;
        if flags.list {
            cases.iter().for_each(|case| println!("{}", case.id));
        }
        // `cargo test --all-targets` starts benchmarks too, without `--bench`.
        if flags.list || !flags.bench {
            return Ok(Status::Done);
        }
        let valgrind = instructions::valgrind_version();
        if valgrind.is_none() {
            println!("Skipped instructions: valgrind is not on PATH. Install it to count them.");
        }
        let run = describe(&flags, &cases, valgrind);
        let mut recorder = Recorder::start(out_directory(&flags), run)?;

        counting::record(&cases, &mut recorder)?;
        if !flags.counts_only {
            timing::record(&cases, &mut recorder, &target_directory().join("criterion"))?;
        }
        let directory = recorder.directory().to_owned();
        let report = Report::new(vec![recorder.run().clone()]);
        recorder.finish(&report.files()?)?;
        println!(
            "\nThe report is in {}\n\n{}",
            directory.display(),
            table::render(&report)
        );

        let decision = gate::decide(&report, saved.as_ref(), flags.fail_above);
        for reason in &decision.reasons {
            eprintln!("{}", plain(reason));
        }
        Ok(decision.status)
    }
}

fn target_directory() -> &'static Path {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    scratch.parent().unwrap_or(scratch)
}

fn out_directory(flags: &Flags) -> PathBuf {
    let default = || target_directory().join("planlab/micro");
    flags.out.clone().unwrap_or_else(default)
}

/// A run with a row for each tool that measures each case.
fn describe(flags: &Flags, cases: &[Case], valgrind: Option<String>) -> Run {
    let is_measured = |row: &Row| match row.metrics[..] {
        [Metric::Time] => !flags.counts_only,
        [Metric::Instructions] => valgrind.is_some(),
        _ => true,
    };
    let rows = cases.iter().flat_map(Case::rows);
    let rows = rows.filter(is_measured).collect();

    let mut environment = Environment::detect();
    environment
        .tools
        .extend(valgrind.map(|version| ("valgrind".into(), version)));
    if cfg!(debug_assertions) {
        environment.tools.insert("profile".into(), "debug".into());
    }
    let arguments = std::env::args().skip(1).filter(|word| word != "--bench");
    let mut command: Vec<String> = ["cargo", "bench", "--"].map(String::from).into();
    command.extend(arguments);
    command.pop_if(|word| word == "--");
    let settings = Settings {
        command,
        budget: flags.budget.unwrap_or(timing::ROW_SECONDS),
        ensures_interval: flags.budget.is_none(),
        // With a saved run, the gate is on the counts, and the timings only need their verdicts.
        fail_above: flags.fail_above.filter(|_| flags.against.is_none()),
        total_budget: flags.budget.is_none().then_some(timing::TOTAL_SECONDS),
        ..Settings::default()
    };
    let targets = Variant::ALL
        .iter()
        .map(|variant| Target::new(variant.name()))
        .collect();
    Run::new(environment, settings, targets, rows)
}
