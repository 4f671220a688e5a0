//! Tells the files that planlab wrote in an output directory from the user's.
//!
//! A report comes with a manifest that has the digest of each of its files. Release 0.1.0 wrote no
//! manifest, so beside a run file that has none, a report's files are known by how they begin.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use crate::{Error, Outcome, load};

pub(super) const RUN_FILE: &str = "run.json";
/// It is not hidden, since tools that copy a report often leave hidden files out.
pub(super) const MANIFEST: &str = "planlab-files.json";
/// A report takes these names, and all that is under them.
const FILES: [&str; 4] = ["summary.json", "report.md", "index.html", "changes.svg"];
const FOLDERS: [&str; 2] = ["plots", "exports"];

type Digests = BTreeMap<PathBuf, String>;

/// SHA-256, in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    let bytes = Sha256::digest(bytes);
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) fn manifest(files: &[(String, String)]) -> String {
    let digests = files.iter().map(|(name, text)| (name, digest(text)));
    let digests: BTreeMap<_, _> = digests.collect();
    format!("{:#}\n", serde_json::json!({ "planlab": digests }))
}

/// The paths of the report that is in `directory`, with its manifest last and without its run
/// file. Fails if anything else has a name that a run or a report takes.
pub(super) fn report_files(directory: &Path) -> Result<Vec<PathBuf>, Error> {
    let has_run = read_if_ours(&directory.join(RUN_FILE), |text| {
        // A run that was killed in the middle of a write does not load, and is ours all the same.
        let is_ours = text.starts_with("{\n  \"format\": 1,\n  \"started\": ");
        (is_ours || load(directory).is_ok()).then_some(())
    })?
    .is_some();
    let digests = read_if_ours(&directory.join(MANIFEST), |text| {
        let mut manifest: BTreeMap<String, Digests> = serde_json::from_str(text).ok()?;
        manifest.remove("planlab")
    })?;

    let mut paths = Vec::from(FILES.map(|name| directory.join(name)));
    for folder in FOLDERS {
        paths.extend(files_under(&directory.join(folder))?);
    }
    let mut names = Vec::new();
    for path in &paths {
        let name = path.strip_prefix(directory).unwrap_or(path);
        names.extend(read_if_ours(path, |text| {
            let is_ours = match &digests {
                Some(digests) => digests.get(name) == Some(&digest(text)),
                None => has_run && is_of_first_release(name, text),
            };
            is_ours.then(|| name.to_owned())
        })?);
    }
    names.extend(digests.map(|_| MANIFEST.into()));
    Ok(names)
}

/// The traces that the run in `directory` kept there. A new trace never takes a name that is in
/// use, so the rest of that folder is in nobody's way.
pub(super) fn traces(directory: &Path) -> BTreeSet<PathBuf> {
    let runs = load(directory).unwrap_or_default();
    let outcomes = runs
        .iter()
        .flat_map(|run| &run.samples)
        .map(|it| &it.outcome);
    let names = outcomes.filter_map(|outcome| match outcome {
        Outcome::Measured(measurement) => Path::new(measurement.trace.as_ref()?).file_name(),
        _ => None,
    });
    names
        .map(|name| Path::new("traces").join(name))
        .filter(|name| directory.join(name).is_file())
        .collect()
}

/// What `recognise` makes of the text at `path`, or `None` if nothing is there.
fn read_if_ours<T>(
    path: &Path,
    recognise: impl FnOnce(&str) -> Option<T>,
) -> Result<Option<T>, Error> {
    let Ok(metadata) = path.symlink_metadata() else {
        return Ok(None);
    };
    let text = metadata.is_file().then(|| fs::read_to_string(path).ok());
    let ours = text.flatten().and_then(|text| recognise(&text));
    ours.map(Some)
        .ok_or_else(|| Error::NotOurs(path.to_owned()))
}

/// No file of a report is hidden, so one such as Finder's `.DS_Store` can stay where it is.
fn files_under(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    match folder.symlink_metadata() {
        Err(_) => return Ok(Vec::new()),
        Ok(metadata) if !metadata.is_dir() => return Err(Error::NotOurs(folder.to_owned())),
        Ok(_) => {}
    }
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).into_iter().filter_entry(is_shown) {
        let entry = entry.map_err(|error| Error::Read {
            path: folder.to_owned(),
            cause: error.into(),
        })?;
        if !entry.file_type().is_dir() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

fn is_of_first_release(name: &Path, text: &str) -> bool {
    let name = name.to_string_lossy();
    let begins = |start| text.starts_with(start);
    match &*name {
        "summary.json" => begins("{\n  \"rows\": [") && text.contains("\n  \"means\": ["),
        "report.md" => begins("**Of ") && text.contains(" unresolved"),
        "index.html" => text.contains(" - planlab</title>") && text.contains("<dt>planlab</dt>"),
        "changes.svg" => begins("<svg width=\"") && text.contains("← better"),
        "exports/summary.csv" => begins("run,workload,metric,unit,baseline,"),
        "exports/samples.csv" => begins("run,workload,throttle,target,block,"),
        "exports/github-action-benchmark.json" => begins("[{\"name\":\"") || text == "[]\n",
        _ if name.starts_with("plots/") => begins("<svg width=\"580\" height=\""),
        _ if name.starts_with("exports/rere-benchmark") => text.contains("\"sha\":\"\",\"args\""),
        _ if name.starts_with("exports/js-framework-benchmark") => {
            begins("{\"framework\":\"") || begins("[{\"framework\":\"")
        }
        _ => false,
    }
}
