//! The output directory: the newest run at the top, earlier ones under `previous/`.
//!
//! Nothing here moves, replaces or deletes a file that planlab did not write.

mod owned;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use owned::RUN_FILE;
pub use owned::digest;

use crate::run::{self, Journal};
use crate::schedule::{self, Ending, Observer, Progress};
use crate::{Error, Executor, Measurement, Run, Sample};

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
        let mut earlier = owned::report_files(&self.path)?;
        if self.path.join(RUN_FILE).exists() {
            earlier.extend(owned::traces(&self.path));
            earlier.push(RUN_FILE.into());
        }
        let Some(last) = earlier.last() else {
            return Ok(());
        };
        let written = fs::metadata(self.path.join(last)).and_then(|file| file.modified());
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
        earlier.iter().try_for_each(|name| {
            let shelved = with_its_folder(shelf.join(name))?;
            fs::rename(self.path.join(name), &shelved).map_err(Error::writing(&shelved))?;
            self.remove_emptied_folders(name);
            Ok(())
        })
    }

    fn remove_emptied_folders(&self, file: &Path) {
        for folder in file.ancestors().skip(1).filter(|it| !it.is_empty()) {
            // This fails, as it should, on a folder that still holds anything.
            let _ = fs::remove_dir(self.path.join(folder));
        }
    }

    fn write(&self, name: &str, text: &str) -> Result<(), Error> {
        run::replace(&with_its_folder(self.path.join(name))?, text).map(drop)
    }

    /// Replaces the report of the run that is here. Wherever this is cut short, the manifest
    /// covers the files that exist.
    fn write_report(&self, files: &[(String, String)]) -> Result<(), Error> {
        for name in owned::report_files(&self.path)? {
            let path = self.path.join(&name);
            fs::remove_file(&path).map_err(Error::writing(&path))?;
            self.remove_emptied_folders(&name);
        }
        let mut paths = files.iter().map(|(name, _)| self.path.join(name));
        if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
            return Err(Error::NotOurs(taken));
        }
        self.write(owned::MANIFEST, &owned::manifest(files))?;
        files
            .iter()
            .try_for_each(|(name, text)| self.write(name, text))
    }
}

/// Creates the folder that is to hold `file`.
fn with_its_folder(file: PathBuf) -> Result<PathBuf, Error> {
    let created = file.parent().map_or(Ok(()), fs::create_dir_all);
    created.map_err(Error::writing(&file))?;
    Ok(file)
}

/// Fails if a report in `directory` would need a name that something of the user's has.
pub fn check_directory(directory: &Path) -> Result<(), Error> {
    owned::report_files(directory).map(drop)
}

/// Writes a report of finished runs, with their run file, and returns the directory used.
pub fn write_report(
    directory: &Path,
    runs: &[Run],
    files: &[(String, String)],
) -> Result<PathBuf, Error> {
    let directory = Directory::lock_free_one(directory)?;
    let is_redrawing = run::load(&directory.path).is_ok_and(|here| here == runs);
    if !is_redrawing {
        directory.make_room()?;
        directory.write(RUN_FILE, &run::to_json(runs))?;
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
        let directory = Directory::lock(directory.as_ref())?;
        check_directory(&directory.path)?;
        Self::open(directory, run)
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
            partner: None,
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
