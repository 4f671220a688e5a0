//! Prints how much of each row's time went to its timed work, and how much to everything else.
//!
//! ```sh
//! cargo run -p planlab-reports --example overhead -- planlab-report/run.json
//! ```

use std::error::Error;
use std::path::Path;

use planlab_rounds::{Metric, Results, load};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name a run file")?;
    let results = Results::new(load(Path::new(&path))?);
    println!("{:<24}{:>12}{:>12}", "ms a sample", "timed", "the rest");
    for row in results.by_run().flat_map(|(_, rows)| rows) {
        let loads = (0..row.run.targets.len()).flat_map(|target| row.measurements(target));
        let times: Vec<f64> = loads
            .filter_map(|load| {
                // A duet's pages share their stretch of the clock, so each is charged half of it.
                let stretch = load.slowdown.filter(|_| row.is_in_duets());
                Some(load.value(Metric::Time)? * stretch.map_or(1.0, |it| it / 2.0))
            })
            .collect();
        if !times.is_empty() {
            let samples = times.len() as f64;
            let timed = times.iter().sum::<f64>() / samples;
            let rest = row.history.seconds * 1000.0 / samples - timed;
            println!("{:<24}{timed:>12.0}{rest:>12.0}", row.row.workload);
        }
    }
    Ok(())
}
