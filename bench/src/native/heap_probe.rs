//! Counts allocations and the bytes kept, in a program whose allocator is `dhat::Alloc`.

use dhat::{HeapStats, Profiler};

use super::Probe;

#[derive(Default)]
pub struct HeapProbe {
    /// Runs from the first stretch to the last, so that it sees each of their blocks freed.
    profiler: Option<Profiler>,
    pub allocations: u64,
    pub kept_bytes: i64,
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
