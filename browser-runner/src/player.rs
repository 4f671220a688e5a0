//! Runs pages for their result, without timing them.

use std::sync::Arc;
use std::time::Duration;

use planlab_rounds::SampleError;

use crate::browser::Browser;
use crate::duet::Pace;
use crate::probes::Visit;
use crate::probes::marks::{self, Watch};
use crate::targets::Page;
use crate::{BrowserError, Options, Site};

pub struct Player(Browser);

impl Player {
    pub fn start(options: Options) -> Result<Self, BrowserError> {
        let mut browser = Browser::start(options, false)?;
        browser.reach_server()?;
        Ok(Self(browser))
    }

    /// The text that the page gives as the `detail` of its `:done` mark.
    pub fn play(&mut self, site: Site, limit: Duration) -> Result<String, SampleError> {
        let page = &Page::Served(Arc::new(site));
        let finished = self.0.attempt(limit, async |tab, server| {
            marks::run(
                &mut Visit { tab, server, page },
                &Watch::default(),
                Pace::Solo(1.0),
            )
            .await
        })?;
        Ok(finished.detail.unwrap_or_default())
    }
}
