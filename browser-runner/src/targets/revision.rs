//! A `git:` target: a revision of the current repository, built in a temporary checkout.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use super::folder::Folder;
use crate::scratch::Scratch;
use crate::{Options, TargetError};

const CHECK_OUT: &str = include_str!("checkout.sh");

/// A git hook sets these, and with them a checkout would write to the user's own index.
const HOOK_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"];

pub(super) struct Built {
    pub commit: String,
    pub folder: Folder,
    pub checkout: Scratch,
}

/// `--build` and `--dist` are taken from the same place in the checkout as the user is at in theirs.
pub(super) fn build(
    revision: &str,
    options: &Options,
    announce: impl FnOnce(&str),
) -> Result<Built, TargetError> {
    let refused = |cause| TargetError::Git {
        revision: revision.into(),
        cause,
    };
    let dist = options.dist.clone().unwrap_or_else(|| PathBuf::from("."));
    if dist.is_absolute() {
        return Err(TargetError::DistOutside(dist));
    }
    let here = git(&options.repository, &["rev-parse", "--show-prefix"]).map_err(refused)?;
    let name = format!("{revision}^{{commit}}");
    let commit = git(
        &options.repository,
        &["rev-parse", "--verify", "--end-of-options", &name],
    )
    .map_err(|_| {
        refused("this repository has no such commit; check the name, or fetch it".into())
    })?;
    announce(&format!("building git:{revision} ({commit:.10})"));

    let mut checkout = Scratch::new()?;
    let tree = checkout.path().join("tree");
    let status = run(&mut checkout, options, |sh| {
        sh.args([CHECK_OUT, "sh"])
            .arg(&tree)
            .arg(&commit)
            .current_dir(&options.repository)
    })?;
    if !status.success() {
        return Err(refused(format!(
            "git failed ({status}): see its output above"
        )));
    }
    let here = tree.join(here);
    if !here.is_dir() {
        return Err(refused(
            "the current folder is not in that revision; run planlab from one that is".into(),
        ));
    }
    if let Some(command) = &options.build {
        let status = run(&mut checkout, options, |sh| {
            sh.arg(command).current_dir(&here)
        })?;
        if !status.success() {
            let (revision, status) = (revision.into(), status.to_string());
            return Err(TargetError::Build { revision, status });
        }
    }
    let folder = open_dist(&tree, &here, dist, revision, options)?;
    Ok(Built {
        commit,
        folder,
        checkout,
    })
}

fn open_dist(
    tree: &Path,
    here: &Path,
    dist: PathBuf,
    revision: &str,
    options: &Options,
) -> Result<Folder, TargetError> {
    let opened = match here.join(&dist).canonicalize() {
        Ok(path) if !path.starts_with(tree) => return Err(TargetError::DistOutside(dist)),
        Ok(path) => Some(Folder::open(&path, &options.rere_apps)),
        Err(_) => None,
    };
    match opened {
        None | Some(Err(TargetError::NothingToMeasure(_))) => {
            let revision = revision.into();
            Err(TargetError::NoDist { revision, dist })
        }
        Some(opened) => opened,
    }
}

/// Runs a shell script to its end, with its output on stderr.
fn run(
    scratch: &mut Scratch,
    options: &Options,
    configure: impl FnOnce(&mut Command) -> &mut Command,
) -> Result<ExitStatus, TargetError> {
    let child = scratch.spawn("/bin/sh", |command| {
        for variable in HOOK_VARIABLES {
            command.env_remove(variable);
        }
        configure(command.arg("-c").stdout(io::stderr()))
    })?;
    let status = loop {
        match child.try_wait()? {
            Some(status) => break status,
            None if options.is_interrupted() => return Err(TargetError::Interrupted),
            None => std::thread::sleep(Duration::from_millis(20)),
        }
    };
    scratch.stop();
    Ok(status)
}

/// The line that git prints, or its complaint.
fn git(folder: &Path, args: &[&str]) -> Result<String, String> {
    let output = Command::new("git").current_dir(folder).args(args).output();
    let output = output.map_err(|error| format!("git cannot be run ({error}); install it"))?;
    let line = |bytes| {
        String::from_utf8_lossy(bytes)
            .trim_end_matches('\n')
            .to_owned()
    };
    if output.status.success() {
        Ok(line(&output.stdout))
    } else {
        Err(line(&output.stderr))
    }
}
