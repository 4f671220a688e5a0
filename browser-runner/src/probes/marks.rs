//! Pages that run themselves and set User Timing marks: `rere/`, `shape/`, scenarios and `page`.

use planlab_rounds::{Measurement, Metric};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Result, Script, Visit, was_interrupted};
use crate::error::wrong;
use crate::{Check, Playback};

const SCRIPT: Script = Script(concat!(
    include_str!("js/check.js"),
    include_str!("js/stall.js"),
    include_str!("js/marks.js"),
));

/// rere-benchmark's viewport.
const HEIGHT: u32 = 720;

/// What to watch for in a page.
#[derive(Clone, Serialize)]
pub(crate) struct Watch {
    pub start: String,
    pub done: String,
    /// What must hold at `done`, in the form of `Check` in `js/check.js`.
    checks: Vec<Check>,
    /// The share of the time between the marks to add with a busy loop.
    pub planted: f64,
    #[serde(skip)]
    query: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Finished(Finished),
    Wrong(String),
}

/// Times are in milliseconds.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Finished {
    duration: f64,
    /// The page's own load and work.
    pub since_navigation: f64,
    fps: Vec<f64>,
    /// The `detail` of the last mark, if it is text.
    pub detail: Option<String>,
    isolated: bool,
}

impl Finished {
    pub fn time(&self) -> Measurement {
        let mut measurement = Measurement::of(Metric::Time, self.duration);
        measurement.timer_step = Some(if self.isolated { 0.005 } else { 0.1 });
        measurement
    }
}

impl Default for Watch {
    /// For a page that checks itself.
    fn default() -> Self {
        Self {
            start: ":start".into(),
            done: ":done".into(),
            checks: Vec::new(),
            planted: 0.0,
            query: String::new(),
        }
    }
}

impl Watch {
    pub fn of(playback: &Playback) -> Self {
        Self {
            checks: playback.checks.clone(),
            query: playback.query.clone(),
            ..Self::default()
        }
    }
}

/// Loads the page under the throttle, and waits for its last mark.
pub(crate) async fn run(visit: &mut Visit<'_>, watch: &Watch, throttle: f64) -> Result<Finished> {
    visit.prepare().await?;
    visit.tab.set_height(HEIGHT).await?;
    visit
        .tab
        .preload(&SCRIPT.expression("watchMarks", &json!([watch])))
        .await?;
    visit.tab.set_throttle(throttle).await?;
    visit.open(&watch.query).await?;
    visit.tab.awaited = format!("the mark {}", watch.done);
    loop {
        // One call that waits in the page: polling would run on the page's clock.
        match visit
            .tab
            .evaluate("window[Symbol.for('planlab.outcome')]")
            .await
        {
            Ok(Outcome::Finished(finished)) => return Ok(finished),
            Ok(Outcome::Wrong(cause)) => return Err(wrong(cause)),
            Err(error) if was_interrupted(&error) => {}
            Err(error) => return Err(error),
        }
    }
}

pub(crate) async fn frame_rate(
    visit: &mut Visit<'_>,
    watch: &Watch,
    throttle: f64,
) -> Result<Measurement> {
    let finished = run(visit, watch, throttle).await?;
    if finished.fps.is_empty() {
        return Err(wrong(
            "the page set no `fps` mark with a number as its detail",
        ));
    }
    let mut measurement = Measurement::default();
    measurement.values.insert(Metric::Fps, finished.fps);
    Ok(measurement)
}
