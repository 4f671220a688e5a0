//! One browser and the server of its pages, with a deadline on everything.
//!
//! A page in an endless loop ignores WebDriver's timeouts, so no reply is waited for without one
//! of ours. A browser in which anything went wrong is killed, and the next attempt starts another.

use std::time::Duration;

use planlab_rounds::SampleError;

use crate::chrome::{Session, Tab};
use crate::error::{transient, wrong};
use crate::server::Server;
use crate::{BrowserError, Options};

const START_LIMIT: Duration = Duration::from_secs(90);

pub(crate) struct Seat {
    pub server: Server,
    /// None until it is first needed, and after a failure.
    pub session: Option<Session>,
    /// Whether a page has been loaded in this session.
    pub is_warm: bool,
}

enum Stopped {
    Deadline,
    Interrupt,
}

impl Seat {
    pub fn new(server: Server) -> Self {
        Self {
            server,
            session: None,
            is_warm: false,
        }
    }

    /// Runs `probe` for at most `limit`. A failure comes with the page's console.
    pub async fn attempt<T>(
        &mut self,
        options: &Options,
        limit: Duration,
        probe: impl AsyncFnOnce(&mut Tab, &Server) -> Result<T, SampleError>,
    ) -> Result<T, SampleError> {
        let server = &self.server;
        self.is_warm = false;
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
        if let Err(SampleError::Transient(failure)) = &result
            && session.has_crashed(&failure.cause).await
        {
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
    }
}

pub(crate) async fn start_session(
    options: &Options,
    server: &Server,
) -> Result<Session, BrowserError> {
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
