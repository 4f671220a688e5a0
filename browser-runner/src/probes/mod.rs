//! The probes: each takes one kind of sample from a page, and checks the page's DOM off the clock.
//!
//! Their JavaScript is in `js/`. It is sent with each call and leaves no names in the page.

pub(crate) mod click;
pub(crate) mod faults;
pub(crate) mod keyed;
pub(crate) mod load;
pub(crate) mod machine;
pub(crate) mod marks;
pub(crate) mod memory;
pub(crate) mod table;
mod trace;

use planlab_rounds::SampleError;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::chrome::Tab;
use crate::credentials;
use crate::server::Server;
use crate::targets::Page;

pub(crate) type Result<T> = std::result::Result<T, SampleError>;

/// One target's page, and the means to open it.
pub(crate) struct Visit<'a> {
    pub tab: &'a mut Tab,
    pub server: &'a Server,
    pub page: &'a Page,
}

impl Visit<'_> {
    /// Parks the tab on a blank page that keeps it in the process that the page loads in.
    pub async fn park(&mut self) -> Result<()> {
        match self.page {
            Page::Served(_) => self.tab.park(&self.server.blank_url()).await,
            Page::Elsewhere(_) => self.tab.park("about:blank").await,
        }
    }

    /// Parks the tab, ready for the page to be opened.
    ///
    /// Chrome refuses relative `fetch` calls from a document whose URL has credentials. So it is
    /// given them in a load of their own, and remembers them for the loads that are measured.
    async fn prepare(&mut self) -> Result<()> {
        if let Page::Elsewhere(url) = self.page
            && credentials::split(url).1.is_some()
            && self.tab.signed_in_to.as_ref() != Some(url)
        {
            self.tab.is_page_open = true;
            self.tab.navigate(url.as_str()).await?;
            self.tab.signed_in_to = Some(url.clone());
        }
        self.park().await?;
        self.tab.other_threads = 0;
        Ok(())
    }

    /// Begins to load the page.
    async fn open(&mut self, query: &str) -> Result<()> {
        let url = match self.page {
            Page::Served(site) => self.server.mount(site),
            Page::Elsewhere(url) => credentials::split(url).0.into(),
        };
        self.tab.is_page_open = true;
        self.tab.navigate(&format!("{url}{query}")).await
    }
}

/// Whether a call ended because its document went on to another, or because a frame of another
/// site opened a dialog, which the driver then closes. Either way the call can be made again.
fn was_interrupted(error: &SampleError) -> bool {
    const SIGNS: [&str; 4] = [
        "target navigated",
        "context was destroyed",
        "aborted by navigation",
        "unexpected alert open",
    ];
    let cause = error.to_string();
    matches!(error, SampleError::Transient(_)) && SIGNS.iter().any(|sign| cause.contains(sign))
}

/// Source text that declares functions.
#[derive(Clone, Copy)]
struct Script(&'static str);

impl Script {
    /// An expression that calls one of them. `arguments` is an array.
    fn expression(self, function: &str, arguments: &Value) -> String {
        format!(
            "(() => {{{}\nreturn {function}(...{arguments});}})()",
            self.0
        )
    }

    async fn call<T: DeserializeOwned>(
        self,
        tab: &Tab,
        function: &str,
        arguments: Value,
    ) -> Result<T> {
        tab.evaluate(&self.expression(function, &arguments)).await
    }
}
