//! The DevTools events that planlab reads. The driver relays none, but it puts those that the
//! session asked for in a log.

use std::time::Duration;

use planlab_rounds::SampleError;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Tab;
use super::command::take_log;
use crate::error::transient;

pub(super) const NAVIGATED: &str = "Page.frameNavigated";
pub(super) const TARGET_CREATED: &str = "Target.targetCreated";
pub(super) const TRACED: &str = "Tracing.tracingComplete";
const STAMPED: &str = "Performance.metrics";
const CRASHED: &str = "Target.targetCrashed";
const REPLIED: &str = "Target.receivedMessageFromTarget";
pub(super) const LOGGED: [&str; 6] = [STAMPED, NAVIGATED, TARGET_CREATED, TRACED, CRASHED, REPLIED];

#[derive(Deserialize)]
pub(super) struct Event {
    pub method: String,
    pub params: Value,
}

/// The main thread's clocks at one moment, in milliseconds.
pub(crate) struct Stamp {
    pub wall: f64,
    pub cpu: f64,
    /// The wall time that it has spent in tasks, the current one included.
    pub in_tasks: f64,
}

impl Tab {
    /// Moves the driver's log into `self.events`.
    pub(super) async fn gather_events(&mut self) -> Result<(), SampleError> {
        for text in take_log(&self.client, "devtools").await? {
            self.events
                .push(serde_json::from_str(&text).map_err(transient)?);
        }
        Ok(())
    }

    /// Waits for an event of this kind, and takes its parameters.
    pub(super) async fn next_event(&mut self, method: &str) -> Result<Value, SampleError> {
        let mut pause = Duration::ZERO;
        loop {
            if let Some(at) = self.events.iter().position(|it| it.method == method) {
                return Ok(self.events.remove(at).params);
            }
            tokio::time::sleep(pause).await;
            self.gather_events().await?;
            pause = Duration::from_millis(3);
        }
    }

    /// Waits for the page's `console.timeStamp(title)`, and drops the stamps before it.
    pub async fn stamp(&mut self, title: &str) -> Result<Stamp, SampleError> {
        loop {
            let event = self.next_event(STAMPED).await?;
            let metric = |name: &str| {
                let mut metrics = event["metrics"].as_array()?.iter();
                Some(metrics.find(|it| it["name"] == name)?["value"].as_f64()? * 1000.0)
            };
            if event["title"] == title {
                let clock =
                    |name| metric(name).ok_or_else(|| transient(format!("Chrome gave no {name}")));
                return Ok(Stamp {
                    wall: clock("Timestamp")?,
                    cpu: clock("ThreadTime")?,
                    in_tasks: clock("TaskDuration")?,
                });
            }
        }
    }

    /// Waits for the event that says how the tab's process ended. One that something else killed
    /// has the status `killed`.
    pub(super) async fn has_crashed(&mut self) -> bool {
        let event = self.next_event(CRASHED).await;
        event.is_ok_and(|event| event["status"] != "killed")
    }

    /// A DevTools session for each worker that is running.
    pub async fn attach_to_workers(&self) -> Result<Vec<Value>, SampleError> {
        let mut sessions = Vec::new();
        let reply = self.cdp("Target.getTargets", json!({})).await?;
        for target in reply["targetInfos"].as_array().into_iter().flatten() {
            if target["type"]
                .as_str()
                .is_some_and(|kind| kind.ends_with("worker"))
            {
                let params = json!({"targetId": target["targetId"], "flatten": false});
                let mut reply = self.cdp("Target.attachToTarget", params).await?;
                sessions.push(reply["sessionId"].take());
            }
        }
        Ok(sessions)
    }

    /// Sends a command to a worker's session or, with none, to the page.
    pub async fn cdp_in(
        &mut self,
        session: Option<&Value>,
        method: &str,
        params: Value,
    ) -> Result<Value, SampleError> {
        let Some(session) = session else {
            return self.cdp(method, params).await;
        };
        let message = json!({"id": 1, "method": method, "params": params}).to_string();
        let envelope = json!({"sessionId": session, "message": message});
        self.cdp("Target.sendMessageToTarget", envelope).await?;
        loop {
            let event = self.next_event(REPLIED).await?;
            let text = event["message"].as_str().unwrap_or_default();
            let mut message: Value = serde_json::from_str(text).map_err(transient)?;
            if message["id"] == 1 {
                return Ok(message["result"].take());
            }
        }
    }
}
