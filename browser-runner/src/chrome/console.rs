//! What a page logged, for the report of a sample that failed.

use std::path::PathBuf;

/// The end of a log says most about a failure, and a page can log without bound.
const MOST_LINES: usize = 50;
const LONGEST_LINE: usize = 1000;

/// Chrome's own log. It has the console when the driver is dead or stuck on a busy page.
pub(super) struct LogFile {
    path: PathBuf,
    start: usize,
}

impl LogFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, start: 0 }
    }

    pub fn skip_to_end(&mut self) {
        self.start = self.path.metadata().map_or(0, |file| file.len() as usize);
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
        String::from_utf8_lossy(log.get(self.start..).unwrap_or_default()).into_owned()
    }
}

pub(super) fn tail(lines: &[String]) -> Vec<String> {
    let last = &lines[lines.len().saturating_sub(MOST_LINES)..];
    let shorten = |line: &String| line.chars().take(LONGEST_LINE).collect();
    last.iter().map(shorten).collect()
}
