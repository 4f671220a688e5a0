//! Instructions, by iai-callgrind.
//!
//! Its benchmarks are fixed at compile time and ours are not. So there is one, which runs the trial
//! that its environment names, and this program starts itself as iai-callgrind's harness for each.

use std::env;
use std::process::Command;

use anyhow::{Context, ensure};
use iai_callgrind::{
    Callgrind, EntryPoint, LibraryBenchmarkConfig, library_benchmark, library_benchmark_group,
};
use planlab_bench::native::cases::{self, Case};
use planlab_bench::native::{Probe, Trial};
use planlab_core::Variant;

use crate::counting::output_of;

const FILTER: &str = "PLANLAB_CALLGRIND_FILTER";
const ID: &str = "PLANLAB_CALLGRIND_ID";
const VARIANT: &str = "PLANLAB_CALLGRIND_VARIANT";

/// Where iai-callgrind's JSON summary has the count of a first run.
const COUNT: &str = "/profiles/0/summaries/total/summary/Callgrind/Ir/metrics/Left/Int";

pub fn is_harness() -> bool {
    env::var_os(ID).is_some()
}

pub fn valgrind_version() -> Option<String> {
    let version = output_of(Command::new("valgrind").arg("--version")).ok()?;
    Some(version.trim().trim_start_matches("valgrind-").to_owned())
}

pub fn count(case: &Case, variant: Variant) -> anyhow::Result<u64> {
    let home = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let mut harness = Command::new(env::current_exe()?);
    harness.envs([
        (FILTER, &*case.filter),
        (ID, &*case.id),
        (VARIANT, variant.name()),
    ]);
    harness
        .args(["--output-format=json", "--home"])
        .arg(home.path());
    let summary: serde_json::Value = serde_json::from_str(&output_of(&mut harness)?)?;
    let count = summary.pointer(COUNT).and_then(serde_json::Value::as_u64);
    let count = count.context("iai-callgrind's summary has no count of instructions")?;
    ensure!(
        count > 0,
        "callgrind counted nothing: it finds the work by symbol, so do not strip them"
    );
    Ok(count)
}

/// Callgrind counts only inside this function.
#[inline(never)]
fn counted_stretch(work: &mut dyn FnMut()) {
    work();
    // Without this the call above is a jump, and this frame is never seen to end.
    std::hint::black_box(());
}

struct CallgrindProbe;

impl Probe for CallgrindProbe {
    fn measure(&mut self, work: &mut dyn FnMut()) {
        counted_stretch(work);
    }
}

fn run_named_trial() -> anyhow::Result<()> {
    let case = cases::find(&env::var(FILTER)?, &env::var(ID)?)?;
    Ok(Trial::new(case.job, env::var(VARIANT)?.parse()?)?.run(&mut CallgrindProbe)?)
}

fn config() -> LibraryBenchmarkConfig {
    let mut callgrind = Callgrind::with_args(["--cache-sim=no"]);
    callgrind.entry_point(EntryPoint::Custom("*::counted_stretch".into()));
    let mut config = LibraryBenchmarkConfig::default();
    config
        .pass_through_envs([FILTER, ID, VARIANT])
        .tool(callgrind);
    config
}

#[library_benchmark(config = config())]
fn named_trial() {
    if let Err(error) = run_named_trial() {
        eprintln!("{error:#}");
        std::process::exit(1);
    }
}

library_benchmark_group!(name = trials; benchmarks = named_trial);
