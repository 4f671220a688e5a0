//! The memory that a table app holds: Chrome's own figure, and wasm's linear memory exactly once.

use planlab_rounds::{Measurement, Metric, Part};
use serde::Deserialize;
use serde_json::json;

use super::{Result, Script, Visit, table};
use crate::Action;
use crate::chrome::{MemoryTraits, Tab};
use crate::error::transient;

const SCRIPT: Script = Script(include_str!("js/memory.js"));

const MIB: f64 = 1024.0 * 1024.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reading {
    bytes: f64,
    dom: f64,
    wasm_live: Option<f64>,
}

/// `planted` is the share of the page's memory to allocate on top of it.
pub(crate) async fn measure(
    visit: &mut Visit<'_>,
    actions: &[Action],
    planted: f64,
) -> Result<Measurement> {
    let MemoryTraits {
        counts_wasm,
        number_caches,
    } = traits(visit).await?;
    // Leaving the isolated origin ends its process, and with it whatever earlier pages left in V8.
    visit.tab.park("about:blank").await?;
    table::open(visit).await?;
    table::perform(visit.tab, actions).await?;
    let tab = &*visit.tab;
    table::SCRIPT.call::<()>(tab, "whenIdle", json!([])).await?;

    grow_number_caches(tab).await?;
    let mut reading = read(tab).await?;
    let reserved = wasm_reserved(tab).await?;
    let uncounted = if counts_wasm { 0.0 } else { reserved } - number_caches;
    if planted > 0.0 {
        let bytes = ((reading.bytes + uncounted) * planted).round();
        SCRIPT.call::<()>(tab, "hold", json!([bytes])).await?;
        reading = read(tab).await?;
    }
    let total = reading.bytes + uncounted;
    let mut measurement = Measurement::of(Metric::Memory, total / MIB)
        .with_part(
            Part::JsHeap,
            (total - reserved - reading.dom).max(0.0) / MIB,
        )
        .with_part(Part::Dom, reading.dom / MIB)
        .with_part(Part::WasmReserved, reserved / MIB);
    if let Some(live) = reading.wasm_live {
        measurement = measurement.with_part(Part::WasmLive, live / MIB);
    }
    Ok(measurement)
}

async fn read(tab: &Tab) -> Result<Reading> {
    tab.collect_garbage().await?;
    SCRIPT.call(tab, "readMemory", json!([])).await
}

/// V8's caches from numbers to strings grow by about 100 KiB at their first collision, which comes
/// by chance: even the indexes of a wasm module's exports decide it. So every page gets them grown.
async fn grow_number_caches(tab: &Tab) -> Result<()> {
    SCRIPT.call(tab, "growNumberCaches", json!([])).await
}

/// No specification says what Chrome's figure holds, so each browser is tried on an empty page.
async fn traits(visit: &mut Visit<'_>) -> Result<MemoryTraits> {
    const PLANTED: f64 = 16.0 * MIB;
    if let Some(known) = visit.tab.memory_traits {
        return Ok(known);
    }
    visit.tab.park("about:blank").await?;
    visit.park().await?;
    // The first reading leaves a little behind.
    read(visit.tab).await?;
    let empty = read(visit.tab).await?.bytes;
    grow_number_caches(visit.tab).await?;
    let grown = read(visit.tab).await?.bytes;
    SCRIPT
        .call::<()>(visit.tab, "holdWasm", json!([PLANTED]))
        .await?;
    let with_wasm = read(visit.tab).await?.bytes;
    Ok(*visit.tab.memory_traits.insert(MemoryTraits {
        counts_wasm: with_wasm - grown > PLANTED / 2.0,
        number_caches: (grown - empty).max(0.0),
    }))
}

/// The length of every linear memory in the page's heap, exported or not.
async fn wasm_reserved(tab: &Tab) -> Result<f64> {
    const SUM: &str =
        "function () { return this.reduce((sum, memory) => sum + memory.buffer.byteLength, 0); }";
    let prototype = json!({"expression": "WebAssembly.Memory.prototype"});
    let prototype = tab.cdp("Runtime.evaluate", prototype).await?;
    let query = json!({"prototypeObjectId": prototype["result"]["objectId"]});
    let memories = tab.cdp("Runtime.queryObjects", query).await?;
    let call = json!({"objectId": memories["objects"]["objectId"], "functionDeclaration": SUM});
    let sum = tab.cdp("Runtime.callFunctionOn", call).await?;
    sum["result"]["value"]
        .as_f64()
        .ok_or_else(|| transient("wasm's memory could not be read"))
}
