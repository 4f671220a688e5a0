//! Keeps each build of a peer in a folder named by a hash of all that went into it.
//!
//! A build is renamed into place when it is whole, and a lock makes a second run wait for it.

use std::borrow::Cow;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::{Framework, PeerError, Release, npm};
use crate::site::embedded;

const TARBALL: &str = "framework.tgz";
const VERSION: &str = "version.txt";

/// The files to build from, and what to install in place of the locked framework.
struct Recipe {
    files: Vec<(&'static str, Cow<'static, [u8]>)>,
    replacement: Option<String>,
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
    name: &str,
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
            let built = recipe.build(framework.package, &workshop, &folder);
            built.and(remove(&workshop))?;
        }
    }
    let version = fs::read_to_string(folder.join(VERSION)).map_err(at(&folder))?;
    Ok((folder, version))
}

impl Recipe {
    fn new(name: &str, Framework { package, release }: &Framework) -> Result<Self, PeerError> {
        let sources = format!("peers/{name}/");
        let script = embedded::below("peers/").filter(|(path, _)| *path == "build.js");
        let mut files: Vec<_> = embedded::below(&sources)
            .chain(script)
            .map(|(path, bytes)| (path, Cow::Borrowed(bytes)))
            .collect();
        let replacement = match release {
            Release::Locked => None,
            Release::Version(version) => Some(npm::exact_version(package, version)?),
            Release::Tarball(path) => {
                let bytes = fs::read(path).map_err(|cause| PeerError::Tarball {
                    path: path.clone(),
                    cause,
                })?;
                files.push((TARBALL, bytes.into()));
                Some(format!("file:{TARBALL}"))
            }
        };
        Ok(Self { files, replacement })
    }

    fn hash(&self) -> String {
        let mut hash = Sha256::new();
        for (path, bytes) in &self.files {
            hash.update(format!("{path} {}\n", bytes.len()));
            hash.update(bytes);
        }
        hash.update(self.replacement.as_deref().unwrap_or_default());
        let digest = hash.finalize();
        digest[..8].iter().map(|b| format!("{b:02x}")).collect()
    }

    fn build(&self, package: &'static str, workshop: &Path, into: &Path) -> Result<(), PeerError> {
        for (path, bytes) in &self.files {
            let path = workshop.join(path);
            fs::create_dir_all(path.parent().unwrap_or(workshop))
                .and_then(|()| fs::write(&path, bytes))
                .map_err(at(&path))?;
        }
        let version = npm::install(workshop, package, self.replacement.as_deref())?;
        npm::bundle(workshop)?;
        let dist = workshop.join("dist");
        fs::write(dist.join(VERSION), version)
            .and_then(|()| fs::rename(&dist, into))
            .map_err(at(into))
    }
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
