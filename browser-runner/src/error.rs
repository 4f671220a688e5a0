//! Why a run could not begin. What goes wrong in a sample is a [`SampleError`] instead.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

use planlab_rounds::{Failure, SampleError};

use crate::without_credentials;

#[derive(Debug, thiserror::Error)]
pub enum BrowserError {
    #[error(
        "found no Chrome or Chromium on PATH: install one (on Debian, `apt-get install chromium`) or give its path with --chrome"
    )]
    NoChrome,
    #[error(
        "found no chromedriver on PATH: install it (on Debian, `apt-get install chromium-driver`) or give its path with --chromedriver"
    )]
    NoDriver,
    #[error("{flag} {} is not a program that can be run: check the path and its permissions", .path.display())]
    NotAProgram { flag: &'static str, path: PathBuf },
    #[error(
        "chromedriver {driver} does not match the browser, which is version {chrome}: install the chromedriver of that version and give it with --chromedriver, or choose the browser with --chrome"
    )]
    Mismatch { driver: u32, chrome: u32 },
    #[error("{} did not start as a chromedriver: choose another with --chromedriver. It printed:\n{output}", .path.display())]
    DriverFailed { path: PathBuf, output: String },
    #[error(
        "the browser did not start: {0}\nChoose another with --chrome, or, where Chrome's sandbox cannot work, add --chrome-arg=--no-sandbox"
    )]
    ChromeFailed(String),
    #[error(
        "the driver at {url} gave no session: {cause}\nCheck that it is running, has a Chrome of its own version, and accepts this machine (chromedriver's --allowed-ips). A Chrome that runs as root there needs --chrome-arg=--no-sandbox"
    )]
    RemoteFailed { url: String, cause: String },
    #[error(
        "--webdriver takes an http:// or https:// URL, such as http://10.0.0.7:4444, and not one that begins with `{0}:`"
    )]
    RemoteScheme(String),
    #[error(
        "cannot serve pages on {address} ({cause}): give --listen an address of this machine and a free port"
    )]
    Listen {
        address: SocketAddr,
        cause: io::Error,
    },
    #[error(
        "the browser cannot load pages from {origin} ({cause}): give --listen an address of this machine that the browser can reach"
    )]
    Unreachable { origin: String, cause: String },
    #[error(
        "cannot set up the browser's temporary folder and processes ({0}): check TMPDIR and the free disk space"
    )]
    System(#[from] io::Error),
    #[error("interrupted")]
    Interrupted,
}

#[derive(Debug, thiserror::Error)]
pub enum TargetError {
    #[error("`{0}` is no folder, http(s) URL or git:REV")]
    Unknown(String),
    #[error(
        "`{text}` is not a valid URL: {cause}. Write any `/`, `?` or `#` in a password percent-encoded"
    )]
    Url {
        text: String,
        cause: url::ParseError,
    },
    #[error(
        "{} has nothing to measure: name a folder with an index.html (a build's output, such as dist), a built rere-benchmark framework, or a js-framework-benchmark app",
        .0.display()
    )]
    NothingToMeasure(PathBuf),
    #[error("{} is missing: build the app first (js-framework-benchmark's apps use `npm ci && npm run build-prod`)", .0.display())]
    NotBuilt(PathBuf),
    #[error(
        "{} is a js-framework-benchmark app outside its checkout: put it in frameworks/keyed/ there, since it needs the checkout's css/",
        .0.display()
    )]
    OutsideCheckout(PathBuf),
    #[error("cannot read {}: {cause}", .path.display())]
    Unreadable { path: PathBuf, cause: String },
    #[error("cannot check out git:{revision}: {cause}")]
    Git { revision: String, cause: String },
    #[error(
        "the build of git:{revision} failed ({status}): see its output above, and check --build"
    )]
    Build { revision: String, status: String },
    #[error("git:{revision} has no page in `{}`: give the command that builds it with --build, and its output folder with --dist", .dist.display())]
    NoDist { revision: String, dist: PathBuf },
    #[error("--dist {} leaves the revision's own tree: give a path inside it, such as dist", .0.display())]
    DistOutside(PathBuf),
    #[error("cannot set up a temporary folder ({0}): check TMPDIR and the free disk space")]
    System(#[from] io::Error),
    #[error("interrupted")]
    Interrupted,
}

/// A fault of the browser or its driver. Only such a sample is taken again.
pub(crate) fn transient(cause: impl ToString) -> SampleError {
    SampleError::Transient(Failure::new(publishable(&cause.to_string())))
}

/// A failure that is the target's own.
pub(crate) fn wrong(cause: impl ToString) -> SampleError {
    SampleError::Wrong(Failure::new(publishable(&cause.to_string())))
}

/// A page's text as the run file keeps it: without credentials, and of a bounded length.
pub(crate) fn publishable(text: &str) -> String {
    const LONGEST: usize = 600;
    let text = without_credentials(text);
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
