//! What the embedded folders of `peers/` say, so that no list of peers is kept in code.
//!
//! `NAME/` is a peer. `NAME@MAJOR/` holds the same apps for another major version of its framework.

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::site::embedded;

#[derive(Deserialize)]
struct Manifest {
    planlab: Settings,
}

#[derive(Deserialize)]
struct Settings {
    framework: String,
}

/// Every folder's name, in order. Each is also a way to name a [`Peer`](super::Peer).
pub fn folders() -> BTreeSet<&'static str> {
    let paths = embedded::below("peers/").map(|(path, _)| path);
    paths
        .filter_map(|path| Some(path.split_once('/')?.0))
        .collect()
}

pub(super) fn names() -> Vec<&'static str> {
    folders()
        .into_iter()
        .filter(|folder| !folder.contains('@'))
        .collect()
}

/// A peer's own folder, and those for other major versions.
pub(super) fn of_peer(name: &str) -> impl Iterator<Item = &'static str> {
    folders()
        .into_iter()
        .filter(move |folder| folder.split('@').next() == Some(name))
}

/// The folder whose apps are written for this version of the peer's framework.
pub(super) fn for_version(name: &'static str, version: &str) -> &'static str {
    let major = version.split('.').next().unwrap_or(version);
    let folder = folders().get(format!("{name}@{major}").as_str()).copied();
    folder.unwrap_or(name)
}

/// The npm package that `@` replaces. A peer with no `package.json` has none, and needs no build.
pub(super) fn framework(name: &str) -> serde_json::Result<Option<String>> {
    let manifest = embedded::file(&format!("peers/{name}/package.json"));
    let manifest: Option<Manifest> = manifest.map(serde_json::from_slice).transpose()?;
    Ok(manifest.map(|manifest| manifest.planlab.framework))
}
