//! Runs one trial under dhat for `cargo bench`, and prints its allocations and the bytes it kept.
//!
//! It is a program of its own because dhat's allocator would slow any timing beside it.

use anyhow::bail;
use dhat::{HeapStats, Profiler};
use planlab_bench::native::{Probe, Trial, cases};

#[global_allocator]
static ALLOCATOR: dhat::Alloc = dhat::Alloc;

#[derive(Default)]
struct HeapProbe {
    /// Runs from the first stretch to the last, so that it sees each of their blocks freed.
    profiler: Option<Profiler>,
    allocations: u64,
    kept_bytes: i64,
}

impl Probe for HeapProbe {
    fn measure(&mut self, work: &mut dyn FnMut()) {
        // Only totals are read, and unwinding the stack is most of dhat's cost.
        let start = || {
            Profiler::builder()
                .testing()
                .trim_backtraces(Some(4))
                .build()
        };
        self.profiler.get_or_insert_with(start);
        let before = HeapStats::get();
        work();
        let after = HeapStats::get();
        self.allocations += after.total_blocks - before.total_blocks;
        self.kept_bytes += after.curr_bytes as i64 - before.curr_bytes as i64;
    }

    fn finish(&mut self) {
        self.profiler = None;
    }
}

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [filter, id, variant] = &arguments[..] else {
        bail!("usage: heap-probe FILTER ID VARIANT (`cargo bench` runs this for you)");
    };
    let mut probe = HeapProbe::default();
    Trial::new(cases::find(filter, id)?.job, variant.parse()?)?.run(&mut probe)?;
    println!("{} {}", probe.allocations, probe.kept_bytes);
    Ok(())
}
