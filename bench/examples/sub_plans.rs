//! Prints what the spike's plans cost on the table app, and what a sub-plan for each clause saves
//! with the same updater. `scripts/publish` uses it.

use anyhow::{Context, Result};
use planlab_bench::native::{HeapProbe, Job, Steady, Trial};
use planlab_bench::templates;
use planlab_core::{Lowering, Variant};

#[global_allocator]
static ALLOCATOR: dhat::Alloc = dhat::Alloc;

const ROWS: usize = 1000;

fn main() -> Result<()> {
    let table = templates::named("table").context("the table app has templates")?;
    println!("| updater | plans | holes stepped over, a row | heap bytes a row | program bytes |");
    println!("|---|---|--:|--:|--:|");
    for (variant, lowering, plans) in [
        (Variant::Base, Lowering::Opcodes, "none"),
        (Variant::Plan, Lowering::Plans, "the spike's"),
        (Variant::Plan, Lowering::ClausePlans, "one for each clause"),
    ] {
        let trial = |job| anyhow::Ok(Trial::with_program(job, variant, table.compile(lowering)?));
        let pass = trial(Job::Steady(Steady {
            rows: ROWS,
            changed: 1,
            passes: 1,
            writes_alone: false,
        }))?;
        let holes = pass.counts()?.context("a pass has counts")?.holes;
        let mut heap = HeapProbe::default();
        trial(Job::Render(ROWS))?.run(&mut heap)?;
        println!(
            "| `{variant}` | {plans} | {} | {} | {} |",
            holes / ROWS as u64,
            heap.kept_bytes / ROWS as i64,
            table.compile(lowering)?.to_bytes().len(),
        );
    }
    Ok(())
}
