//! Measures what the harness costs a sample, beyond the page's own load and work.
//!
//!     cargo run --release -p planlab-contestants --example overhead -- THROTTLE TARGET WORKLOAD...
//!
//! Everything is counted: the warm-up load, the checks, and the measuring of the throttle.

use std::error::Error;
use std::time::{Duration, Instant};

use planlab_bench::catalogue;
use planlab_browser_runner::{BrowserExecutor, Options};
use planlab_contestants::{Spec, describe};
use planlab_rounds::{Executor, Metric, Request};

const BLOCKS: u32 = 8;
const MIRRORED: [usize; 4] = [0, 1, 1, 0];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [throttle, target, patterns @ ..] = &arguments[..] else {
        return Err("usage: overhead THROTTLE TARGET WORKLOAD...".into());
    };
    let options = Options::default();
    let named = catalogue::select(patterns)?;
    let target = target.parse::<Spec>()?;
    let target = target.prepare(&options, &named, |note| eprintln!("{note}"))?;
    let workloads: Vec<_> = named.iter().map(describe).collect();
    let mut executor = BrowserExecutor::start(options, vec![target; 2], workloads.clone())?;

    println!("{:<24}{:>12}{:>12}", "ms a sample", "page", "harness");
    for (row_index, workload) in workloads.iter().enumerate() {
        let row = &workload.row(Some(throttle.parse()?));
        if row.metrics != [Metric::Time] {
            continue;
        }
        let (began, page_before) = (Instant::now(), executor.page_time());
        for block in 0..BLOCKS {
            for target in MIRRORED {
                let timeout = Duration::from_secs(120);
                executor.sample(&Request {
                    row,
                    row_index,
                    method: Default::default(),
                    target,
                    block,
                    timeout,
                })?;
            }
        }
        let samples = f64::from(BLOCKS) * MIRRORED.len() as f64;
        let page = (executor.page_time() - page_before) / samples;
        let harness = began.elapsed().as_secs_f64() * 1000.0 / samples - page;
        println!("{:<24}{page:>12.0}{harness:>12.0}", workload.id);
    }
    Ok(())
}
