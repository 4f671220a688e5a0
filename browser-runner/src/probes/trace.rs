//! js-framework-benchmark's rules for reading total, script and paint time from a click's trace.

use serde::Deserialize;
use serde_json::Value;

const SCRIPT: [&str; 8] = [
    "EvaluateScript",
    "v8.evaluateModule",
    "FunctionCall",
    "TimerFire",
    "FireIdleCallback",
    "FireAnimationFrame",
    "RunMicrotasks",
    "V8.Execute",
];
const PAINT: [&str; 6] = [
    "UpdateLayoutTree",
    "Layout",
    "PrePaint",
    "Paint",
    "Layerize",
    "Commit",
];
/// The click's work has not ended while one of these is still to come.
const WORK: [&str; 4] = ["FireAnimationFrame", "TimerFire", "Layout", "FunctionCall"];
/// Collections, and the steps of incremental marking and sweeping between them.
const GC_PREFIXES: [&str; 4] = ["MinorGC", "MajorGC", "V8.GC", "CppGC."];

/// The longest wait for an animation frame that an app is charged for, in microseconds.
const ONE_FRAME: f64 = 16_000.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Clock {
    Wall,
    /// The CPU time of the page's main thread.
    Thread,
}

/// Milliseconds. Idle time is only in `total`, and the others can overlap.
#[derive(Debug, PartialEq)]
pub(super) struct Split {
    pub total: f64,
    pub script: f64,
    pub paint: f64,
    pub gc: f64,
    /// When the click began and its last frame ended, on the wall clock.
    pub span: [f64; 2],
    pub has_timer: bool,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum TraceError {
    #[error("the trace cannot be read: {0}")]
    Unreadable(#[from] serde_json::Error),
    #[error("the trace has {count} `{kind}` events, where one click should give one")]
    NotOneClick { kind: String, count: usize },
    #[error("the trace has no frame after the click")]
    NoCommit,
}

/// Times are in microseconds.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    name: String,
    ph: String,
    pid: i64,
    tid: i64,
    ts: f64,
    dur: f64,
    /// The same two in the thread's CPU time.
    tts: f64,
    tdur: f64,
    args: Args,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Args {
    data: Value,
}

impl Event {
    fn end(&self) -> f64 {
        self.ts + self.dur
    }

    fn is(&self, names: &[&str]) -> bool {
        self.ph == "X" && names.contains(&self.name.as_str())
    }

    fn dispatches(&self, kind: &str) -> bool {
        self.name == "EventDispatch" && self.args.data["type"] == kind
    }

    /// The runner's checks show as scripts without the URL that a page's scripts have.
    fn is_probe(&self) -> bool {
        self.name == "EvaluateScript" && self.args.data.is_null()
    }
}

pub(super) fn split(trace: &str, start_event: &str, clock: Clock) -> Result<Split, TraceError> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Trace {
        trace_events: Vec<Event>,
    }
    let mut events = serde_json::from_str::<Trace>(trace)?.trace_events;
    if clock == Clock::Thread {
        let Event { pid, tid, .. } = *only_click(&events, start_event)?;
        events.retain(|event| (event.pid, event.tid) == (pid, tid));
    }
    let click = only_click(&events, start_event)?;
    let commit = last_commit_of(click, &events)?;
    let during: Vec<&Event> = events
        .iter()
        .filter(|event| (click.ts..=commit.end()).contains(&event.ts))
        .collect();
    let milliseconds = |counts: &dyn Fn(&Event) -> bool| {
        outermost_length(during.iter().copied().filter(|event| counts(event)), clock) / 1000.0
    };
    let is_gc = |event: &Event| {
        GC_PREFIXES
            .iter()
            .any(|prefix| event.name.starts_with(prefix))
    };
    let total = match clock {
        Clock::Wall => commit.end() - click.ts - excess_wait(click, commit, &during),
        Clock::Thread => commit.tts + commit.tdur - click.tts,
    };
    Ok(Split {
        span: [click.ts, commit.end()].map(|time| time / 1000.0),
        has_timer: during.iter().any(|event| event.is(&["TimerFire"])),
        total: total / 1000.0,
        script: milliseconds(&|event| {
            event.dispatches(start_event) || (event.is(&SCRIPT) && !event.is_probe())
        }),
        paint: milliseconds(&|event| event.is(&PAINT)),
        gc: milliseconds(&|event| is_gc(event) && (event.pid, event.tid) == (click.pid, click.tid)),
    })
}

fn only_click<'a>(events: &'a [Event], start_event: &str) -> Result<&'a Event, TraceError> {
    let of_kind = |kind: &str| -> Vec<_> {
        events
            .iter()
            .filter(|event| event.dispatches(kind))
            .collect()
    };
    let refuse = |kind: &str, count| {
        Err(TraceError::NotOneClick {
            kind: kind.into(),
            count,
        })
    };
    match (&of_kind(start_event)[..], of_kind("mousedown").len()) {
        ([click], ..=1) => Ok(click),
        ([_], presses) => refuse("mousedown", presses),
        (clicks, _) => refuse(start_event, clicks.len()),
    }
}

/// The first commit after the click's last work, or failing that the last one.
fn last_commit_of<'a>(click: &Event, events: &'a [Event]) -> Result<&'a Event, TraceError> {
    let later = || {
        events
            .iter()
            .filter(|event| event.pid == click.pid && event.ts > click.end())
    };
    let work_ends = later()
        .filter(|event| event.is(&WORK))
        .map(|event| {
            if event.name == "TimerFire" {
                event.ts
            } else {
                event.end()
            }
        })
        .fold(click.end(), f64::max);
    let mut commits: Vec<_> = later().filter(|event| event.is(&["Commit"])).collect();
    commits.sort_by(|a, b| a.end().total_cmp(&b.end()));
    let first_after = commits.iter().find(|commit| commit.ts > work_ends);
    first_after
        .or(commits.last())
        .copied()
        .ok_or(TraceError::NoCommit)
}

/// How much longer than one frame an app that renders in `requestAnimationFrame` was kept waiting.
/// Where several frames were asked for, the wait cannot be told, and all of it is charged.
fn excess_wait(click: &Event, commit: &Event, during: &[&Event]) -> f64 {
    let own = || during.iter().filter(|event| event.pid == click.pid);
    let requests =
        own().filter(|event| event.name == "RequestAnimationFrame" && event.ts <= click.end());
    let fired: Vec<_> = own()
        .filter(|event| event.is(&["FireAnimationFrame"]) && event.ts < commit.ts)
        .collect();
    match (requests.count(), &fired[..]) {
        (1, [frame]) => {
            let was_busy = own().any(|event| {
                event.is(&["Layout"]) && event.ts > click.end() && event.ts < frame.ts
            });
            if was_busy {
                0.0
            } else {
                (frame.ts - click.end() - ONE_FRAME).max(0.0)
            }
        }
        _ => 0.0,
    }
}

/// The total length of the events that do not lie wholly inside another.
fn outermost_length<'a>(events: impl Iterator<Item = &'a Event>, clock: Clock) -> f64 {
    let mut events: Vec<_> = events.collect();
    events.sort_by(|a, b| a.ts.total_cmp(&b.ts).then(b.dur.total_cmp(&a.dur)));
    let (mut length, mut reached) = (0.0, f64::MIN);
    for event in events {
        if event.end() > reached {
            length += match clock {
                Clock::Wall => event.dur,
                Clock::Thread => event.tdur,
            };
            reached = event.end();
        }
    }
    length
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Each event is a name, a start and a length in milliseconds. A lower-case name is a DOM
    /// event, and a name that ends in `'` is in another process.
    fn read(events: &[(&str, u32, u32)]) -> Result<Split, TraceError> {
        let event = |&(name, ts, dur): &(&str, u32, u32)| {
            let (pid, name) = name.strip_suffix('\'').map_or((1, name), |name| (2, name));
            let mut event =
                json!({"name": name, "ph": "X", "pid": pid, "ts": ts * 1000, "dur": dur * 1000});
            if name.starts_with(char::is_lowercase) {
                event["name"] = "EventDispatch".into();
                event["args"] = json!({"data": {"type": name}});
            }
            event
        };
        let events: Vec<_> = events.iter().map(event).collect();
        split(
            &json!({"traceEvents": events}).to_string(),
            "click",
            Clock::Wall,
        )
    }

    fn total(events: &[(&str, u32, u32)]) -> f64 {
        read(events).unwrap().total
    }

    #[test]
    fn nested_events_count_once_and_only_up_to_the_commit() {
        let split = read(&[
            ("MajorGC", 0, 50),
            ("mousedown", 90, 1),
            ("click", 100, 10),
            ("FunctionCall", 101, 8),
            ("MinorGC", 102, 3),
            ("V8.GC_SCAVENGER", 103, 1),
            ("Layout", 106, 2),
            ("EvaluateScript", 111, 1),
            ("Layout", 115, 20),
            ("Commit'", 136, 1),
            ("Commit", 138, 2),
            ("Commit", 200, 2),
        ]);
        let (total, script, paint, gc) = (40.0, 10.0, 25.0, 3.0);
        assert_eq!(
            split.unwrap(),
            Split {
                total,
                script,
                paint,
                gc,
                span: [100.0, 140.0],
                has_timer: false
            }
        );
    }

    #[test]
    fn thread_time_leaves_out_pauses_and_other_threads() {
        let event = |name: &str, tid: u32, [ts, dur, tts, tdur]: [u32; 4]| {
            let data = json!({"data": {"type": "click"}});
            json!({"name": name, "ph": "X", "tid": tid, "args": data,
                "ts": ts * 1000, "dur": dur * 1000, "tts": tts * 1000, "tdur": tdur * 1000})
        };
        let events = [
            event("EventDispatch", 1, [100, 40, 7, 5]),
            event("Layout", 1, [160, 80, 13, 10]),
            event("Commit", 2, [245, 1, 900, 1]),
            event("Commit", 1, [250, 8, 24, 1]),
        ];
        let trace = json!({"traceEvents": events}).to_string();
        let split = split(&trace, "click", Clock::Thread).unwrap();
        assert_eq!([split.total, split.script, split.paint], [18.0, 5.0, 11.0]);
    }

    #[test]
    fn later_work_moves_the_end_to_the_commit_after_it() {
        let early = [("click", 0, 5), ("Commit", 10, 1), ("TimerFire", 30, 4)];
        assert_eq!(
            total(&[&early[..], &[("Commit", 50, 1), ("Commit", 70, 1)]].concat()),
            51.0
        );
        assert_eq!(total(&early), 11.0);
    }

    #[test]
    fn an_idle_wait_for_a_frame_is_charged_as_one_frame_at_most() {
        let wait = |other| {
            let request = ("RequestAnimationFrame", 1, 0);
            read(&[
                ("click", 0, 4),
                request,
                other,
                ("FireAnimationFrame", 30, 5),
                ("Commit", 39, 1),
            ])
        };
        assert_eq!(wait(("Paint", 36, 1)).unwrap().total, 30.0);
        assert_eq!(wait(("Layout", 10, 1)).unwrap().total, 40.0);
        assert_eq!(wait(("RequestAnimationFrame", 2, 0)).unwrap().total, 40.0);
    }

    #[test]
    fn a_trace_without_one_click_and_a_commit_is_refused() {
        let refusal = |events| read(events).unwrap_err().to_string();
        assert!(refusal(&[("Commit", 9, 1)]).contains("0 `click`"));
        assert!(
            refusal(&[("click", 0, 1), ("click", 2, 1), ("Commit", 9, 1)]).contains("2 `click`")
        );
        assert!(
            refusal(&[("mousedown", 0, 1), ("mousedown", 1, 1), ("click", 2, 1)])
                .contains("2 `mousedown`")
        );
        assert!(refusal(&[("click", 0, 1), ("Commit'", 9, 1)]).contains("no frame"));
    }
}
