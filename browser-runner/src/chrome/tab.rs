//! What the probes can do to the tab. Nothing here has a deadline: the caller keeps one.

use fantoccini::Client;
use planlab_rounds::SampleError;
use rustix::process::Pid;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use super::command::cdp;
use super::events::{Event, TRACED};
use crate::error::{transient, wrong};

/// A full collection that also empties V8's caches of compiled code. It runs in a task of its own,
/// since stale pointers on a script's stack would sometimes keep the last page and its wasm alive.
pub(super) const COLLECT: &str = "gc({type: 'major', execution: 'async', flavor: 'last-resort'})";

pub(crate) const CLICK: [&str; 2] = ["mousePressed", "mouseReleased"];

pub(crate) struct Tab {
    pub(super) client: Client,
    /// The browser's, if it runs on this machine.
    pub process_group: Option<Pid>,
    /// What was last set, so that a command that would change nothing is not sent.
    throttle: f64,
    height: Option<u32>,
    reports_metrics: bool,
    /// The blank page that the tab shows, unless it shows a target's.
    pub(super) parked_at: Option<String>,
    /// The handle of the script that runs before each page's own.
    pub(super) preload: Option<Value>,
    /// Those since the tab was last parked that nothing has taken yet.
    pub(super) events: Vec<Event>,
    /// How many workers and out-of-process frames the pages have started. Parking adds to it.
    pub other_threads: usize,
    /// Whether a target's code may be running, and so is to blame if time runs out.
    pub is_page_open: bool,
    /// The URL whose credentials the browser has been given last.
    pub signed_in_to: Option<Url>,
    /// Known once it has been tried.
    pub memory_traits: Option<MemoryTraits>,
    /// What the probe is waiting for, to be named if time runs out.
    pub awaited: String,
}

/// What this browser's memory API includes.
#[derive(Clone, Copy)]
pub(crate) struct MemoryTraits {
    pub counts_wasm: bool,
    /// If so, it counts a shared memory once for each thread that has it.
    pub counts_shared_wasm: bool,
    /// The bytes by which V8's number caches grow.
    pub number_caches: f64,
}

impl Tab {
    pub(super) async fn open(
        client: Client,
        process_group: Option<Pid>,
    ) -> Result<Self, SampleError> {
        let mut tab = Self {
            client,
            process_group,
            reports_metrics: false,
            throttle: 1.0,
            height: None,
            parked_at: None,
            preload: None,
            events: Vec::new(),
            other_threads: 0,
            is_page_open: false,
            signed_in_to: None,
            memory_traits: None,
            awaited: "the browser".into(),
        };
        tab.cdp("Target.setDiscoverTargets", json!({"discover": true}))
            .await?;
        tab.preload(&crate::probes::faults::guard()).await?;
        // The guard stays for good, and what the browser itself started is no page's.
        tab.preload = None;
        tab.gather_events().await?;
        tab.events.clear();
        Ok(tab)
    }

    pub async fn cdp(&self, method: &str, params: Value) -> Result<Value, SampleError> {
        cdp(&self.client, method, params).await
    }

    /// The value of a JavaScript expression, awaited if it is a promise.
    pub async fn evaluate<T: DeserializeOwned>(&self, expression: &str) -> Result<T, SampleError> {
        let params = json!({"expression": expression, "awaitPromise": true, "returnByValue": true});
        let mut reply = self.cdp("Runtime.evaluate", params).await?;
        if let Some(thrown) = reply.get("exceptionDetails") {
            let text = thrown["exception"]["description"]
                .as_str()
                .unwrap_or("an exception");
            return Err(wrong(format!("a probe could not read the page: {text}")));
        }
        serde_json::from_value(reply["result"]["value"].take())
            .map_err(|error| wrong(format!("a probe read a value of the wrong kind: {error}")))
    }

    /// Returns once the new document exists, which is before it has loaded.
    pub async fn navigate(&mut self, url: &str) -> Result<(), SampleError> {
        self.parked_at = None;
        self.awaited = url.to_owned();
        let reply = self.cdp("Page.navigate", json!({"url": url})).await?;
        match reply["errorText"].as_str() {
            Some(error) => Err(wrong(format!("cannot load {url}: {error}"))),
            None if reply["isDownload"] == true => Err(wrong(format!("{url} is not a page"))),
            None => Ok(()),
        }
    }

    /// Runs `source` before the scripts of each page, until the tab is parked.
    pub async fn preload(&mut self, source: &str) -> Result<(), SampleError> {
        let params = json!({"source": source});
        let mut reply = self
            .cdp("Page.addScriptToEvaluateOnNewDocument", params)
            .await?;
        self.preload = Some(reply["identifier"].take());
        Ok(())
    }

    pub async fn collect_garbage(&self) -> Result<(), SampleError> {
        self.evaluate(COLLECT).await
    }

    /// A throttled tab keeps a core busy even when it is idle, so lift it when done.
    pub async fn set_throttle(&mut self, rate: f64) -> Result<(), SampleError> {
        if self.throttle != rate {
            self.cdp("Emulation.setCPUThrottlingRate", json!({"rate": rate}))
                .await?;
            self.throttle = rate;
        }
        Ok(())
    }

    /// While this is on, each `console.timeStamp` reports the thread's clocks as an event.
    pub async fn set_metrics(&mut self, is_on: bool) -> Result<(), SampleError> {
        if self.reports_metrics != is_on {
            let method = if is_on {
                "Performance.enable"
            } else {
                "Performance.disable"
            };
            self.cdp(method, json!({})).await?;
            self.reports_metrics = is_on;
        }
        Ok(())
    }

    /// The viewport is always 1,280 pixels wide.
    pub async fn set_height(&mut self, height: u32) -> Result<(), SampleError> {
        if self.height != Some(height) {
            let size =
                json!({"width": 1280, "height": height, "deviceScaleFactor": 1, "mobile": false});
            self.cdp("Emulation.setDeviceMetricsOverride", size).await?;
            self.height = Some(height);
        }
        Ok(())
    }

    pub async fn move_mouse(&self, [x, y]: [f64; 2]) -> Result<(), SampleError> {
        let event = json!({"type": "mouseMoved", "x": x, "y": y});
        self.cdp("Input.dispatchMouseEvent", event).await.map(drop)
    }

    /// Sends some or all of [`CLICK`]. Returns once the page's handlers have run.
    pub async fn click(&self, [x, y]: [f64; 2], kinds: &[&str]) -> Result<(), SampleError> {
        for kind in kinds {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.cdp("Input.dispatchMouseEvent", event).await?;
        }
        Ok(())
    }

    pub async fn start_trace(&self, categories: &[&str]) -> Result<(), SampleError> {
        let config = json!({"includedCategories": categories, "excludedCategories": ["*"]});
        let params = json!({"transferMode": "ReturnAsStream", "traceConfig": config});
        self.cdp("Tracing.start", params).await.map(drop)
    }

    /// The trace as the JSON that DevTools opens.
    pub async fn stop_trace(&mut self) -> Result<String, SampleError> {
        self.cdp("Tracing.end", json!({})).await?;
        let traced = self.next_event(TRACED).await?;
        if traced["dataLossOccurred"] == true {
            return Err(transient("the trace overflowed its buffer"));
        }
        let handle = &traced["stream"];
        let mut trace = String::new();
        loop {
            let chunk = self.cdp("IO.read", json!({"handle": handle})).await?;
            trace.push_str(chunk["data"].as_str().unwrap_or_default());
            if chunk["eof"] != false {
                break;
            }
        }
        self.cdp("IO.close", json!({"handle": handle})).await?;
        Ok(trace)
    }
}
