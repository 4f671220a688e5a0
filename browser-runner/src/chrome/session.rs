//! One browser, from its start to its end, on our own driver or on a remote one.

use std::time::Duration;

use fantoccini::error::NewSessionError;
use fantoccini::wd::Capabilities;
use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tokio::time::timeout;
use url::Url;

use super::Tab;
use super::command::take_log;
use super::console::{LogFile, tail};
use super::driver::{Driver, Programs};
use crate::{BrowserError, Options};

/// `--remote-debugging-pipe` is left out: with it, the driver hangs on a Chrome that fails to start.
const CHROME_ARGS: [&str; 12] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    "--disable-renderer-backgrounding",
    "--window-size=1280,1000",
    // Without it, a memory reading waits about 10 s for a collection.
    "--enable-blink-features=ForceEagerMeasureMemory",
    // Cached pages would stay in the heap, and a WebUI process would compete for the CPU.
    // RenderDocument makes a new frame for each page, which costs every sample two slow navigations.
    "--disable-features=RenderDocument,BackForwardCache,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,PreloadTopChromeWebUI",
];

/// How long a driver that may be stuck on a busy page gets to answer.
const GRACE: Duration = Duration::from_secs(2);

pub(crate) struct Session {
    pub tab: Tab,
    host: Host,
}

enum Host {
    Local { log: LogFile, _driver: Driver },
    Remote { url: String, id: String },
}

impl Session {
    /// `origin` is where the pages are served.
    pub async fn start(options: &Options, origin: &str) -> Result<Self, BrowserError> {
        let (client, host) = match &options.webdriver {
            Some(url) => start_remote(url, options, origin).await?,
            None => start_local(options, origin).await?,
        };
        let tab = Tab::new(client);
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
        if let Host::Local { log, .. } = &mut self.host {
            if lines.is_empty() {
                lines = log.console();
            }
            log.skip_to_end();
        }
        tail(&lines)
    }

    /// Ends a remote browser. A local one needs no asking: it is killed when it is dropped.
    pub async fn close(self) {
        let Host::Remote { url, id } = &self.host else {
            return;
        };
        // The first client may be waiting for a reply, and would queue this behind it.
        let close = async {
            let client = Client::with_existing_session(url, id, connector())
                .await
                .ok()?;
            client.close().await.ok()
        };
        let _ = timeout(GRACE * 2, close).await;
    }
}

async fn start_local(options: &Options, origin: &str) -> Result<(Client, Host), BrowserError> {
    let programs = Programs::find(options)?;
    let started = async {
        let driver = Driver::start(&programs.driver).await?;
        let mut log = LogFile::new(driver.log.clone());
        log.skip_to_end();
        let capabilities = capabilities(options, origin, programs.chrome.to_str());
        let client = connect(&driver.url, capabilities).await;
        let client = client.map_err(|cause| {
            BrowserError::ChromeFailed(format!("{cause}\n{}", log.complaints()))
        })?;
        Ok((
            client,
            Host::Local {
                log,
                _driver: driver,
            },
        ))
    };
    match started.await {
        Err(error) => Err(programs.mismatch().await.unwrap_or(error)),
        started => started,
    }
}

async fn start_remote(
    url: &Url,
    options: &Options,
    origin: &str,
) -> Result<(Client, Host), BrowserError> {
    // A Grid's URL may hold a password, and failures are published with the report.
    let shown = url.origin().ascii_serialization();
    if url.scheme() != "http" {
        return Err(BrowserError::RemoteScheme(url.scheme().into()));
    }
    // A Grid's URL has a path, which must end in a slash for commands to be joined to it.
    let url = format!("{}/", url.as_str().trim_end_matches('/'));
    let chrome = options.chrome.as_ref().and_then(|path| path.to_str());
    match connect(&url, capabilities(options, origin, chrome)).await {
        Ok(client) => {
            let id = client.session_id().await.ok().flatten().unwrap_or_default();
            Ok((client, Host::Remote { url, id }))
        }
        Err(cause) => Err(BrowserError::RemoteFailed { url: shown, cause }),
    }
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

fn connector() -> HttpConnector {
    let mut connector = HttpConnector::new();
    connector.set_nodelay(true);
    connector.set_connect_timeout(Some(Duration::from_secs(10)));
    connector
}

fn capabilities(options: &Options, origin: &str, chrome: Option<&str>) -> Capabilities {
    let mut args = Vec::from(CHROME_ARGS.map(String::from));
    // Chrome refuses to start its sandbox as root.
    if rustix::process::geteuid().is_root() {
        args.push("--no-sandbox".into());
    }
    // Only loopback counts as secure by itself, and isolation needs a secure origin.
    if options.listen.is_some() {
        args.push(format!(
            "--unsafely-treat-insecure-origin-as-secure={origin}"
        ));
    }
    // Chrome reads only the last --js-flags, so the user's are joined to ours.
    let mut js_flags = String::from("--js-flags=--expose-gc");
    for arg in &options.chrome_args {
        match arg.strip_prefix("--js-flags=") {
            Some(flags) => js_flags = format!("{js_flags} {flags}"),
            None => args.push(arg.clone()),
        }
    }
    args.push(js_flags);
    let mut chrome_options =
        json!({"args": args, "devToolsEventsToLog": ["Tracing.tracingComplete"]});
    if let Some(chrome) = chrome {
        chrome_options["binary"] = chrome.into();
    }
    let entries = [
        ("browserName", json!("chrome")),
        // With any other strategy the driver runs scripts in the page while it loads.
        ("pageLoadStrategy", json!("none")),
        (
            "goog:loggingPrefs",
            json!({"browser": "ALL", "devtools": "ALL"}),
        ),
        ("goog:chromeOptions", chrome_options),
    ];
    entries
        .map(|(key, value)| (key.to_owned(), value))
        .into_iter()
        .collect()
}
