//! One browser, from its start to its end, on our own driver or on a remote one.

use std::time::Duration;

use fantoccini::error::NewSessionError;
use fantoccini::wd::Capabilities;
use fantoccini::{Client, ClientBuilder};
use serde_json::Value;
use tokio::time::timeout;
use url::{Host as UrlHost, Url};

use super::Tab;
use super::capabilities::Launch;
use super::command::take_log;
use super::console::{LogFile, tail};
use super::driver::{Driver, Programs};
use super::gateway::{Gateway, connector};
use crate::{BrowserError, Options};

/// How long a driver that may be stuck on a busy page gets to answer.
const GRACE: Duration = Duration::from_secs(2);

pub(crate) struct Session {
    pub tab: Tab,
    host: Host,
}

enum Host {
    Local { log: LogFile, driver: Driver },
    Remote { gateway: Gateway, id: String },
}

impl Session {
    /// `origin` is where the pages are served.
    pub async fn start(options: &Options, origin: &str) -> Result<Self, BrowserError> {
        let (client, host) = match &options.webdriver {
            Some(url) => start_remote(url, options, origin).await?,
            None => start_local(options, origin).await?,
        };
        let process_group = match &host {
            Host::Local { driver, .. } => Some(driver.process_group),
            Host::Remote { .. } => None,
        };
        let tab = Tab::open(client, process_group).await;
        let tab = tab.map_err(|error| BrowserError::ChromeFailed(error.to_string()))?;
        Ok(Self { tab, host })
    }

    /// Such as `chrome 156.0.8078.73`.
    pub fn browser_version(&self) -> String {
        let text = |key| self.capability(key).as_str().unwrap_or("unknown");
        format!("{} {}", text("browserName"), text("browserVersion"))
    }

    pub fn driver_version(&self) -> Option<&str> {
        let version = self.capability("chrome")["chromedriverVersion"].as_str()?;
        version.split_whitespace().next()
    }

    fn capability(&self, key: &str) -> &Value {
        let all = self.tab.client.capabilities();
        all.and_then(|all| all.get(key)).unwrap_or(&Value::Null)
    }

    /// What the page has logged since the last call, whatever state the browser is in.
    pub async fn take_console(&mut self) -> Vec<String> {
        let mut lines = match timeout(GRACE, take_log(&self.tab.client, "browser")).await {
            Ok(Ok(lines)) => lines,
            _ => Vec::new(),
        };
        if let Host::Local { log, .. } = &self.host {
            if lines.is_empty() {
                lines = log.console();
            }
            log.clear();
        }
        tail(&lines)
    }

    /// Whether the tab's process ended by itself, as when it runs out of memory.
    ///
    /// The driver can fail a command before Chrome's event has come, and may never log that event.
    /// `cause`, which is what the driver said, then decides.
    pub async fn has_crashed(&mut self, cause: &str) -> bool {
        let by_event = timeout(GRACE, self.tab.has_crashed()).await;
        by_event.unwrap_or(cause.contains("tab crashed"))
    }

    /// Ends a remote browser. A local one needs no asking: it is killed when it is dropped.
    pub async fn close(self) {
        let Host::Remote { gateway, id } = &self.host else {
            return;
        };
        // The first client may be waiting for a reply, and would queue this behind it.
        let close = async {
            let client = Client::with_existing_session(&gateway.url, id, connector())
                .await
                .ok()?;
            client.close().await.ok()
        };
        let _ = timeout(GRACE * 2, close).await;
    }
}

/// Chrome refuses to start its sandbox as root.
fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Tries each browser that is installed, since one may not match the driver or have no sandbox.
async fn start_local(options: &Options, origin: &str) -> Result<(Client, Host), BrowserError> {
    let mut first_error = None;
    for programs in Programs::find(options)? {
        match start_programs(&programs, options, origin).await {
            Ok(started) => return Ok(started),
            Err(error) => first_error.get_or_insert(programs.mismatch().await.unwrap_or(error)),
        };
    }
    Err(first_error.unwrap_or(BrowserError::NoChrome))
}

async fn start_programs(
    programs: &Programs,
    options: &Options,
    origin: &str,
) -> Result<(Client, Host), BrowserError> {
    let driver = match Driver::start(&programs.driver).await {
        // The driver picks a port that is free for one IP version, and exits if the other has it.
        Err(BrowserError::DriverFailed { output, .. }) if output.contains("port not available") => {
            Driver::start(&programs.driver).await?
        }
        started => started?,
    };
    let log = LogFile::new(driver.log.clone());
    log.clear();
    let launch = Launch {
        options,
        origin,
        chrome: programs.chrome.to_str(),
        has_sandbox: !is_root(),
    };
    let client = connect(&driver.url, launch.capabilities()).await;
    let client = client
        .map_err(|cause| BrowserError::ChromeFailed(format!("{cause}\n{}", log.complaints())))?;
    Ok((client, Host::Local { log, driver }))
}

async fn start_remote(
    url: &Url,
    options: &Options,
    origin: &str,
) -> Result<(Client, Host), BrowserError> {
    if !matches!(url.scheme(), "http" | "https") {
        return Err(BrowserError::RemoteScheme(url.scheme().into()));
    }
    let failed = |cause| BrowserError::RemoteFailed {
        url: url.origin().ascii_serialization(),
        cause,
    };
    let gateway = Gateway::start(url).await;
    let gateway = gateway.map_err(|error| failed(error.to_string()))?;
    let mut launch = Launch {
        options,
        origin,
        chrome: options.chrome.as_ref().and_then(|path| path.to_str()),
        has_sandbox: true,
    };
    let mut client = connect(&gateway.url, launch.capabilities()).await;
    // A driver that root runs on this very machine is the one whose user we can tell.
    if client.is_err() && is_root() && is_loopback(url) {
        launch.has_sandbox = false;
        client = connect(&gateway.url, launch.capabilities()).await;
    }
    let client = client.map_err(failed)?;
    let id = client.session_id().await.ok().flatten().unwrap_or_default();
    Ok((client, Host::Remote { gateway, id }))
}

fn is_loopback(url: &Url) -> bool {
    url.host().is_some_and(|host| match host {
        UrlHost::Domain(name) => name == "localhost",
        UrlHost::Ipv4(address) => address.is_loopback(),
        UrlHost::Ipv6(address) => address.is_loopback(),
    })
}

async fn connect(url: &str, capabilities: Capabilities) -> Result<Client, String> {
    let mut builder = ClientBuilder::new(connector());
    let client = match builder.capabilities(capabilities).connect(url).await {
        Ok(client) => client,
        Err(NewSessionError::SessionNotCreated(error)) => return Err(error.message.into()),
        Err(error) => return Err(error.to_string()),
    };
    // Otherwise dropping the client would ask a driver that may be stuck to end the session.
    client.persist().await.map_err(|error| error.to_string())?;
    Ok(client)
}
