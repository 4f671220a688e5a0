//! Driving js-framework-benchmark's table with the mouse, and timing one click from a trace.

use std::time::Duration;

use planlab_rounds::{Measurement, Metric, Part, SampleError};
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{Result, Script, Visit, trace};
use crate::Action;
use crate::chrome::Tab;
use crate::error::{transient, wrong};

pub(super) const SCRIPT: Script = Script(concat!(
    include_str!("js/check.js"),
    include_str!("js/stall.js"),
    include_str!("js/table.js"),
));

/// js-framework-benchmark's viewport.
const HEIGHT: u32 = 800;

const CATEGORIES: [&str; 3] = [
    "devtools.timeline",
    "disabled-by-default-devtools.timeline",
    "blink.user_timing",
];

/// Gives DevTools the stacks. No rule reads them, and sampling them costs the page time.
const PROFILER: &str = "disabled-by-default-v8.cpu_profiler";

/// A page that has asked for nothing for this long has loaded.
const QUIET: Duration = Duration::from_millis(100);

/// Time for the click's frame to begin. A check then queues behind it and cannot delay it.
const FRAME: Duration = Duration::from_millis(20);

/// Time for work that follows the DOM's change, as js-framework-benchmark allows.
const SETTLE: Duration = Duration::from_millis(100);

/// The button that every table app has once it is ready.
pub(super) const RUN: &str = "#run";

/// How the timed click is made.
pub(crate) struct Timing<'a> {
    pub throttle: f64,
    pub start_event: &'a str,
    /// Milliseconds of busy loop to add to the click.
    pub stall: f64,
    pub profile: bool,
}

/// The measurement, and the trace that it came from.
pub(crate) async fn time(
    visit: &mut Visit<'_>,
    (warm_up, timed): (&[Action], &Action),
    timing: &Timing<'_>,
) -> Result<(Measurement, String)> {
    open(visit).await?;
    let tab = &mut *visit.tab;
    perform(tab, warm_up).await?;
    let point = aim(tab, &timed.selector).await?;
    SCRIPT.call::<()>(tab, "whenIdle", json!([])).await?;
    if timing.stall > 0.0 {
        SCRIPT
            .call::<()>(
                tab,
                "stallNextEvent",
                json!([timing.start_event, timing.stall]),
            )
            .await?;
    }
    let profiler = timing.profile.then_some(PROFILER);
    tab.start_trace(&CATEGORIES.into_iter().chain(profiler).collect::<Vec<_>>())
        .await?;
    tab.collect_garbage().await?;
    tab.set_throttle(timing.throttle).await?;

    tab.click(point).await?;
    sleep(FRAME).await;
    check(tab, timed).await?;
    sleep(SETTLE).await;
    // Returns once the main thread is free, so that no frame is cut short.
    tab.evaluate::<()>("undefined").await?;

    tab.set_throttle(1.0).await?;
    let text = tab.stop_trace().await?;
    let split = trace::split(&text, timing.start_event).map_err(transient)?;
    let measurement = Measurement::of(Metric::Time, split.total)
        .with(Metric::Script, split.script)
        .with_part(Part::Paint, split.paint)
        .with_part(Part::Gc, split.gc);
    Ok((measurement, text))
}

/// Loads the app, and waits until it can be clicked.
pub(super) async fn open(visit: &mut Visit<'_>) -> Result<()> {
    begin_loading(visit, 1.0).await?;
    finish_loading(visit).await
}

pub(super) async fn begin_loading(visit: &mut Visit<'_>, throttle: f64) -> Result<()> {
    visit.prepare().await?;
    visit.tab.set_height(HEIGHT).await?;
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
    tab.click(point).await?;
    check(tab, action).await
}

async fn has_rows(tab: &Tab) -> Result<bool> {
    let checks = json!([[{"selector": "tbody>tr"}]]);
    let unmet: Option<String> = SCRIPT.call(tab, "firstUnmet", checks).await?;
    Ok(unmet.is_none())
}

async fn aim(tab: &mut Tab, selector: &str) -> Result<[f64; 2]> {
    tab.awaited = format!("the click on `{selector}`");
    let Some(point) = SCRIPT.call(tab, "centreOf", json!([selector])).await? else {
        return Err(wrong(format!(
            "`{selector}` is missing or has no box to click: are the styles in /css/ complete?"
        )));
    };
    tab.move_mouse(point).await?;
    Ok(point)
}

async fn check(tab: &Tab, action: &Action) -> Result<()> {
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
