//! The flags that several commands share, and the checks on their values.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use planlab_browser_runner::{Listen, Options, Url};
use planlab_core::Variant;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::flag;

use crate::status::Status;

pub const DEFAULT_OUT: &str = "planlab-report";
const MOST_SECONDS: f64 = 1e7;

#[derive(clap::Args)]
pub struct Sampling {
    /// A workload's id, a glob such as 'rere/*', or a scenario file; may be repeated
    #[arg(short, long = "workload", value_name = "GLOB|FILE")]
    pub workloads: Vec<String>,
    /// Slow the CPU down N times [default: 8, and for table/ that suite's own rates]
    #[arg(long, value_name = "N", value_parser = throttle, allow_negative_numbers = true)]
    pub throttle: Option<f64>,
    /// Time one page at a time by the wall clock, under Chrome's own throttle, and never in a duet
    #[arg(long)]
    pub solo: bool,
    /// The most time to spend on one row; one block always completes [default: 90; natively 10]
    #[arg(long, value_name = "SECONDS", value_parser = budget, allow_negative_numbers = true)]
    pub budget: Option<f64>,
    /// The most time that one sample may take [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = timeout, allow_negative_numbers = true)]
    pub timeout: Option<f64>,
    /// Where the report goes; an earlier one there moves into previous/
    #[arg(short, long, value_name = "DIR", default_value = DEFAULT_OUT)]
    pub out: PathBuf,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Your own builds")]
pub struct Builds {
    /// The shell command that builds a git:REV target
    #[arg(long, value_name = "CMD")]
    pub build: Option<String>,
    /// The folder in which a git:REV target's build leaves its page
    #[arg(long, value_name = "DIR")]
    dist: Option<PathBuf>,
    /// The mark at which the page workload begins
    #[arg(long, value_name = "NAME", default_value = ":start")]
    start_mark: String,
    /// The mark at which the page workload ends
    #[arg(long, value_name = "NAME", default_value = ":done")]
    done_mark: String,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Browser")]
pub struct Chrome {
    /// The browser's executable [default: found on PATH]
    #[arg(long, value_name = "PATH", visible_alias = "chromium")]
    chrome: Option<PathBuf>,
    /// The driver's executable [default: found on PATH]
    #[arg(long, value_name = "PATH", conflicts_with = "webdriver")]
    chromedriver: Option<PathBuf>,
    /// One more argument for the browser; may be repeated
    #[arg(long = "chrome-arg", value_name = "ARG", allow_hyphen_values = true)]
    chrome_args: Vec<String>,
    /// Use a running chromedriver or Selenium Grid
    #[arg(long, value_name = "URL")]
    pub webdriver: Option<Url>,
    /// Serve the pages on this IP address, for a browser on another machine [default: loopback]
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<Listen>,
}

impl Chrome {
    /// From here on, a signal sets the options' `interrupt`, and a second one ends the program.
    pub fn options(&self) -> std::io::Result<Options> {
        let interrupt = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            flag::register_conditional_shutdown(
                signal,
                Status::Interrupted as i32,
                interrupt.clone(),
            )?;
            flag::register(signal, interrupt.clone())?;
        }
        // With a handler, a limit on file size is a failed write, as a full disk is.
        flag::register(SIGXFSZ, Arc::default())?;
        Ok(Options {
            chrome: self.chrome.clone(),
            chromedriver: self.chromedriver.clone(),
            chrome_args: self.chrome_args.clone(),
            webdriver: self.webdriver.clone(),
            listen: self.listen,
            interrupt,
            ..Options::default()
        })
    }
}

impl Builds {
    pub fn add_to(&self, options: Options) -> Options {
        Options {
            build: self.build.clone(),
            dist: self.dist.clone(),
            start_mark: self.start_mark.clone(),
            done_mark: self.done_mark.clone(),
            ..options
        }
    }
}

/// Lists the names in help and in completions.
pub fn variant() -> impl TypedValueParser<Value = Variant> {
    PossibleValuesParser::new(Variant::ALL.map(Variant::name))
        .try_map(|name| name.parse::<Variant>())
}

pub fn number(text: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
}

fn throttle(text: &str) -> Result<f64, String> {
    number(text, 1.0..=100.0)
}

fn budget(text: &str) -> Result<f64, String> {
    number(text, 0.0..=MOST_SECONDS)
}

fn timeout(text: &str) -> Result<f64, String> {
    number(text, 0.001..=MOST_SECONDS)
}

pub fn percent(text: &str) -> Result<f64, String> {
    number(text.strip_suffix('%').unwrap_or(text), 0.0..=1e6)
}
