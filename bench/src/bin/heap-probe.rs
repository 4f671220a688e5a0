//! Runs one trial under dhat for `cargo bench`, and prints its allocations and the bytes it kept.
//!
//! It is a program of its own because dhat's allocator would slow any timing beside it.

use anyhow::bail;
use planlab_bench::native::{HeapProbe, Trial, cases};

#[global_allocator]
static ALLOCATOR: dhat::Alloc = dhat::Alloc;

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
