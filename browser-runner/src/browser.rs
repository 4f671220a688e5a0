//! The browsers of a run, behind a blocking interface. The second is used only by duets.

use std::time::Duration;

use planlab_rounds::{Environment, SampleError};
use tokio::runtime::Runtime;

use crate::chrome::Tab;
use crate::seat::{Seat, start_session};
use crate::server::Server;
use crate::{BrowserError, Options};

pub(crate) struct Browser {
    pub options: Options,
    pub seats: [Seat; 2],
    environment: Environment,
    pub runtime: Runtime,
}

impl Browser {
    /// Starts the first browser and, if `starts_both`, the second beside it.
    pub fn start(options: Options, starts_both: bool) -> Result<Self, BrowserError> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let mut first = Seat::new(runtime.block_on(Server::start(&options))?);
        // A duet's browser is always on this machine, so its pages need only loopback.
        let mut second = Seat::new(runtime.block_on(Server::start(&Options::default()))?);
        let (session, other) = runtime.block_on(async {
            let other = async {
                starts_both.then_some(())?;
                start_session(&options, &second.server).await.ok()
            };
            tokio::join!(start_session(&options, &first.server), other)
        });
        let session = session?;
        let mut environment = Environment::detect();
        environment.browser = Some(session.browser_version());
        let driver = session
            .driver_version()
            .map(|version| ("chromedriver", version.to_owned()));
        let remote = options.webdriver.as_ref().and_then(|url| url.host_str());
        let remote = remote.map(|host| ("remote browser", host.to_owned()));
        let tools = driver.into_iter().chain(remote);
        environment
            .tools
            .extend(tools.map(|(name, value)| (name.to_owned(), value)));
        (first.session, second.session) = (Some(session), other);
        Ok(Self {
            options,
            seats: [first, second],
            environment,
            runtime,
        })
    }

    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// Fails unless the browser can load pages from the server, as a remote one may not.
    pub fn reach_server(&mut self) -> Result<(), BrowserError> {
        let load = async |tab: &mut Tab, server: &Server| tab.park(&server.blank_url()).await;
        let loaded = self.attempt(Duration::from_secs(30), load);
        self.seats[0].is_warm = false;
        loaded.map_err(|error| match error {
            SampleError::Interrupted => BrowserError::Interrupted,
            error => BrowserError::Unreachable {
                origin: self.seats[0].server.origin().to_owned(),
                cause: error.to_string(),
            },
        })
    }

    /// Runs `probe` in the first seat, for at most `limit`.
    pub fn attempt<T>(
        &mut self,
        limit: Duration,
        probe: impl AsyncFnOnce(&mut Tab, &Server) -> Result<T, SampleError>,
    ) -> Result<T, SampleError> {
        let attempt = self.seats[0].attempt(&self.options, limit, probe);
        self.runtime.block_on(attempt)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        for session in self.seats.iter_mut().filter_map(|seat| seat.session.take()) {
            self.runtime.block_on(session.close());
        }
    }
}
