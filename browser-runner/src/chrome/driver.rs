//! A chromedriver of our own, with a private folder for everything that it and Chrome write.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use crate::scratch::Scratch;
use crate::{BrowserError, Options};

/// Google's build comes first: on Ubuntu it is the one that AppArmor lets start a sandbox.
const CHROMES: [&str; 7] = [
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
];

const START_LIMIT: Duration = Duration::from_secs(20);

/// Chrome makes a socket 45 bytes below `TMPDIR`, and exits if that path is over about 100 bytes.
const LONGEST_TMPDIR: usize = 55;

pub(super) struct Programs {
    pub chrome: PathBuf,
    pub driver: PathBuf,
}

impl Programs {
    /// Each browser that could be used, with the driver.
    pub fn find(options: &Options) -> Result<Vec<Self>, BrowserError> {
        let chromes = find(options.chrome.as_deref(), "--chrome", &CHROMES)?;
        if chromes.is_empty() {
            return Err(BrowserError::NoChrome);
        }
        let drivers = find(
            options.chromedriver.as_deref(),
            "--chromedriver",
            &["chromedriver"],
        )?;
        let driver = drivers.first().ok_or(BrowserError::NoDriver)?;
        let with_driver = |chrome| Self {
            chrome,
            driver: driver.clone(),
        };
        Ok(chromes.into_iter().map(with_driver).collect())
    }

    /// The likeliest reason for a failed start. Asking takes time, so it is not done beforehand.
    pub async fn mismatch(&self) -> Option<BrowserError> {
        let chrome = major_version(&self.chrome).await?;
        let driver = major_version(&self.driver).await?;
        (chrome != driver).then_some(BrowserError::Mismatch { driver, chrome })
    }
}

fn find(
    given: Option<&Path>,
    flag: &'static str,
    names: &[&str],
) -> Result<Vec<PathBuf>, BrowserError> {
    let Some(path) = given else {
        return Ok(names
            .iter()
            .filter_map(|name| which::which(name).ok())
            .collect());
    };
    let path = path.to_owned();
    which::which(&path)
        .map(|found| vec![found])
        .map_err(|_| BrowserError::NotAProgram { flag, path })
}

async fn major_version(program: &Path) -> Option<u32> {
    let mut command = tokio::process::Command::new(program);
    let output = command
        .arg("--version")
        .stdin(Stdio::null())
        .kill_on_drop(true)
        .output();
    let output = tokio::time::timeout(Duration::from_secs(5), output)
        .await
        .ok()?
        .ok()?;
    String::from_utf8_lossy(&output.stdout)
        .split_whitespace()
        .find_map(|word| word.split_once('.')?.0.parse().ok())
}

/// Dropping it kills the driver and its browser, and removes their files.
pub(super) struct Driver {
    pub url: String,
    /// What the driver and Chrome print.
    pub log: PathBuf,
    /// Of the driver and all of Chrome.
    pub process_group: Pid,
    _scratch: Scratch,
}

impl Driver {
    pub async fn start(program: &Path) -> Result<Self, BrowserError> {
        let mut scratch = Scratch::new()?;
        let folder = scratch.path().to_owned();
        let log = folder.join("driver.log");
        let is_short = folder.as_os_str().len() <= LONGEST_TMPDIR;
        let temporary = if is_short { &folder } else { Path::new(".") };
        let stdout = File::options().create(true).append(true).open(&log)?;
        let stderr = stdout.try_clone()?;
        let child = scratch.spawn(program, |command| {
            command
                // The driver picks the port itself, so two runs cannot race for one.
                .arg("--port=0")
                .arg("--enable-chrome-logs")
                .current_dir(&folder)
                .env("TMPDIR", temporary)
                // Chrome keeps crash reports and caches there, whatever the profile.
                .env("XDG_CONFIG_HOME", folder.join("config"))
                .env("XDG_CACHE_HOME", folder.join("cache"))
                .stdout(stdout)
                .stderr(stderr)
        })?;
        let began = Instant::now();
        loop {
            let has_ended = child.try_wait()?.is_some();
            let output = String::from_utf8_lossy(&fs::read(&log)?).into_owned();
            if let Some(port) = announced_port(&output) {
                return Ok(Self {
                    url: format!("http://127.0.0.1:{port}/"),
                    log,
                    process_group: Pid::from_child(child),
                    _scratch: scratch,
                });
            }
            if has_ended || began.elapsed() > START_LIMIT {
                let path = program.to_owned();
                return Err(BrowserError::DriverFailed { path, output });
            }
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }
}

fn announced_port(output: &str) -> Option<u16> {
    let (_, rest) = output.split_once("started successfully on port ")?;
    rest.split_once('.')?.0.parse().ok()
}
