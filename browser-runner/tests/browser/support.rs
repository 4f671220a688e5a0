//! Folders of pages, and a short way to take one sample.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use planlab_browser_runner::{BrowserExecutor, Options, Target};
use planlab_rounds::{Executor, Measurement, Method, Metric, Request, SampleError};
use tempfile::TempDir;

// Each crate that uses this file has its own targets and workloads.
use crate::catalogue::{prepare, workloads};

/// Marks 25 ms apart, whatever the machine's speed.
pub const MARKS: &str =
    "performance.mark(':start', {startTime: 5}); performance.mark(':done', {startTime: 30});";

pub struct Files(TempDir);

impl Files {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, text: &str) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    pub fn program(&self, relative: &str, script: &str) -> PathBuf {
        let path = self.write(relative, &format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    /// A folder whose page runs `script`.
    pub fn page(&self, folder: &str, script: &str) -> PathBuf {
        let html = format!("<!doctype html><body><script>{script}</script>");
        self.write(&format!("{folder}/index.html"), &html);
        self.path(folder)
    }

    /// The fixture's table app, at `page` below `frameworks/`, in a checkout with styles.
    pub fn table_app(&self, page: &str, traits: &str) {
        self.write(
            "css/currentStyle.css",
            ".glyphicon-remove::before { content: 'x' } .danger { color: red }",
        );
        let html = format!(
            "<!doctype html><body data-traits='{traits}'><script type=module src=table.js></script>"
        );
        self.write(&format!("frameworks/{page}/index.html"), &html);
        self.write(
            &format!("frameworks/{page}/table.js"),
            include_str!("fixtures/table.js"),
        );
    }
}

pub fn target(path: impl AsRef<Path>) -> Target {
    prepare(path.as_ref().to_str().unwrap(), &Options::default()).unwrap()
}

pub struct Lab {
    pub executor: BrowserExecutor,
    pub throttle: Option<f64>,
    pub method: Method,
    pub timeout: Duration,
}

impl Lab {
    pub fn new(targets: impl Into<Vec<Target>>) -> Self {
        Self::with(Options::default(), targets)
    }

    pub fn with(options: Options, targets: impl Into<Vec<Target>>) -> Self {
        // The second browser is then started only by a test that asks for a duet.
        let options = Options {
            solo: true,
            ..options
        };
        Self {
            executor: BrowserExecutor::start(options, targets.into(), workloads()).unwrap(),
            throttle: Some(1.0),
            method: Method::Solo,
            timeout: Duration::from_secs(180),
        }
    }

    pub fn sample(&mut self, target: usize, workload: &str) -> Result<Measurement, SampleError> {
        let workload = workloads().into_iter().find(|it| it.id == workload);
        self.executor.sample(&Request {
            row: &workload.unwrap().row(self.throttle),
            row_index: 0,
            target,
            block: 0,
            method: self.method,
            timeout: self.timeout,
        })
    }

    #[track_caller]
    pub fn wrong(&mut self, target: usize, workload: &str) -> String {
        match self.sample(target, workload) {
            Err(SampleError::Wrong(failure)) => failure.cause,
            other => panic!("expected a wrong result, and got {other:?}"),
        }
    }

    /// Takes a sample of a page that sets [`MARKS`].
    #[track_caller]
    pub fn assert_finishes(&mut self, target: usize) {
        let time = self.sample(target, "page").unwrap().value(Metric::Time);
        assert_eq!(time, Some(25.0));
    }
}

#[track_caller]
pub fn assert_says(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "`{part}` is not in: {text}");
}
