//! Other frameworks' versions of the rere and table apps, built on first use and cached.

mod cache;
mod folders;
mod npm;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::str::FromStr;

use planlab_browser_runner::{Content, Mount, Site};

use crate::site::{self, App, SiteError, embedded};

pub use folders::folders;

/// What follows `peer:` in a target: `NAME`, `NAME@VERSION` or `NAME@TARBALL`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Peer {
    name: &'static str,
    /// None for a peer that needs no build.
    framework: Option<Framework>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Framework {
    package: String,
    release: Release,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Release {
    Locked,
    /// An exact version, or a range or tag that the registry resolves.
    Version(String),
    Tarball(PathBuf),
}

/// A peer whose apps are ready to serve.
#[derive(Clone, Debug)]
pub struct BuiltPeer {
    /// The version of the framework that was installed; none for `vanilla`.
    pub version: Option<String>,
    name: &'static str,
    bundles: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum PeerError {
    #[error("there is no peer `{0}`: the peers are {names}", names = folders::names().join(", "))]
    Unknown(String),
    #[error("the package.json of peer:{0} must name its framework under `planlab`: {1}")]
    Manifest(&'static str, serde_json::Error),
    #[error("peer:{0} uses no framework, so it has no versions: leave out the `@`")]
    NoFramework(&'static str),
    #[error(
        "`{0}` is neither a version nor a tarball: write peer:ember@7.3.0 or peer:ember@./ember-source.tgz"
    )]
    BadRelease(String),
    #[error("cannot read the tarball {}: {cause}; `npm pack` makes one", .path.display())]
    Tarball {
        path: PathBuf,
        cause: std::io::Error,
    },
    #[error("that tarball holds the package `{found}`, and this peer needs `{package}`")]
    WrongPackage { package: String, found: String },
    #[error(
        "no release of {package} matches `{version}`: `npm view {package} versions` lists them"
    )]
    NoSuchVersion { package: String, version: String },
    #[error(
        "`{0}` is not on PATH, and this peer is built with it: install Node.js 26 or later, with npm"
    )]
    NoNode(&'static str),
    #[error("`{command}` failed: {hint}. It printed:\n{output}")]
    Command {
        command: String,
        hint: &'static str,
        output: String,
    },
    #[error("there is no folder to cache peers in: set XDG_CACHE_HOME or HOME")]
    NoCache,
    #[error("cannot use {}: {cause}; XDG_CACHE_HOME moves the peers' cache", .path.display())]
    Io {
        path: PathBuf,
        cause: std::io::Error,
    },
}

impl FromStr for Peer {
    type Err = PeerError;

    fn from_str(text: &str) -> Result<Self, PeerError> {
        let (name, release) = match text.split_once('@') {
            Some((name, release)) => (name, Some(release)),
            None => (text, None),
        };
        let known = folders::names().into_iter().find(|known| *known == name);
        let name = known.ok_or_else(|| PeerError::Unknown(name.to_owned()))?;
        let package = folders::framework(name).map_err(|cause| PeerError::Manifest(name, cause))?;
        let framework = match (package, release) {
            (None, None) => None,
            (None, Some(_)) => return Err(PeerError::NoFramework(name)),
            (Some(package), release) => Some(Framework {
                package,
                release: release.map_or(Ok(Release::Locked), str::parse)?,
            }),
        };
        Ok(Self { name, framework })
    }
}

impl FromStr for Release {
    type Err = PeerError;

    fn from_str(text: &str) -> Result<Self, PeerError> {
        let in_version = |c: char| c.is_ascii_alphanumeric() || ".-+^~".contains(c);
        if text.contains('/') || text.ends_with(".tgz") || text.ends_with(".tar.gz") {
            // A shell expands `~` only at the start of a word, so it arrives as typed.
            let in_home = text.strip_prefix("~/").zip(std::env::home_dir());
            let path = in_home.map_or_else(|| text.into(), |(path, home)| home.join(path));
            Ok(Self::Tarball(path))
        } else if text.chars().all(in_version) && !text.is_empty() && !text.starts_with('.') {
            Ok(Self::Version(text.to_owned()))
        } else {
            Err(PeerError::BadRelease(text.to_owned()))
        }
    }
}

impl Peer {
    /// Installs and builds the apps unless they are cached. That blocks for up to a minute, and
    /// `on_build` is called first with a line to show to the user.
    pub fn build(&self, on_build: impl FnOnce(&str)) -> Result<BuiltPeer, PeerError> {
        self.build_with(cache::default_folder, on_build)
    }

    /// As [`Peer::build`], with the cache in this folder.
    pub fn build_in(
        &self,
        cache: &Path,
        on_build: impl FnOnce(&str),
    ) -> Result<BuiltPeer, PeerError> {
        self.build_with(|| Ok(cache.to_owned()), on_build)
    }

    fn build_with(
        &self,
        cache: impl FnOnce() -> Result<PathBuf, PeerError>,
        on_build: impl FnOnce(&str),
    ) -> Result<BuiltPeer, PeerError> {
        let name = self.name;
        let (bundles, version) = match &self.framework {
            Some(framework) => Some(cache::bundles(&cache()?, name, framework, on_build)?),
            None => None,
        }
        .unzip();
        Ok(BuiltPeer {
            version,
            name,
            bundles,
        })
    }
}

impl BuiltPeer {
    /// A peer may leave an app out, and is then skipped in that app's rows.
    pub fn has(&self, app: App) -> bool {
        let module = format!("{}.js", app.name());
        match &self.bundles {
            Some(folder) => folder.join(module).is_file(),
            None => embedded::has(&format!("peers/{}/{module}", self.name)),
        }
    }

    pub fn site(&self, app: App) -> Result<Site, SiteError> {
        let modules = match &self.bundles {
            Some(folder) => vec![Mount {
                path: String::new(),
                content: Content::Folder(folder.clone()),
            }],
            None => embedded::mounts(&format!("peers/{}/", self.name), ""),
        };
        site::app(self.name, app, &app.harness_script(), modules)
    }
}
