//! The files that the build script embeds, so that the binary needs no checkout.

use super::Mount;

/// Named from this crate's folder, as in `page/host/table.js`, or as `wasm/BINARY/FILE`.
static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

pub(crate) fn file(name: &str) -> Option<&'static [u8]> {
    let found = FILES.iter().find(|(known, _)| *known == name);
    found.map(|(_, bytes)| *bytes)
}

pub(crate) fn has(name: &str) -> bool {
    file(name).is_some()
}

/// The files whose names start with `folder`, each with the rest of its name.
pub(crate) fn below(folder: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    FILES
        .iter()
        .filter_map(move |(name, bytes)| Some((name.strip_prefix(folder)?, *bytes)))
}

/// The files below `folder`, to be served below `path`.
pub(crate) fn mounts(folder: &str, path: &str) -> Vec<Mount> {
    below(folder)
        .map(|(name, bytes)| Mount::bytes(format!("{path}{name}"), bytes))
        .collect()
}
