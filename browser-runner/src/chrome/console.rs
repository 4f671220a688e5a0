//! What a page logged, for the report of a sample that failed.

use std::fs::File;
use std::path::PathBuf;

use crate::error::publishable;

/// The end of a log says most about a failure, and a page can log without bound.
const MOST_LINES: usize = 20;

/// Chrome's own log. It has the console when the driver is dead or stuck on a busy page.
pub(super) struct LogFile {
    path: PathBuf,
}

impl LogFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path }
    }

    /// Chrome appends, so it goes on writing at the new end.
    pub fn clear(&self) {
        let _ = File::create(&self.path);
    }

    /// An entry reads `[pid:tid:time:INFO:CONSOLE:line] "text", source: url (line)`.
    pub fn console(&self) -> Vec<String> {
        self.text()
            .lines()
            .filter_map(|line| line.split_once("] "))
            .filter(|(header, _)| header.contains(":CONSOLE"))
            .map(|(_, message)| message.to_owned())
            .collect()
    }

    /// The first lines of a Chrome that did not start. A stack trace may follow them.
    pub fn complaints(&self) -> String {
        let text = self.text();
        // Every Chrome without a desktop complains of D-Bus, and runs all the same.
        let lines = text.lines().filter(|line| !line.contains(":dbus/"));
        lines.take(5).collect::<Vec<_>>().join("\n")
    }

    fn text(&self) -> String {
        let log = std::fs::read(&self.path).unwrap_or_default();
        String::from_utf8_lossy(&log).into_owned()
    }
}

pub(super) fn tail(lines: &[String]) -> Vec<String> {
    let last = &lines[lines.len().saturating_sub(MOST_LINES)..];
    last.iter().map(|line| publishable(line)).collect()
}
