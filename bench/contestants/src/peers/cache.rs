//! Keeps each build of a peer in a folder named by a hash of all that went into it.
//!
//! A build is renamed into place when it is whole, and a lock makes a second run wait for it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::{Framework, PeerError, Release, folders, npm};
use crate::site::embedded;

const TARBALL: &str = "framework.tgz";
const VERSION: &str = "version.txt";
const SCRIPT: &str = "build.js";

/// A peer, and what to install in place of its locked framework.
struct Recipe<'a> {
    name: &'static str,
    package: &'a str,
    replacement: Option<Replacement>,
}

enum Replacement {
    Version(String),
    Tarball(Vec<u8>),
}

pub(super) fn default_folder() -> Result<PathBuf, PeerError> {
    let chosen = std::env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty());
    let cache = chosen
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".cache")));
    Ok(cache.ok_or(PeerError::NoCache)?.join("planlab/peers"))
}

/// The folder of a peer's bundled apps, and the version of the framework in them.
pub(super) fn bundles(
    cache: &Path,
    name: &'static str,
    framework: &Framework,
    on_build: impl FnOnce(&str),
) -> Result<(PathBuf, String), PeerError> {
    let recipe = Recipe::new(name, framework)?;
    let folder = cache.join(format!("{name}-{}", recipe.hash()));
    if !folder.exists() {
        on_build(&format!("building peer:{name}, for the first use only"));
        fs::create_dir_all(cache).map_err(at(cache))?;
        let lock_path = folder.with_extension("lock");
        let lock = File::create(&lock_path).map_err(at(&lock_path))?;
        lock.lock().map_err(at(&lock_path))?;
        if !folder.exists() {
            let workshop = folder.with_extension("build");
            // A run that was killed leaves one behind.
            remove(&workshop)?;
            let built = recipe.build(&workshop, &folder);
            built.and(remove(&workshop))?;
        }
    }
    let version = fs::read_to_string(folder.join(VERSION)).map_err(at(&folder))?;
    Ok((folder, version))
}

impl<'a> Recipe<'a> {
    fn new(
        name: &'static str,
        Framework { package, release }: &'a Framework,
    ) -> Result<Self, PeerError> {
        let replacement = match release {
            Release::Locked => None,
            Release::Version(version) => {
                Some(Replacement::Version(npm::exact_version(package, version)?))
            }
            Release::Tarball(path) => {
                let bytes = fs::read(path).map_err(|cause| PeerError::Tarball {
                    path: path.clone(),
                    cause,
                })?;
                Some(Replacement::Tarball(bytes))
            }
        };
        Ok(Self {
            name,
            package,
            replacement,
        })
    }

    /// It covers all of the peer's folders, since only npm can tell which one a tarball needs, and
    /// a cached peer must run without npm.
    fn hash(&self) -> String {
        let mut hash = Sha256::new();
        for (path, bytes) in folders::of_peer(self.name).flat_map(sources) {
            hash.update(format!("{path} {}\n", bytes.len()));
            hash.update(bytes);
        }
        match &self.replacement {
            Some(Replacement::Version(version)) => hash.update(version),
            Some(Replacement::Tarball(bytes)) => hash.update(bytes),
            None => {}
        }
        let digest = hash.finalize();
        digest[..8].iter().map(|b| format!("{b:02x}")).collect()
    }

    fn build(&self, workshop: &Path, into: &Path) -> Result<(), PeerError> {
        let (folder, spec) = match &self.replacement {
            None => (self.name, None),
            Some(Replacement::Version(version)) => (
                folders::for_version(self.name, version),
                Some(version.clone()),
            ),
            Some(Replacement::Tarball(bytes)) => {
                write(&workshop.join(TARBALL), bytes)?;
                let spec = format!("file:{TARBALL}");
                let version = npm::packed_version(workshop, self.package, &spec)?;
                (folders::for_version(self.name, &version), Some(spec))
            }
        };
        for (path, bytes) in sources(folder) {
            write(&workshop.join(path), bytes)?;
        }
        let version = npm::install(workshop, self.package, spec.as_deref())?;
        npm::bundle(workshop)?;
        let dist = workshop.join("dist");
        fs::write(dist.join(VERSION), version)
            .and_then(|()| fs::rename(&dist, into))
            .map_err(at(into))
    }
}

/// The files of one of `peers/`'s folders, and the script that bundles them.
fn sources(folder: &str) -> Vec<(&'static str, &'static [u8])> {
    let script = embedded::below("peers/").filter(|(path, _)| *path == SCRIPT);
    embedded::below(&format!("peers/{folder}/"))
        .chain(script)
        .collect()
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), PeerError> {
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| fs::write(path, bytes))
        .map_err(at(path))
}

fn remove(folder: &Path) -> Result<(), PeerError> {
    if folder.exists() {
        fs::remove_dir_all(folder).map_err(at(folder))?;
    }
    Ok(())
}

pub(super) fn at(path: &Path) -> impl FnOnce(std::io::Error) -> PeerError {
    let path = path.to_owned();
    |cause| PeerError::Io { path, cause }
}
