//! `planlab compare`: measures targets in mirrored blocks and reports on them.

use std::collections::BTreeMap;
use std::{env, fs};

use anyhow::{Context, bail, ensure};
use clap::Parser;
use planlab_bench::catalogue::{Kind, Workload};
use planlab_browser_runner::Options;
use planlab_rounds::{
    Decision, Executor, MOST_TARGETS, Method, Recorder, Run, check_directory, digest,
};

use crate::flags::{self, Builds, Chrome, Sampling};
use crate::lab::{self, Lab};
use crate::status::{self, Status};
use crate::{Cli, Command, console};

/// The quick set ends within 5 minutes, with time for the browser's start and a slow last block.
const QUICK_SET_SECONDS: f64 = 285.0;

const EXAMPLES: &str = "\
Examples:
  planlab compare base plan
  planlab compare base plan --native --workload 'shape/*' --workload mine.json
  planlab compare base plan peer:ember --workload 'table/*'
  planlab compare peer:ember peer:ember@./ember-source.tgz --workload 'rere/*'
  planlab compare git:main git:HEAD --build 'npm ci && npm run build' --dist dist --fail-above 3
  planlab compare --resume";

/// Measure candidates against a baseline, and say which rows are better or worse
#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    override_usage = "planlab compare [OPTIONS] <BASELINE> <CANDIDATE>..."
)]
pub struct Args {
    /// The baseline, then the candidates: a variant such as base or plan,
    /// peer:NAME[@VERSION|@TARBALL], a directory, a URL or git:REV
    #[arg(value_name = "TARGET", required_unless_present = "resume")]
    targets: Vec<String>,
    #[command(flatten)]
    sampling: Sampling,
    /// Time variants on the in-memory DOM, with no browser
    #[arg(long)]
    native: bool,
    /// Exit with 0 only if every row is shown to be no more than this much worse: with 1 if one is
    /// surely worse, and with 4 if that stays in doubt
    #[arg(long, value_name = "PERCENT", value_parser = flags::percent, allow_negative_numbers = true)]
    fail_above: Option<f64>,
    /// Measure only every Nth row from the Ith; `planlab report` merges the shards
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    /// Finish the run in --out, keeping its samples
    #[arg(long)]
    resume: bool,
    /// Keep the trace of every table/ sample in traces/, for DevTools to open
    #[arg(long)]
    keep_traces: bool,
    #[command(flatten)]
    builds: Builds,
    #[command(flatten)]
    chrome: Chrome,
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
    let shard = numbers.filter(|&(index, count)| (1..=count).contains(&index));
    shard.ok_or("give I/N, where I is from 1 to N, such as 2/4")
}

pub fn run(mut args: Args) -> anyhow::Result<Status> {
    let earlier = earlier_run(&args)?;
    if let Some(earlier) = earlier.as_ref().filter(|_| args.targets.is_empty()) {
        args = repeated(earlier, args)?;
    }
    ensure!(
        (2..=MOST_TARGETS).contains(&args.targets.len()),
        "give a baseline and from 1 to {} candidates, as in `planlab compare base plan`",
        MOST_TARGETS - 1
    );

    let out = &args.sampling.out;
    check_directory(out)?;
    let mut options = args.builds.add_to(args.chrome.options()?);
    options.traces = args.keep_traces.then(|| out.join("traces"));
    let interrupt = options.interrupt.clone();
    let Lab {
        mut run,
        mut executor,
    } = set_up(&args, options)?;
    if let Some((index, count)) = args.shard {
        run.keep_shard(index, count);
    }

    let recorder = match earlier {
        Some(earlier) => {
            let run = continued(earlier, run, &args.sampling, executor.as_mut())?;
            Recorder::resume(out, run)?
        }
        None => Recorder::start(out, run)?,
    };
    if recorder.directory() != out {
        let (busy, spare) = (out.display(), recorder.directory().display());
        console::note(format_args!(
            "Another run is writing to {busy}, so this one uses {spare}"
        ));
    }
    let (report, cut_short) = lab::measure(recorder, executor.as_mut(), interrupt);
    drop(executor);
    console::print(&report.terminal(console::wants_colour()))?;
    Ok(cut_short.unwrap_or_else(|| status::announce(Decision::of_run(&report, args.fail_above))))
}

fn set_up(args: &Args, options: Options) -> anyhow::Result<Lab> {
    let sampling = &args.sampling;
    let mut workloads = lab::workloads(sampling)?;
    let inputs = inputs(&workloads, args.native)?;
    let mut lab = if args.native {
        Lab::native(&args.targets, workloads, sampling)?
    } else {
        let targets = lab::prepare_targets(&args.targets, &workloads, &options)?;
        if workloads.is_empty() {
            workloads = planlab_contestants::default_workloads(&targets);
        }
        Lab::in_browser(targets, workloads, sampling, options)?
    };
    if sampling.workloads.is_empty() && sampling.budget.is_none() {
        lab.run.settings.total_budget = Some(QUICK_SET_SECONDS);
        // One of several rows may need more than its own budget, and the others' need limits it.
        if lab.run.rows.len() > 1 && !args.native {
            lab.run.settings.budget = QUICK_SET_SECONDS;
        }
    }
    lab.run.settings.fail_above = args.fail_above;
    lab.run.settings.inputs = inputs;
    Ok(lab)
}

/// The digests of what can change between a run and its `--resume` under the same name.
fn inputs(workloads: &[Workload], is_native: bool) -> anyhow::Result<BTreeMap<String, String>> {
    let mut inputs = BTreeMap::new();
    for workload in workloads {
        if let Kind::Scenario(row) = &workload.kind {
            // The file may be a pipe, or may have changed since it was read.
            let content = format!("{:?}", row.scenario);
            inputs.insert(format!("the scenario of {}", workload.id), digest(content));
        }
    }
    if is_native {
        let program = env::current_exe().and_then(fs::read);
        let program = program.context("cannot read planlab's own executable")?;
        inputs.insert("the engine".to_owned(), digest(program));
    }
    Ok(inputs)
}

/// The run to resume. A command that is complete starts afresh if it finds none, so that a CI job
/// can always pass `--resume`.
fn earlier_run(args: &Args) -> anyhow::Result<Option<Run>> {
    let file = args.sampling.out.join("run.json");
    if !args.resume {
        return Ok(None);
    }
    if !file.exists() {
        let file = file.display();
        ensure!(
            !args.targets.is_empty(),
            "there is no {file} to resume: name its folder with --out"
        );
        console::note(format_args!(
            "There is no {file} to resume, so this run starts afresh"
        ));
        return Ok(None);
    }
    match <[Run; 1]>::try_from(planlab_rounds::load(&file)?) {
        Ok([run]) => Ok(Some(run)),
        Err(_) => bail!(
            "{} merges several runs: resume each in its own folder",
            file.display()
        ),
    }
}

/// The arguments that began `earlier`, for a `--resume` that names no target.
fn repeated(earlier: &Run, given: Args) -> anyhow::Result<Args> {
    let words = &earlier.settings.command;
    let command = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
    let Ok(Cli {
        command: Command::Compare(mut args),
    }) = Cli::try_parse_from(words)
    else {
        bail!("only `planlab compare` can be resumed, and this run was made by `{command}`");
    };
    // A run file may be anybody's, so it never chooses a program to start or a host to reach.
    let is_built_in = |name: &String| {
        !name.contains(['@', ':']) || name.starts_with("peer:") && !name.contains('@')
    };
    ensure!(
        args.builds.build.is_none()
            && args.chrome == Chrome::default()
            && args.targets.iter().all(is_built_in),
        "this run names programs or hosts of its own, so give its whole command: {command} --resume"
    );
    console::note(format_args!("Resuming {command}"));
    args.sampling.out = given.sampling.out;
    args.sampling.budget = given.sampling.budget.or(args.sampling.budget);
    args.sampling.timeout = given.sampling.timeout.or(args.sampling.timeout);
    args.fail_above = given
        .fail_above
        .or(earlier.settings.fail_above)
        .or(args.fail_above);
    args.chrome = given.chrome;
    Ok(args)
}

/// `earlier`, if the new samples may be pooled with its own.
fn continued(
    mut earlier: Run,
    now: Run,
    sampling: &Sampling,
    executor: &mut dyn Executor,
) -> anyhow::Result<Run> {
    let rows = |run: &Run| -> Vec<_> {
        run.rows
            .iter()
            .map(|row| (row.workload.clone(), row.metrics.clone(), row.throttle))
            .collect()
    };
    let differences = [
        ("targets", earlier.targets != now.targets),
        ("workloads or throttles", rows(&earlier) != rows(&now)),
        (
            "use of --solo",
            sampling.solo && earlier.rows.iter().any(|row| row.method == Method::Duet),
        ),
        ("shard", earlier.settings.shard != now.settings.shard),
        (
            "machine, browser or planlab",
            earlier.environment != now.environment,
        ),
    ];
    if let Some((what, _)) = differences.iter().find(|(_, differs)| *differs) {
        bail!(
            "cannot resume the run in {}: it differs in its {what}, so the samples cannot be \
             pooled. Repeat its command, or leave out --resume to start afresh",
            sampling.out.display()
        );
    }
    let mut inputs = now.settings.inputs.iter();
    let changed = inputs.find(|(name, it)| earlier.settings.inputs.get(*name) != Some(it));
    let changed = changed.map(|(name, _)| name.clone());
    if let Some(what) = changed.or_else(|| executor.recall(&earlier).err()) {
        bail!(
            "cannot resume the run in {}: {what} has changed, so the samples cannot be pooled. \
             Leave out --resume to start afresh",
            sampling.out.display()
        );
    }
    earlier.settings.fail_above = now.settings.fail_above.or(earlier.settings.fail_above);
    earlier.settings.ensures_interval = now.settings.ensures_interval;
    if let Some(budget) = sampling.budget {
        (earlier.settings.budget, earlier.settings.total_budget) = (budget, None);
    }
    earlier.settings.timeout = sampling.timeout.unwrap_or(earlier.settings.timeout);
    Ok(earlier)
}
