//! The output directory: the newest run at the top, earlier ones under `previous/`.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use crate::run::{self, Journal};
use crate::schedule::{self, Ending, Observer, Progress};
use crate::{Error, Executor, Measurement, Run, Sample};

const RUN_FILE: &str = "run.json";
/// All that a run leaves at the top. Other files in the directory are the user's, and stay.
const OURS: [&str; 8] = [
    RUN_FILE,
    "summary.json",
    "report.md",
    "index.html",
    "changes.svg",
    "plots",
    "exports",
    "traces",
];

/// A directory that no other run writes to while this value lives.
struct Directory {
    path: PathBuf,
    _lock: File,
}

impl Directory {
    fn lock(path: &Path) -> Result<Self, Error> {
        fs::create_dir_all(path).map_err(Error::writing(path))?;
        let lock = File::open(path).map_err(Error::writing(path))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Error::Busy(path.to_owned())),
            // Some network file systems have no locks, which is no reason to refuse the run.
            _ => Ok(Self {
                path: path.to_owned(),
                _lock: lock,
            }),
        }
    }

    /// `path`, or while another run has it, a directory inside it.
    fn lock_free_one(path: &Path) -> Result<Self, Error> {
        let spares = (2..).map(|number| path.join(format!("concurrent-{number}")));
        let mut attempts = [path.to_owned()]
            .into_iter()
            .chain(spares)
            .map(|at| Self::lock(&at));
        attempts
            .find(|attempt| !matches!(attempt, Err(Error::Busy(_))))
            .expect("spares never end")
    }

    /// Moves the earlier run into `previous/`, under the time that it was last written.
    fn make_room(&self) -> Result<(), Error> {
        let earlier: Vec<_> = OURS
            .into_iter()
            .filter(|name| self.path.join(name).exists())
            .collect();
        let Some(first) = earlier.first() else {
            return Ok(());
        };
        let written = fs::metadata(self.path.join(first)).and_then(|file| file.modified());
        let written = written
            .unwrap_or_else(|_| SystemTime::now())
            .max(SystemTime::UNIX_EPOCH);
        let stamp = humantime::format_rfc3339_seconds(written)
            .to_string()
            .replace(':', "-");
        let mut shelf = self.path.join("previous").join(&stamp);
        for number in 2.. {
            if !shelf.exists() {
                break;
            }
            shelf.set_file_name(format!("{stamp}-{number}"));
        }
        fs::create_dir_all(&shelf).map_err(Error::writing(&shelf))?;
        earlier.into_iter().try_for_each(|name| {
            fs::rename(self.path.join(name), shelf.join(name)).map_err(Error::writing(&shelf))
        })
    }

    fn write(&self, name: &str, text: &str) -> Result<(), Error> {
        let path = self.path.join(name);
        let folder = path.parent().unwrap_or(&self.path);
        fs::create_dir_all(folder)
            .and_then(|()| fs::write(&path, text))
            .map_err(Error::writing(&path))
    }

    fn write_report(&self, files: &[(String, String)]) -> Result<(), Error> {
        files
            .iter()
            .try_for_each(|(name, text)| self.write(name, text))
    }
}

/// Writes a report of finished runs, with their run file, and returns the directory used.
pub fn write_report(
    directory: &Path,
    runs: &[Run],
    files: &[(String, String)],
) -> Result<PathBuf, Error> {
    let directory = Directory::lock_free_one(directory)?;
    let text = run::to_json(runs);
    let is_redrawing =
        fs::read(directory.path.join(RUN_FILE)).is_ok_and(|old| old == text.as_bytes());
    if !is_redrawing {
        directory.make_room()?;
        directory.write(RUN_FILE, &text)?;
    }
    directory.write_report(files)?;
    Ok(directory.path)
}

/// A run in progress, whose samples reach `run.json` as they are taken.
pub struct Recorder {
    directory: Directory,
    journal: Journal,
    run: Run,
}

impl Recorder {
    /// Begins `run` in `directory`, or if another run is writing there, in a directory inside it.
    pub fn start(directory: impl AsRef<Path>, run: Run) -> Result<Self, Error> {
        let directory = Directory::lock_free_one(directory.as_ref())?;
        directory.make_room()?;
        Self::open(directory, run)
    }

    /// Goes on with `run`, which was loaded from `directory`.
    pub fn resume(directory: impl AsRef<Path>, run: Run) -> Result<Self, Error> {
        Self::open(Directory::lock(directory.as_ref())?, run)
    }

    fn open(directory: Directory, run: Run) -> Result<Self, Error> {
        let journal = Journal::create(directory.path.join(RUN_FILE), &run)?;
        Ok(Self {
            directory,
            journal,
            run,
        })
    }

    /// Where the files go. Traces belong in its `traces` folder.
    pub fn directory(&self) -> &Path {
        &self.directory.path
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    /// Records a row's exact figures that were counted elsewhere. `measure` then leaves it alone.
    pub fn record_exact(
        &mut self,
        row: usize,
        target: usize,
        measurement: Measurement,
    ) -> Result<(), Error> {
        let outcome = schedule::checked(measurement);
        let sample = Sample {
            row,
            target,
            block: 0,
            seconds: 0.0,
            outcome,
        };
        self.journal.append(&sample)?;
        self.run.samples.push(sample);
        Ok(())
    }

    /// Takes mirrored blocks until every row is closed or out of budget.
    pub fn measure(
        &mut self,
        executor: &mut dyn Executor,
        observer: &mut dyn Observer,
    ) -> Result<Ending, Error> {
        let mut journaling = Journaling {
            journal: &mut self.journal,
            observer,
        };
        schedule::measure(&mut self.run, executor, &Instant::now(), &mut journaling)
    }

    /// Writes the report's files, each given by its path in the directory and its text.
    pub fn finish(self, files: &[(String, String)]) -> Result<(), Error> {
        self.directory.write_report(files)
    }
}

struct Journaling<'a> {
    journal: &'a mut Journal,
    observer: &'a mut dyn Observer,
}

impl Observer for Journaling<'_> {
    fn sampled(&mut self, progress: &Progress<'_>) -> Result<(), Error> {
        self.journal.append(progress.sample)?;
        self.observer.sampled(progress)
    }

    fn wants_to_stop(&self) -> bool {
        self.observer.wants_to_stop()
    }
}
