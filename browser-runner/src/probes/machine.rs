//! What the browser itself can do. These run on a parked tab, between samples.

use serde_json::json;

use super::{Result, Script};
use crate::chrome::Tab;

const SCRIPT: Script = Script(include_str!("js/machine.js"));

/// How many times slower a fixed loop really runs at a throttle of `rate`.
pub(crate) async fn slowdown(tab: &mut Tab, rate: f64) -> Result<f64> {
    SCRIPT.call::<()>(tab, "prepareLoop", json!([])).await?;
    let free: f64 = SCRIPT.call(tab, "timeLoop", json!([])).await?;
    tab.set_throttle(rate).await?;
    let throttled: f64 = SCRIPT.call(tab, "timeLoop", json!([])).await?;
    tab.set_throttle(1.0).await?;
    Ok(throttled / free)
}

pub(crate) async fn fps_cap(tab: &Tab) -> Result<f64> {
    SCRIPT.call(tab, "framesPerSecond", json!([])).await
}
