//! The memory that a table app holds: Chrome's own figure, and wasm's linear memory exactly once.

use planlab_rounds::{Measurement, Metric, Part};
use serde::Deserialize;
use serde_json::{Value, json};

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
        counts_shared_wasm,
        number_caches,
    } = traits(visit).await?;
    // Leaving the isolated origin ends its process, and with it whatever earlier pages left in V8.
    visit.tab.park("about:blank").await?;
    table::open(visit).await?;
    table::perform(visit.tab, actions).await?;
    let tab = &mut *visit.tab;
    table::SCRIPT.call::<()>(tab, "whenIdle", json!([])).await?;

    grow_number_caches(tab).await?;
    let wasm = Wasm::of_page(tab).await?;
    let mut reading = read(tab).await?;
    let reserved = wasm.own + wasm.shared;
    let counted =
        f64::from(counts_wasm) * wasm.own + f64::from(counts_shared_wasm) * wasm.shared_by_thread;
    let uncounted = reserved - counted - number_caches;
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
    let mut counts = [false; 2];
    for (counts, is_shared) in counts.iter_mut().zip([false, true]) {
        SCRIPT
            .call::<()>(visit.tab, "holdWasm", json!([PLANTED, is_shared]))
            .await?;
        *counts = read(visit.tab).await?.bytes - grown > PLANTED / 2.0;
    }
    Ok(*visit.tab.memory_traits.insert(MemoryTraits {
        counts_wasm: counts[0],
        counts_shared_wasm: counts[1],
        number_caches: (grown - empty).max(0.0),
    }))
}

/// The bytes of linear memory in a page and its workers, exported or not.
#[derive(Default)]
struct Wasm {
    /// In memories that one thread has to itself.
    own: f64,
    shared: f64,
    /// Each shared memory, once for each thread that has it.
    shared_by_thread: f64,
}

impl Wasm {
    async fn of_page(tab: &mut Tab) -> Result<Self> {
        let (mut wasm, mut shared) = (Self::default(), Vec::new());
        let workers = tab.attach_to_workers().await?;
        for session in [None].into_iter().chain(workers.iter().map(Some)) {
            // A shared memory can be known again in another thread only by its length.
            let mut known = shared.clone();
            for (length, is_shared) in linear_memories(tab, session).await? {
                if !is_shared {
                    wasm.own += length;
                    continue;
                }
                wasm.shared_by_thread += length;
                match known.iter().position(|&other| other == length) {
                    Some(at) => _ = known.swap_remove(at),
                    None => shared.push(length),
                }
            }
        }
        wasm.shared = shared.iter().sum();
        Ok(wasm)
    }
}

/// The length of each linear memory in one thread's heap, and whether it is shared.
async fn linear_memories(tab: &mut Tab, session: Option<&Value>) -> Result<Vec<(f64, bool)>> {
    const DESCRIBE: &str = "function () {
        return this.map(({ buffer }) => [buffer.byteLength, !(buffer instanceof ArrayBuffer)]);
    }";
    let prototype = json!({"expression": "WebAssembly.Memory.prototype"});
    let prototype = tab.cdp_in(session, "Runtime.evaluate", prototype).await?;
    let query = json!({"prototypeObjectId": prototype["result"]["objectId"]});
    let memories = tab.cdp_in(session, "Runtime.queryObjects", query).await?;
    let call = json!({
        "objectId": memories["objects"]["objectId"],
        "functionDeclaration": DESCRIBE,
        "returnByValue": true,
    });
    let mut reply = tab.cdp_in(session, "Runtime.callFunctionOn", call).await?;
    serde_json::from_value(reply["result"]["value"].take())
        .map_err(|_| transient("wasm's memory could not be read"))
}
