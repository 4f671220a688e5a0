//! Reads and writes `run.json`, which is whole, valid JSON after every sample.
//!
//! The file holds one run, or `{"format", "runs": [...]}` once several have been merged.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{FORMAT, Outcome, Run, Sample};
use crate::Error;

/// Closes the list of samples and the run. Each new sample overwrites it and puts it back.
const TAIL: &str = "\n]}\n";
/// Tables and blocks grow with the targets, so a file may not claim any number of them.
pub const MOST_TARGETS: usize = 256;

#[derive(Deserialize)]
#[serde(expecting = "a run")]
struct Header {
    format: u64,
    runs: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Merged {
    runs: Vec<Run>,
}

/// The runs in a run file, or in the `run.json` of a directory.
pub fn load(path: &Path) -> Result<Vec<Run>, Error> {
    let path = if path.is_dir() {
        path.join("run.json")
    } else {
        path.to_owned()
    };
    let text = match fs::read_to_string(&path) {
        Ok(text) => text,
        Err(cause) => return Err(Error::Read { path, cause }),
    };
    let text = text.trim_start_matches('\u{feff}');
    let damaged = |cause: String| Error::Damaged {
        path: path.clone(),
        cause,
    };
    let malformed = |error: serde_json::Error| damaged(error.to_string());

    let Header { format, runs } = serde_json::from_str(text).map_err(malformed)?;
    if format > FORMAT.into() {
        return Err(Error::NewerFormat { path, format });
    }
    let runs = match runs {
        Some(_) => {
            serde_json::from_str::<Merged>(text)
                .map_err(malformed)?
                .runs
        }
        None => vec![serde_json::from_str(text).map_err(malformed)?],
    };
    if runs.is_empty() {
        return Err(damaged("it lists no run".into()));
    }
    runs.iter().try_for_each(check).map_err(damaged)?;
    Ok(runs)
}

/// Refuses what the rest of the crate would index or compute with.
fn check(run: &Run) -> Result<(), String> {
    let is_seconds = |seconds: f64| (0.0..=1e9).contains(&seconds);
    if !(2..=MOST_TARGETS).contains(&run.targets.len()) {
        return Err(format!("a run has from 2 to {MOST_TARGETS} targets"));
    }
    if !is_seconds(run.settings.budget) || !is_seconds(run.settings.timeout) {
        return Err("its budget or its timeout is out of range".into());
    }
    if run
        .settings
        .shard
        .is_some_and(|shard| !(1..=shard.count).contains(&shard.index))
    {
        return Err("its shard number is out of range".into());
    }
    if run.settings.fail_above.is_some_and(|percent| percent < 0.0) {
        return Err("its gate is negative".into());
    }
    for (index, sample) in run.samples.iter().enumerate() {
        if sample.row >= run.rows.len() || sample.target >= run.targets.len() {
            return Err(format!(
                "sample {index} is of a row or a target that is not listed"
            ));
        }
        let impossible = match &sample.outcome {
            _ if !is_seconds(sample.seconds) => Some(sample.seconds),
            Outcome::Measured(measurement) => measurement.impossible_number(),
            _ => None,
        };
        if let Some(number) = impossible {
            return Err(format!(
                "sample {index} holds the impossible value {number:e}"
            ));
        }
    }
    Ok(())
}

/// The text of a run file, with one sample a line.
pub(crate) fn to_json(runs: &[Run]) -> String {
    if let [run] = runs {
        return run_to_json(run);
    }
    let runs: Vec<String> = runs.iter().map(run_to_json).collect();
    format!(
        "{{\"format\": {FORMAT}, \"runs\": [\n{}]}}\n",
        runs.join(",")
    )
}

fn run_to_json(run: &Run) -> String {
    let header = Run {
        environment: run.environment.clone(),
        settings: run.settings.clone(),
        targets: run.targets.clone(),
        rows: run.rows.clone(),
        samples: Vec::new(),
        ..*run
    };
    let mut text = serde_json::to_string_pretty(&header).expect("a run has only string keys");
    text.truncate(text.rfind(']').expect("the samples come last"));
    text.extend(
        run.samples
            .iter()
            .enumerate()
            .map(|(index, sample)| line(sample, index == 0)),
    );
    text + TAIL
}

fn line(sample: &Sample, is_first: bool) -> String {
    let json = serde_json::to_string(sample).expect("a sample has only string keys");
    format!("{}\n{json}", if is_first { "" } else { "," })
}

/// Writes `text` to `path` in one step or not at all, and returns the open file.
pub(crate) fn replace(path: &Path, text: &str) -> Result<File, Error> {
    let draft = path.with_file_name(".planlab-draft");
    let file = File::create(&draft).and_then(|mut file| {
        file.write_all(text.as_bytes())?;
        fs::rename(&draft, path)?;
        Ok(file)
    });
    if file.is_err() {
        let _ = fs::remove_file(&draft);
    }
    file.map_err(Error::writing(path))
}

/// A run file that is being extended.
pub(crate) struct Journal {
    file: File,
    path: PathBuf,
    tail_at: u64,
    is_empty: bool,
}

impl Journal {
    /// Writes `run` to `path`. A file that is already there is replaced in one step or not at all.
    pub(crate) fn create(path: PathBuf, run: &Run) -> Result<Self, Error> {
        let text = run_to_json(run);
        Ok(Self {
            file: replace(&path, &text)?,
            path,
            tail_at: (text.len() - TAIL.len()) as u64,
            is_empty: run.samples.is_empty(),
        })
    }

    pub(crate) fn append(&mut self, sample: &Sample) -> Result<(), Error> {
        let line = line(sample, self.is_empty);
        if let Err(cause) = self.write_at_tail(&format!("{line}{TAIL}")) {
            // Going back to the old length needs no new space, so it works on a full disk.
            let _ = self.file.set_len(self.tail_at + TAIL.len() as u64);
            let _ = self.write_at_tail(TAIL);
            return Err(Error::writing(&self.path)(cause));
        }
        self.tail_at += line.len() as u64;
        self.is_empty = false;
        Ok(())
    }

    fn write_at_tail(&mut self, text: &str) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.tail_at))?;
        self.file.write_all(text.as_bytes())
    }
}
