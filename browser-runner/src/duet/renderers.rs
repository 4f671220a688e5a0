//! The processes in which a browser runs pages, as Linux's `/proc` shows them.

use std::fs;

use rustix::process::Pid;

/// A page's main thread has the id of its process. A browser seldom has more than one renderer,
/// and the others are idle, so all are treated alike.
#[derive(Clone)]
pub(crate) struct Renderers(Vec<Pid>);

impl Renderers {
    pub fn of(process_group: Option<Pid>) -> Self {
        let is_renderer = |&process: &Pid| {
            // Chrome rewrites its children's arguments as one string.
            let arguments = fs::read_to_string(format!("/proc/{process}/cmdline"));
            arguments.is_ok_and(|it| it.contains("--type=renderer"))
        };
        let is_ours =
            |&process: &Pid| process_group.is_some() && group_of(process) == process_group;
        let ours = ids_in("/proc").filter(is_ours);
        Self(ours.filter(is_renderer).collect())
    }

    pub fn main_threads(&self) -> &[Pid] {
        &self.0
    }

    pub fn other_threads(&self) -> impl Iterator<Item = Pid> {
        let others =
            |&main: &Pid| ids_in(&format!("/proc/{main}/task")).filter(move |&it| it != main);
        self.0.iter().flat_map(others)
    }
}

/// The file reads `ID (NAME) STATE PARENT GROUP ...`. rustix's `getpgid` will not do, since it
/// cannot return the group 0 of the kernel's own threads.
fn group_of(process: Pid) -> Option<Pid> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    let group = stat.rsplit_once(')')?.1.split_whitespace().nth(2)?;
    Pid::from_raw(group.parse().ok().filter(|&id| id > 0)?)
}

fn ids_in(folder: &str) -> impl Iterator<Item = Pid> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}
