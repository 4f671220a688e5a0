//! A chromedriver of our own, with a private folder for everything that it and Chrome write.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::scratch::Scratch;
use crate::{BrowserError, Options};

const CHROMES: [&str; 7] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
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
    pub fn find(options: &Options) -> Result<Self, BrowserError> {
        let chrome = find(options.chrome.as_deref(), "--chrome", &CHROMES)?;
        let driver = find(
            options.chromedriver.as_deref(),
            "--chromedriver",
            &["chromedriver"],
        )?;
        Ok(Self {
            chrome: chrome.ok_or(BrowserError::NoChrome)?,
            driver: driver.ok_or(BrowserError::NoDriver)?,
        })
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
) -> Result<Option<PathBuf>, BrowserError> {
    let Some(path) = given else {
        return Ok(names.iter().find_map(|name| which::which(name).ok()));
    };
    let path = path.to_owned();
    which::which(&path)
        .map(Some)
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
    _scratch: Scratch,
}

impl Driver {
    pub async fn start(program: &Path) -> Result<Self, BrowserError> {
        let mut scratch = Scratch::new()?;
        let folder = scratch.path().to_owned();
        let log = folder.join("driver.log");
        let is_short = folder.as_os_str().len() <= LONGEST_TMPDIR;
        let temporary = if is_short { &folder } else { Path::new(".") };
        let stdout = File::create(&log)?;
        let stderr = stdout.try_clone()?;
        let child = scratch.spawn(program, |command| {
            command
                // The driver picks the port itself, so two runs cannot race for one.
                .arg("--port=0")
                .arg("--enable-chrome-logs")
                .current_dir(&folder)
                .env("TMPDIR", temporary)
                // Chrome keeps its crash reports there, whatever the profile.
                .env("XDG_CONFIG_HOME", &folder)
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
