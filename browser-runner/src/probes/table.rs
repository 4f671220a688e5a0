//! Driving js-framework-benchmark's table with the mouse.

use std::time::Duration;

use planlab_rounds::SampleError;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{Result, Script, Visit};
use crate::Action;
use crate::chrome::{CLICK, Tab};
use crate::error::wrong;

pub(super) const SCRIPT: Script = Script(concat!(
    include_str!("js/check.js"),
    include_str!("js/stall.js"),
    include_str!("js/table.js"),
));

/// js-framework-benchmark's viewport.
const HEIGHT: u32 = 800;

/// A page that has asked for nothing for this long has loaded.
const QUIET: Duration = Duration::from_millis(100);

/// The button that every table app has once it is ready.
pub(super) const RUN: &str = "#run";

/// Loads the app, and waits until it can be clicked.
pub(super) async fn open(visit: &mut Visit<'_>) -> Result<()> {
    begin_loading(visit, 1.0).await?;
    finish_loading(visit).await
}

pub(super) async fn begin_loading(visit: &mut Visit<'_>, throttle: f64) -> Result<()> {
    visit.prepare().await?;
    visit.tab.set_height(HEIGHT).await?;
    visit.tab.set_metrics(false).await?;
    visit.tab.set_throttle(throttle).await?;
    visit.open("").await
}

pub(super) async fn finish_loading(visit: &mut Visit<'_>) -> Result<()> {
    SCRIPT
        .call::<()>(visit.tab, "whenLoaded", json!([]))
        .await?;
    let button = json!([{"selector": RUN}]);
    if let Some(unmet) = await_checks(visit.tab, &button).await? {
        return Err(wrong(format!("the table app did not start: {unmet}")));
    }
    visit.server.idle(QUIET).await;
    SCRIPT.call(visit.tab, "whenIdle", json!([])).await
}

/// Makes each click and checks what comes of it.
pub(super) async fn perform(
    tab: &mut Tab,
    actions: impl IntoIterator<Item = &Action>,
) -> Result<()> {
    for (index, action) in actions.into_iter().enumerate() {
        let result = click_and_check(tab, action).await;
        // An app whose buttons are in its HTML can be clicked before it listens, on a slow load.
        if index == 0 && matches!(result, Err(SampleError::Wrong(_))) && !has_rows(tab).await? {
            click_and_check(tab, action).await?;
        } else {
            result?;
        }
    }
    Ok(())
}

async fn click_and_check(tab: &mut Tab, action: &Action) -> Result<()> {
    let point = aim(tab, &action.selector).await?;
    tab.click(point, &CLICK).await?;
    check(tab, action).await
}

async fn has_rows(tab: &Tab) -> Result<bool> {
    let checks = json!([[{"selector": "tbody>tr"}]]);
    let unmet: Option<String> = SCRIPT.call(tab, "firstUnmet", checks).await?;
    Ok(unmet.is_none())
}

pub(super) async fn aim(tab: &mut Tab, selector: &str) -> Result<[f64; 2]> {
    tab.awaited = format!("the click on `{selector}`");
    let Some(point) = SCRIPT.call(tab, "centreOf", json!([selector])).await? else {
        return Err(wrong(format!(
            "`{selector}` is missing or has no box to click: are the styles in /css/ complete?"
        )));
    };
    tab.move_mouse(point).await?;
    Ok(point)
}

pub(super) async fn check(tab: &Tab, action: &Action) -> Result<()> {
    let checks = json!(action.checks);
    let Some(unmet) = await_checks(tab, &checks).await? else {
        return Ok(());
    };
    let selector = &action.selector;
    Err(wrong(format!(
        "wrong DOM after a click on `{selector}`: {unmet}"
    )))
}

/// Gives an app that renders later about five seconds, and then says what is still wrong.
///
/// The waiting is done here: a timer in the page would count as the app's work in the trace.
async fn await_checks(tab: &Tab, checks: &Value) -> Result<Option<String>> {
    let mut pauses = (0..16).map(|attempt| Duration::from_millis((5 << attempt).min(500)));
    loop {
        let unmet: Option<String> = SCRIPT.call(tab, "firstUnmet", json!([checks])).await?;
        match pauses.next() {
            Some(pause) if unmet.is_some() => sleep(pause).await,
            _ => return Ok(unmet),
        }
    }
}
