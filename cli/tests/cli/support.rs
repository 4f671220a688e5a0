//! A folder to run planlab in, with a temporary folder of its own that must end up empty.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use planlab_rounds::Run;
use serde_json::Value;
use tempfile::TempDir;

pub struct Desk {
    folder: TempDir,
    temporary: TempDir,
}

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(
            self.status,
            Some(status),
            "{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let all = format!("{}\n{}", self.stdout, self.stderr);
        assert!(all.contains(text), "no `{text}` in:\n{all}");
        self
    }
}

impl Desk {
    pub fn new() -> Self {
        Self {
            folder: TempDir::new().unwrap(),
            temporary: TempDir::new().unwrap(),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A page whose marks are `milliseconds` apart, however busy the machine is.
    pub fn page(&self, folder: &str, milliseconds: u32) {
        let mark = |name, at| format!("performance.mark('{name}', {{startTime: {at}}});");
        let script = mark(":start", 0) + &mark(":done", milliseconds);
        self.write(
            &format!("{folder}/index.html"),
            &format!("<script>{script}</script>"),
        );
    }

    /// `line` is a shell's, in which `planlab` is the binary under test and replaces the shell.
    pub fn start(&self, line: &str) -> Child {
        Command::new("/bin/sh")
            .args([
                "-c",
                &format!("planlab() {{ exec \"$0\" \"$@\"; }}; {line}"),
            ])
            .arg(env!("CARGO_BIN_EXE_planlab"))
            .current_dir(&self.folder)
            .env("TMPDIR", self.temporary.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    pub fn run(&self, line: &str) -> Ran {
        self.finish(self.start(line))
    }

    /// Waits for planlab, and then for every process and file of its browser to be gone.
    pub fn finish(&self, planlab: Child) -> Ran {
        let ran = Ran::from(planlab.wait_with_output().unwrap());
        assert!(!ran.stderr.contains("panicked"), "{}", ran.stderr);
        wait_until(|| self.is_clean());
        ran
    }

    fn is_clean(&self) -> bool {
        let ours = self.temporary.path().to_str().unwrap();
        let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
        let mut command_lines =
            processes.filter_map(|it| fs::read_to_string(it.path().join("cmdline")).ok());
        fs::read_dir(ours).unwrap().next().is_none() && !command_lines.any(|it| it.contains(ours))
    }

    pub fn summary(&self, out: &str) -> Vec<Value> {
        let summary: Value =
            serde_json::from_str(&self.read(&format!("{out}/summary.json"))).unwrap();
        summary["rows"].as_array().unwrap().clone()
    }

    pub fn recorded(&self, out: &str) -> Option<Run> {
        planlab_rounds::load(&self.path(out)).ok()?.pop()
    }
}

#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if holds() {
            return;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    panic!("gave up waiting");
}

pub fn signal(planlab: &Child, name: &str) {
    let line = format!("kill -s {name} {}", planlab.id());
    assert!(
        Command::new("/bin/sh")
            .args(["-c", &line])
            .status()
            .unwrap()
            .success()
    );
}
