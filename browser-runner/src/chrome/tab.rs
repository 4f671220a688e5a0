//! What the probes can do to the tab. Nothing here has a deadline: the caller keeps one.

use std::time::Duration;

use fantoccini::Client;
use planlab_rounds::SampleError;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::command::{cdp, take_log};
use crate::error::{transient, wrong};
use crate::server::BLANK;

/// A full collection that also empties V8's caches of compiled code.
const COLLECT: &str = "gc({type: 'major', execution: 'sync', flavor: 'last-resort'})";

pub(crate) struct Tab {
    pub(super) client: Client,
    /// What was last set, so that a command that would change nothing is not sent.
    throttle: f64,
    height: Option<u32>,
    /// The blank page that the tab shows, unless it shows a target's.
    parked_at: Option<String>,
    /// The handle of the script that runs before each page's own.
    preload: Option<Value>,
    /// Known once it has been tried.
    pub memory_traits: Option<MemoryTraits>,
    /// What the probe is waiting for, to be named if time runs out.
    pub awaited: String,
}

/// What this browser's memory API includes.
#[derive(Clone, Copy)]
pub(crate) struct MemoryTraits {
    pub counts_wasm: bool,
    /// The bytes by which V8's number caches grow.
    pub number_caches: f64,
}

impl Tab {
    pub(super) fn new(client: Client) -> Self {
        Self {
            client,
            throttle: 1.0,
            height: None,
            parked_at: None,
            preload: None,
            memory_traits: None,
            awaited: "the browser".into(),
        }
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
            return Err(transient(format!(
                "a probe could not read the page: {text}"
            )));
        }
        serde_json::from_value(reply["result"]["value"].take())
            .map_err(|error| transient(format!("a probe read a value of the wrong kind: {error}")))
    }

    /// Returns once the new document exists, which is before it has loaded.
    pub async fn navigate(&mut self, url: &str) -> Result<(), SampleError> {
        self.parked_at = None;
        self.awaited = url.to_owned();
        let reply = self.cdp("Page.navigate", json!({"url": url})).await?;
        match reply["errorText"].as_str() {
            Some(error) => Err(transient(format!("cannot load {url}: {error}"))),
            None if reply["isDownload"] == true => Err(wrong(format!("{url} is not a page"))),
            None => Ok(()),
        }
    }

    /// Leaves the tab idle on a blank page, with nothing of the last page in its heap.
    ///
    /// That page's garbage is then not collected on the next one's clock, and its compiled code
    /// does not help a second load of the same target.
    pub async fn park(&mut self, blank: &str) -> Result<(), SampleError> {
        if self.parked_at.as_deref() == Some(blank) {
            return Ok(());
        }
        self.awaited = "the page to close".into();
        self.set_throttle(1.0).await?;
        if let Some(identifier) = self.preload.take() {
            let params = json!({"identifier": identifier});
            self.cdp("Page.removeScriptToEvaluateOnNewDocument", params)
                .await?;
        }
        self.navigate(blank).await?;
        match blank.strip_suffix(BLANK) {
            Some(origin) => self.clear_storage_and_collect(origin).await?,
            None => self.collect_garbage().await?,
        }
        self.parked_at = Some(blank.to_owned());
        Ok(())
    }

    /// All targets share the server's origin, and none may find what another stored.
    async fn clear_storage_and_collect(&self, origin: &str) -> Result<(), SampleError> {
        let kinds = "cookies,local_storage,indexeddb,cache_storage,file_systems";
        let params = json!({"origin": origin, "storageTypes": kinds});
        self.cdp("Storage.clearDataForOrigin", params).await?;
        self.evaluate(&format!("name = ''; sessionStorage.clear(); {COLLECT}"))
            .await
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

    /// Returns once the page's handlers have run.
    pub async fn click(&self, [x, y]: [f64; 2]) -> Result<(), SampleError> {
        for kind in ["mousePressed", "mouseReleased"] {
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
    pub async fn stop_trace(&self) -> Result<String, SampleError> {
        self.cdp("Tracing.end", json!({})).await?;
        // The driver relays no events, but it puts those that the session asked for in a log.
        let event = loop {
            match take_log(&self.client, "devtools").await?.pop() {
                Some(event) => break serde_json::from_str::<Value>(&event).map_err(transient)?,
                None => tokio::time::sleep(Duration::from_millis(5)).await,
            }
        };
        if event["params"]["dataLossOccurred"] == true {
            return Err(transient("the trace overflowed its buffer"));
        }
        let handle = &event["params"]["stream"];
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
