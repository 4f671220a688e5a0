//! The probes: each takes one kind of sample from a page, and checks the page's DOM off the clock.
//!
//! Their JavaScript is in `js/`. It is sent with each call and leaves no names in the page.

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

    /// Begins to load the page.
    async fn open(&mut self, query: &str) -> Result<()> {
        let url = match self.page {
            Page::Served(site) => self.server.mount(site),
            Page::Elsewhere(url) => url.to_string(),
        };
        self.tab.navigate(&format!("{url}{query}")).await
    }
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
