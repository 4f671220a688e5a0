//! A temporary folder and a process group that end with planlab, however planlab ends.
//!
//! No destructor runs after `kill -9`, so the cleaning is left to a small shell, the janitor. It
//! waits for the end of a pipe that only planlab holds open, which comes on every kind of exit.

use std::ffi::OsStr;
use std::io::{self, PipeWriter, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};

/// The last line on the pipe is the process group to kill, or empty.
const JANITOR: &str = r#"
trap '' HUP INT TERM
folder=$1
while read -r line; do group=$line; done
[ -z "$group" ] || kill -s KILL -- "-$group"
rm -rf -- "$folder" || { sleep 1; chmod -R u+rwx "$folder"; rm -rf -- "$folder"; }
"#;

/// A program reports its own id before it starts, so there is no moment when it could be missed.
const REPORT_THEN_RUN: &str = r#"echo $$ >&0 && exec "$@" </dev/null"#;

#[derive(Debug)]
pub(crate) struct Scratch {
    folder: PathBuf,
    pipe: Option<PipeWriter>,
    janitor: Child,
    program: Option<Child>,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        // Chrome does not start in a folder whose path holds `..`.
        let parent = std::env::temp_dir().canonicalize()?;
        let temporary = tempfile::Builder::new()
            .prefix("planlab-")
            .tempdir_in(parent)?;
        let (reader, pipe) = io::pipe()?;
        let janitor = Command::new("/bin/sh")
            .args(["-c", JANITOR, "planlab-janitor"])
            .arg(temporary.path())
            .env("PATH", janitor_path())
            .stdin(reader)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(Self {
            folder: temporary.keep(),
            pipe: Some(pipe),
            janitor,
            program: None,
        })
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// Starts `program` in a process group of its own, in place of the one started before.
    pub fn spawn(
        &mut self,
        program: impl AsRef<OsStr>,
        configure: impl FnOnce(&mut Command) -> &mut Command,
    ) -> io::Result<&mut Child> {
        self.stop();
        let mut command = Command::new("/bin/sh");
        command.args(["-c", REPORT_THEN_RUN, "sh"]).arg(program);
        if let Some(pipe) = &self.pipe {
            command.stdin(pipe.try_clone()?);
        }
        let child = configure(&mut command).process_group(0).spawn()?;
        Ok(self.program.insert(child))
    }

    /// Kills the program and everything that it started.
    pub fn stop(&mut self) {
        let Some(mut program) = self.program.take() else {
            return;
        };
        // Each of these fails only if there is nothing left for it to do.
        let _ = kill_process_group(Pid::from_child(&program), Signal::KILL);
        // The group's id is free for anyone once it is reaped, so the janitor must forget it.
        let _ = self.pipe.as_mut().map(|pipe| pipe.write_all(b"\n"));
        let _ = program.wait();
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.stop();
        self.pipe = None;
        let _ = self.janitor.wait();
    }
}

/// The caller's `PATH` may be bare, as when a browser is to be hidden from planlab.
fn janitor_path() -> std::ffi::OsString {
    let mut path = std::env::var_os("PATH").unwrap_or_default();
    path.push(":/usr/bin:/bin");
    path
}
