//! What the driver is asked to start: Chrome's arguments, and the logs to keep.

use fantoccini::wd::Capabilities;
use serde_json::json;

use super::events;
use crate::Options;

/// `--remote-debugging-pipe` is left out: with it, the driver hangs on a Chrome that fails to start.
const ARGS: [&str; 16] = [
    "--headless",
    // With no toolbar to paint and no history or cache to write, each load costs less.
    "--kiosk",
    "--incognito",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    "--disable-renderer-backgrounding",
    "--window-size=1280,1000",
    // No switch turns these three clients off. Chrome refuses port 0 without opening a socket.
    "--gaia-url=http://127.0.0.1:0",
    "--gcm-checkin-url=http://127.0.0.1:0",
    "--component-updater=url-source=http://127.0.0.1:0",
    // Without it, a memory reading waits about 10 s for a collection.
    "--enable-blink-features=ForceEagerMeasureMemory",
];

const DISABLED_FEATURES: [&str; 11] = [
    // It makes a new frame for each page, which costs every sample two slow navigations.
    "RenderDocument",
    // Cached pages would stay in the heap.
    "BackForwardCache",
    // These start processes that would compete for the CPU.
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    // These send requests to Google.
    "AutofillServerCommunication",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
];

pub(super) struct Launch<'a> {
    pub options: &'a Options,
    /// Where the pages are served.
    pub origin: &'a str,
    pub chrome: Option<&'a str>,
    pub has_sandbox: bool,
}

impl Launch<'_> {
    pub fn capabilities(&self) -> Capabilities {
        let mut chrome = json!({"args": self.args(), "devToolsEventsToLog": events::LOGGED});
        if let Some(binary) = self.chrome {
            chrome["binary"] = binary.into();
        }
        let entries = [
            ("browserName", json!("chrome")),
            // With any other strategy the driver runs scripts in the page while it loads.
            ("pageLoadStrategy", json!("none")),
            ("unhandledPromptBehavior", json!("accept")),
            (
                "goog:loggingPrefs",
                json!({"browser": "ALL", "devtools": "ALL"}),
            ),
            ("goog:chromeOptions", chrome),
        ];
        let entries = entries.map(|(key, value)| (key.to_owned(), value));
        entries.into_iter().collect()
    }

    fn args(&self) -> Vec<String> {
        let mut args = Vec::from(ARGS.map(String::from));
        if !self.has_sandbox {
            args.push("--no-sandbox".into());
        }
        // Only loopback counts as secure by itself, and isolation needs a secure origin.
        if self.options.listen.is_some() {
            let origin = self.origin;
            args.push(format!(
                "--unsafely-treat-insecure-origin-as-secure={origin}"
            ));
        }
        // Chrome reads only the last of each of these, so the user's values are joined to ours.
        let mut lists = [
            ("--js-flags=", ' ', "--expose-gc".to_owned()),
            // It spares each request a trip through another process.
            ("--enable-features=", ',', "NetworkServiceInProcess2".into()),
            ("--disable-features=", ',', DISABLED_FEATURES.join(",")),
        ];
        for arg in &self.options.chrome_args {
            match lists.iter_mut().find(|list| arg.starts_with(list.0)) {
                Some((flag, separator, values)) => {
                    values.push(*separator);
                    values.push_str(&arg[flag.len()..]);
                }
                None => args.push(arg.clone()),
            }
        }
        args.extend(lists.map(|(flag, _, values)| format!("{flag}{values}")));
        args
    }
}
