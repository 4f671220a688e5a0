//! A server and a browser behind a blocking interface, with a deadline on everything.
//!
//! A page in an endless loop ignores WebDriver's timeouts, so no reply is waited for without one
//! of ours. A browser in which anything went wrong is killed, and the next attempt starts another.

use std::time::Duration;

use planlab_rounds::{Environment, SampleError};
use tokio::runtime::Runtime;

use crate::chrome::{Session, Tab};
use crate::error::{transient, wrong};
use crate::server::Server;
use crate::{BrowserError, Options};

const START_LIMIT: Duration = Duration::from_secs(90);

pub(crate) struct Browser {
    pub options: Options,
    session: Option<Session>,
    /// Whether an attempt has succeeded in this session.
    is_warm: bool,
    environment: Environment,
    server: Server,
    runtime: Runtime,
}

enum Stopped {
    Deadline,
    Interrupt,
}

impl Browser {
    pub fn start(options: Options) -> Result<Self, BrowserError> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let server = runtime.block_on(Server::start(&options))?;
        let session = runtime.block_on(start_session(&options, &server))?;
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
        Ok(Self {
            options,
            session: Some(session),
            is_warm: false,
            environment,
            server,
            runtime,
        })
    }

    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    pub fn is_warm(&self) -> bool {
        self.is_warm
    }

    /// Fails unless the browser can load pages from the server, as a remote one may not.
    pub fn reach_server(&mut self) -> Result<(), BrowserError> {
        let load = async |tab: &mut Tab, server: &Server| tab.park(&server.blank_url()).await;
        let loaded = self.attempt(Duration::from_secs(30), load);
        self.is_warm = false;
        loaded.map_err(|error| match error {
            SampleError::Interrupted => BrowserError::Interrupted,
            error => BrowserError::Unreachable {
                origin: self.server.origin().to_owned(),
                cause: error.to_string(),
            },
        })
    }

    /// Runs `probe` for at most `limit`. A failure comes with the page's console.
    pub fn attempt<T>(
        &mut self,
        limit: Duration,
        probe: impl AsyncFnOnce(&mut Tab, &Server) -> Result<T, SampleError>,
    ) -> Result<T, SampleError> {
        let (options, server) = (&self.options, &self.server);
        self.is_warm = false;
        self.runtime.block_on(async {
            let mut session = match self.session.take() {
                Some(session) => session,
                None => start_session(options, server)
                    .await
                    .map_err(|error| match error {
                        BrowserError::Interrupted => SampleError::Interrupted,
                        error => transient(error),
                    })?,
            };
            let mut result = match within(limit, options, probe(&mut session.tab, server)).await {
                Ok(result) => result,
                Err(Stopped::Interrupt) => Err(SampleError::Interrupted),
                Err(Stopped::Deadline) => {
                    let (seconds, awaited) = (limit.as_secs_f64(), &session.tab.awaited);
                    let cause = format!("timed out after {seconds} s waiting for {awaited}");
                    Err(match session.tab.is_page_open {
                        true => wrong(format!(
                            "{cause}: the page is stuck, or needs a longer --timeout"
                        )),
                        false => transient(cause),
                    })
                }
            };
            if matches!(result, Err(SampleError::Transient(_))) && session.has_crashed().await {
                result = Err(wrong(
                    "the page crashed its tab, as running out of memory does",
                ));
            }
            match &mut result {
                Ok(_) => {
                    session.take_console().await;
                    (self.session, self.is_warm) = (Some(session), true);
                    return result;
                }
                Err(SampleError::Transient(failure) | SampleError::Wrong(failure)) => {
                    failure.console = session.take_console().await;
                }
                Err(_) => {}
            }
            session.close().await;
            result
        })
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        if let Some(session) = self.session.take() {
            self.runtime.block_on(session.close());
        }
    }
}

async fn start_session(options: &Options, server: &Server) -> Result<Session, BrowserError> {
    match within(
        START_LIMIT,
        options,
        Session::start(options, server.origin()),
    )
    .await
    {
        Ok(session) => session,
        Err(Stopped::Interrupt) => Err(BrowserError::Interrupted),
        Err(Stopped::Deadline) => Err(BrowserError::ChromeFailed(format!(
            "its driver gave no answer in {} s",
            START_LIMIT.as_secs()
        ))),
    }
}

async fn within<T>(
    limit: Duration,
    options: &Options,
    work: impl Future<Output = T>,
) -> Result<T, Stopped> {
    let interrupt = async {
        while !options.is_interrupted() {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    };
    tokio::select! {
        biased;
        () = interrupt => Err(Stopped::Interrupt),
        result = tokio::time::timeout(limit, work) => result.map_err(|_| Stopped::Deadline),
    }
}
