//! What the user can set about the browser, the pages and the builds.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use url::Url;

/// The defaults find Chrome on `PATH` and serve on loopback.
#[derive(Clone, Debug)]
pub struct Options {
    /// `--chrome`: the browser's executable, if it is not on `PATH`.
    pub chrome: Option<PathBuf>,
    /// `--chromedriver`: the driver's executable, if it is not on `PATH`.
    pub chromedriver: Option<PathBuf>,
    /// `--chrome-arg`: more arguments for the browser.
    pub chrome_args: Vec<String>,
    /// `--webdriver`: a running driver or Selenium Grid to use instead of starting one.
    pub webdriver: Option<Url>,
    /// `--listen`: where to serve the pages. The default is a free port on loopback.
    pub listen: Option<Listen>,
    /// `--solo`: time one page at a time, even where a duet is possible.
    pub solo: bool,
    /// `--start-mark`: where the `page` workload begins.
    pub start_mark: String,
    /// `--done-mark`: where the `page` workload ends.
    pub done_mark: String,
    /// `--build`: the shell command that builds a `git:` target.
    pub build: Option<String>,
    /// `--dist`: the folder that holds a `git:` target's files once it is built.
    pub dist: Option<PathBuf>,
    /// A folder in the repository that `git:` targets come from. The default is the current one.
    pub repository: PathBuf,
    /// The names of rere-benchmark's apps, by which a framework's folder is recognised.
    pub rere_apps: Vec<&'static str>,
    /// A folder in which to keep the trace of every `table/` sample.
    pub traces: Option<PathBuf>,
    /// Set this, from a signal handler say, to end the build or the sample under way.
    pub interrupt: Arc<AtomicBool>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            chrome: None,
            chromedriver: None,
            chrome_args: Vec::new(),
            webdriver: None,
            listen: None,
            solo: false,
            start_mark: ":start".into(),
            done_mark: ":done".into(),
            build: None,
            dist: None,
            repository: ".".into(),
            rere_apps: Vec::new(),
            traces: None,
            interrupt: Arc::default(),
        }
    }
}

impl Options {
    pub(crate) fn allows_duets(&self) -> bool {
        crate::duet::IS_POSSIBLE && !self.solo && self.webdriver.is_none()
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }
}

/// An IP address with or without a port. Without one, a free port is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listen(pub SocketAddr);

impl FromStr for Listen {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse()
            .or_else(|_| text.parse::<IpAddr>().map(|ip| (ip, 0).into()))
            .map(Self)
            .map_err(|_| "give an IP address of this machine, such as 10.0.0.5 or 10.0.0.5:8080")
    }
}
