//! Between two loads the tab is parked: it shows a blank page, and nothing of the last load is left.

use planlab_rounds::SampleError;
use serde_json::{Value, json};

use super::Tab;
use super::events::{NAVIGATED, TARGET_CREATED};
use super::tab::COLLECT;
use crate::server::BLANK;

/// What runs on a thread other than the page's, where Chrome's throttle does not reach.
/// An iframe is a DevTools target only if it has another process.
const OTHER_THREADS: [&str; 5] = [
    "worker",
    "shared_worker",
    "service_worker",
    "worklet",
    "iframe",
];

/// What may outlive the page that opened it.
const OUTLIVING: [&str; 3] = ["page", "shared_worker", "service_worker"];

/// What a page of our own server can store. That server refuses service workers.
const SERVED_STORAGE: &str = "cookies,local_storage,indexeddb,cache_storage,file_systems";

impl Tab {
    /// Leaves the tab idle on `blank`, with the last page's windows closed, its storage cleared
    /// and its heap collected. Its garbage is then not collected on the next page's clock, and its
    /// compiled code does not help a second load.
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
        let was_parked = self.parked_at.is_some();
        self.navigate(blank).await?;
        self.awaited = "the page to close".into();
        if was_parked {
            self.gather_events().await?;
            self.events.clear();
        } else {
            self.clean_up(blank).await?;
        }
        self.parked_at = Some(blank.to_owned());
        Ok(())
    }

    async fn clean_up(&mut self, blank: &str) -> Result<(), SampleError> {
        let ours = blank.strip_suffix(BLANK);
        let session = ours.map_or("", |_| "sessionStorage.clear();");
        self.evaluate::<()>(&format!("name = ''; {session} {COLLECT}"))
            .await?;
        self.gather_events().await?;

        let events = std::mem::take(&mut self.events);
        let of_kind = |method| events.iter().filter(move |event| event.method == method);
        let opened = of_kind(TARGET_CREATED).map(|event| &event.params["targetInfo"]);
        let opened: Vec<_> = opened.collect();
        self.other_threads += opened
            .iter()
            .filter(|it| is_any(it, &OTHER_THREADS))
            .count();
        if opened.iter().any(|it| is_any(it, &OUTLIVING)) {
            self.close_all_others().await?;
        }
        self.is_page_open = false;

        let mut origins = of_kind(NAVIGATED).map(|event| &event.params["frame"]["securityOrigin"]);
        match ours {
            // Clearing everything takes many times as long, so it is kept for when it is needed.
            Some(ours) if opened.is_empty() && origins.all(|origin| origin == ours) => {
                self.clear_storage(ours, SERVED_STORAGE).await
            }
            // Chrome takes an origin that it cannot parse to mean all, and then also clears
            // session storage.
            _ => self.clear_storage("*", "all").await,
        }
    }

    async fn clear_storage(&self, origin: &str, kinds: &str) -> Result<(), SampleError> {
        let params = json!({"origin": origin, "storageTypes": kinds});
        self.cdp("Storage.clearDataForOrigin", params).await?;
        self.cdp("Network.clearBrowserCache", json!({}))
            .await
            .map(drop)
    }

    /// Goes on until none is left, since a window may open another while it is being closed.
    async fn close_all_others(&self) -> Result<(), SampleError> {
        let own = self.cdp("Target.getTargetInfo", json!({})).await?;
        loop {
            let reply = self.cdp("Target.getTargets", json!({})).await?;
            let targets = reply["targetInfos"].as_array().into_iter().flatten();
            let mut is_window_left = false;
            for target in targets.filter(|it| is_any(it, &OUTLIVING)) {
                let id = &target["targetId"];
                if *id != own["targetInfo"]["targetId"] {
                    is_window_left |= target["type"] == "page";
                    // It fails if the target has just closed by itself.
                    let _ = self
                        .cdp("Target.closeTarget", json!({"targetId": id}))
                        .await;
                }
            }
            if !is_window_left {
                return Ok(());
            }
        }
    }
}

fn is_any(target: &Value, kinds: &[&str]) -> bool {
    kinds.iter().any(|kind| target["type"] == *kind)
}
