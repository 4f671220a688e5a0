//! Pages that run themselves and set User Timing marks: `rere/`, `shape/`, scenarios and `page`.

use planlab_rounds::{Measurement, Metric};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Result, Script, Visit, was_interrupted};
use crate::chrome::Tab;
use crate::duet::{Pace, Place, Renderers, Sleeps, Window};
use crate::error::wrong;
use crate::{Check, Playback};

const SCRIPT: Script = Script(concat!(
    include_str!("js/check.js"),
    include_str!("js/stall.js"),
    include_str!("js/stopwatch.js"),
    include_str!("js/marks.js"),
));

/// rere-benchmark's viewport.
const HEIGHT: u32 = 720;

/// In milliseconds. The cost of reading the thread's CPU time varies by about this much.
const CPU_STEP: f64 = 0.01;

/// What to watch for in a page.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Watch {
    pub start: String,
    pub done: String,
    /// What must hold at `done`, in the form of `Check` in `js/check.js`.
    checks: Vec<Check>,
    /// The share of the time between the marks to add with a busy loop.
    pub planted: f64,
    /// Milliseconds of CPU time to add likewise.
    pub planted_cpu: f64,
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
    fps: Vec<f64>,
    /// The `detail` of the last mark, if it is text.
    pub detail: Option<String>,
    isolated: bool,
    /// How far the marks' own times lie from the moments at which they were set.
    backdated: f64,
    obstacle: Option<Obstacle>,
    /// A duet and an audition have one.
    #[serde(skip)]
    pub window: Option<Window>,
}

/// What `js/stopwatch.js` can find.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Obstacle {
    Hold,
    Clock,
}

impl Finished {
    /// The thread's CPU time if that was read, and else the time on the clock.
    pub fn time(&self) -> Measurement {
        let (time, step) = match self.window {
            Some(window) => (window.cpu, CPU_STEP),
            None => (self.duration, if self.isolated { 0.005 } else { 0.1 }),
        };
        Measurement {
            timer_step: Some(step),
            ..Measurement::of(Metric::Time, time)
        }
    }

    fn obstacle(&self, pace: Pace) -> Option<&'static str> {
        let is_backdated = self.backdated > (self.duration * 0.01).max(0.1);
        match (&self.obstacle, pace) {
            (Some(Obstacle::Hold), _) => Some("cannot be held at its start mark"),
            (Some(Obstacle::Clock), _) => Some("spins until the clock has moved"),
            (None, Pace::Audition) if is_backdated => Some("gives its marks times of their own"),
            _ => None,
        }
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
            planted_cpu: 0.0,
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

/// Loads the page, and waits for its last mark.
pub(crate) async fn run(visit: &mut Visit<'_>, watch: &Watch, pace: Pace<'_>) -> Result<Finished> {
    visit.prepare().await?;
    let reads_cpu = !matches!(pace, Pace::Solo(_));
    let hold_url = matches!(pace, Pace::Duet(_)).then(|| visit.server.hold_url());
    let script = SCRIPT.expression("watchMarks", &json!([watch, reads_cpu, hold_url]));
    visit.tab.set_height(HEIGHT).await?;
    visit.tab.set_metrics(reads_cpu).await?;
    visit.tab.preload(&script).await?;
    visit.tab.set_throttle(pace.chrome_throttle()).await?;

    let (mut finished, sleeps) = match pace {
        Pace::Solo(_) => {
            visit.open(&watch.query).await?;
            return outcome(visit.tab, watch).await;
        }
        Pace::Audition => {
            visit.open(&watch.query).await?;
            let sleeps = Sleeps::watch(&Renderers::of(visit.tab.process_group));
            (outcome(visit.tab, watch).await?, Some(sleeps))
        }
        Pace::Duet(place) => {
            let (server, group) = (visit.server, visit.tab.process_group);
            let mut sleeps = None;
            let conduct = async {
                let hold = server.next_hold().await;
                sleeps = place.enter(group).await;
                drop(hold);
                // A page that goes on to another document is held again there.
                loop {
                    server.next_hold().await;
                }
            };
            let play = async {
                visit.open(&watch.query).await?;
                outcome(visit.tab, watch).await
            };
            let finished = tokio::select! {
                finished = play => finished?,
                never = conduct => never,
            };
            place.leave();
            (finished, sleeps)
        }
    };

    let tab = &mut *visit.tab;
    let before = tab.stamp("planlab before").await?;
    let start = tab.stamp("planlab start").await?;
    let done = tab.stamp("planlab done").await?;
    let (span, wall) = ([start.wall, done.wall], done.wall - start.wall);
    let between_tasks = (wall - (done.in_tasks - start.in_tasks)).max(0.0);
    let sleeps = sleeps.as_ref();
    finished.window = Some(Window {
        cpu: (done.cpu - start.cpu - (start.cpu - before.cpu)).max(0.0),
        awake: wall - sleeps.map_or(0.0, |it| it.between(span)),
        waited: sleeps.map_or(0.0, |it| it.waited(span, between_tasks)),
        napped: sleeps.is_some_and(|it| it.napped(span, between_tasks)),
        obstacle: finished
            .obstacle(pace)
            .or(sleeps.is_none().then_some(Place::REFUSED)),
    });
    Ok(finished)
}

async fn outcome(tab: &mut Tab, watch: &Watch) -> Result<Finished> {
    tab.awaited = format!("the mark {}", watch.done);
    loop {
        // One call that waits in the page: polling would run on the page's clock.
        match tab.evaluate("window[Symbol.for('planlab.outcome')]").await {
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
    let finished = run(visit, watch, Pace::Solo(throttle)).await?;
    if finished.fps.is_empty() {
        return Err(wrong(
            "the page set no `fps` mark with a number as its detail",
        ));
    }
    let mut measurement = Measurement::default();
    measurement.values.insert(Metric::Fps, finished.fps);
    Ok(measurement)
}
