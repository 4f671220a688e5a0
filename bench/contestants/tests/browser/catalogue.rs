//! The targets and workloads that `support` uses here.

use planlab_browser_runner::{Options, Target, Workload};
use planlab_contestants::{Spec, SpecError, describe};

pub fn prepare(name: &str, options: &Options) -> Result<Target, SpecError> {
    name.parse::<Spec>()?.prepare(options, &[], |_| {})
}

pub fn workloads() -> Vec<Workload> {
    let rows = planlab_bench::catalogue::all();
    rows.iter().map(describe).collect()
}
