//! Timing one click of a table app from a trace.

use std::time::Duration;

use planlab_rounds::{Measurement, Metric, Part};
use serde_json::json;
use tokio::time::sleep;

use super::table::{self, SCRIPT};
use super::trace::{self, Clock};
use super::{Result, Visit};
use crate::Action;
use crate::chrome::{CLICK, Tab};
use crate::duet::{Pace, Place, Renderers, Sleeps, Window};
use crate::error::transient;

const CATEGORIES: [&str; 3] = [
    "devtools.timeline",
    "disabled-by-default-devtools.timeline",
    "blink.user_timing",
];

/// Gives DevTools the stacks. No rule reads them, and sampling them costs the page time.
const PROFILER: &str = "disabled-by-default-v8.cpu_profiler";

/// Time for the click's frame to begin. A check then queues behind it and cannot delay it.
const FRAME: Duration = Duration::from_millis(20);

/// Time for work that follows the DOM's change, as js-framework-benchmark allows.
const SETTLE: Duration = Duration::from_millis(100);

/// The longest that a duet waits for a page to fall quiet, since some never do.
const LONGEST_CLICK: Duration = Duration::from_secs(10);

/// Milliseconds that any click may wait for the display: one frame, and one more if it renders in
/// `requestAnimationFrame`.
const WAIT_FOR_FRAMES: f64 = 34.0;

/// How the timed click is made.
pub(crate) struct Timing<'a> {
    pub pace: Pace<'a>,
    pub start_event: &'a str,
    /// Milliseconds of busy loop to add to the click.
    pub stall: f64,
    pub profile: bool,
}

pub(crate) struct Timed {
    pub measurement: Measurement,
    pub trace: String,
    /// A duet and an audition have one.
    pub window: Option<Window>,
}

pub(crate) async fn time(
    visit: &mut Visit<'_>,
    (warm_up, timed): (&[Action], &Action),
    timing: &Timing<'_>,
) -> Result<Timed> {
    table::open(visit).await?;
    let tab = &mut *visit.tab;
    table::perform(tab, warm_up).await?;
    let point = table::aim(tab, &timed.selector).await?;
    SCRIPT.call::<()>(tab, "whenIdle", json!([])).await?;
    let clock = match timing.pace {
        Pace::Solo(_) => Clock::Wall,
        Pace::Audition | Pace::Duet(_) => Clock::Thread,
    };
    if timing.stall > 0.0 {
        let arguments = json!([timing.start_event, timing.stall, clock == Clock::Thread]);
        SCRIPT.call::<()>(tab, "stallNextEvent", arguments).await?;
    }
    tab.collect_garbage().await?;
    let profiler = timing.profile.then_some(PROFILER);
    tab.start_trace(&CATEGORIES.into_iter().chain(profiler).collect::<Vec<_>>())
        .await?;

    let sleeps = match timing.pace {
        Pace::Duet(place) => click_in_duet(tab, point, timed, place, timing.start_event).await?,
        pace => {
            let renderers = (clock == Clock::Thread).then(|| Renderers::of(tab.process_group));
            let sleeps = renderers.as_ref().map(Sleeps::watch);
            click_alone(tab, point, timed, pace.chrome_throttle()).await?;
            sleeps
        }
    };

    let trace = tab.stop_trace().await?;
    let split = trace::split(&trace, timing.start_event, clock).map_err(transient)?;
    let asleep = sleeps.as_ref().map_or(0.0, |it| it.between(split.span));
    let window = Window {
        cpu: split.total,
        awake: split.span[1] - split.span[0] - asleep,
        waited: (asleep - WAIT_FOR_FRAMES).max(0.0),
        napped: false,
        obstacle: match sleeps {
            None => Some(Place::REFUSED),
            Some(_) => split.has_timer.then_some("finishes a click in a timer"),
        },
    };
    let measurement = Measurement::of(Metric::Time, split.total)
        .with(Metric::Script, split.script)
        .with_part(Part::Paint, split.paint)
        .with_part(Part::Gc, split.gc);
    Ok(Timed {
        measurement,
        trace,
        window: (clock == Clock::Thread).then_some(window),
    })
}

async fn click_alone(tab: &mut Tab, point: [f64; 2], timed: &Action, throttle: f64) -> Result<()> {
    tab.set_throttle(throttle).await?;
    tab.click(point, &CLICK).await?;
    sleep(FRAME).await;
    table::check(tab, timed).await?;
    sleep(SETTLE).await;
    // Returns once the main thread is free, so that no frame is cut short.
    tab.evaluate::<()>("undefined").await?;
    tab.set_throttle(1.0).await
}

/// The two pages are released just before the input with which their work begins.
async fn click_in_duet(
    tab: &mut Tab,
    point: [f64; 2],
    timed: &Action,
    place: &Place<'_>,
    start_event: &str,
) -> Result<Option<Sleeps>> {
    let (before, during) = CLICK.split_at(usize::from(!start_event.ends_with("down")));
    tab.click(point, before).await?;
    let sleeps = place.enter(tab.process_group).await;
    tab.click(point, during).await?;
    // The check waits until the frame is over, since its CPU time would count as the page's.
    if let Some(sleeps) = &sleeps {
        sleeps.until_quiet(FRAME, LONGEST_CLICK).await;
    }
    place.leave();
    table::check(tab, timed).await?;
    sleep(FRAME).await;
    tab.evaluate::<()>("undefined").await?;
    Ok(sleeps)
}
