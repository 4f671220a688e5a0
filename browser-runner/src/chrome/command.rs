//! chromedriver's own endpoints, which are no part of WebDriver and so unknown to fantoccini.

use axum::http::Method;
use fantoccini::Client;
use fantoccini::error::CmdError;
use fantoccini::wd::WebDriverCompatibleCommand;
use planlab_rounds::SampleError;
use serde::Deserialize;
use serde_json::{Value, json};
use url::{ParseError, Url};

use crate::error::transient;

#[derive(Debug)]
struct Post {
    path: &'static str,
    body: Value,
}

impl WebDriverCompatibleCommand for Post {
    fn endpoint(&self, base: &Url, session: Option<&str>) -> Result<Url, ParseError> {
        base.join(&format!(
            "session/{}/{}",
            session.unwrap_or_default(),
            self.path
        ))
    }

    fn method_and_body(&self, _: &Url) -> (Method, Option<String>) {
        (Method::POST, Some(self.body.to_string()))
    }
}

/// Sends a command of the Chrome DevTools Protocol to the tab.
pub(super) async fn cdp(
    client: &Client,
    method: &str,
    params: Value,
) -> Result<Value, SampleError> {
    post(
        client,
        "goog/cdp/execute",
        json!({"cmd": method, "params": params}),
    )
    .await
}

/// Takes the messages that one of the driver's logs has gathered since the last call.
pub(super) async fn take_log(client: &Client, log: &str) -> Result<Vec<String>, SampleError> {
    #[derive(Deserialize)]
    struct Entry {
        message: String,
    }
    let entries = post(client, "se/log", json!({"type": log})).await?;
    let entries = Vec::<Entry>::deserialize(entries).map_err(transient)?;
    Ok(entries.into_iter().map(|entry| entry.message).collect())
}

async fn post(client: &Client, path: &'static str, body: Value) -> Result<Value, SampleError> {
    let reply = client.issue_cmd(Post { path, body }).await;
    reply.map_err(|error| transient(describe(&error)))
}

fn describe(error: &CmdError) -> String {
    let message = match error {
        CmdError::Standard(error) => error.message.to_string(),
        CmdError::NotW3C(reply) => reply["message"]
            .as_str()
            .map_or_else(|| reply.to_string(), String::from),
        CmdError::Failed(_) | CmdError::FailedC(_) | CmdError::Lost(_) => {
            format!("the driver died or cannot be reached ({error})")
        }
        _ => error.to_string(),
    };
    without_session_info(&message)
}

/// The driver ends each message with the browser's version, which the report has already.
fn without_session_info(message: &str) -> String {
    let lines = message
        .lines()
        .filter(|line| !line.contains("(Session info:"));
    lines.collect::<Vec<_>>().join(" ")
}
