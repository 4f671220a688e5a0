//! Other frameworks' versions of the rere and table apps, built on first use and cached.

use std::str::FromStr;

use crate::site::{App, Site, SiteError};

/// What follows `peer:` in a target: `NAME`, `NAME@VERSION` or `NAME@TARBALL`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Peer(String);

/// A peer whose apps are ready to serve.
#[derive(Clone, Debug)]
pub struct BuiltPeer {
    /// The version of the framework that was installed; none for `vanilla`.
    pub version: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum PeerError {
    #[error("there is no peer `{0}`; the peers are ember, solid and vanilla")]
    Unknown(String),
}

impl FromStr for Peer {
    type Err = PeerError;

    fn from_str(text: &str) -> Result<Self, PeerError> {
        Ok(Self(text.to_owned()))
    }
}

impl Peer {
    /// Installs and builds the apps unless they are cached. That blocks for about a minute, and
    /// `on_build` is called first with a line to show to the user.
    pub fn build(&self, _on_build: impl FnOnce(&str)) -> Result<BuiltPeer, PeerError> {
        Err(PeerError::Unknown(self.0.clone()))
    }
}

impl BuiltPeer {
    pub fn site(&self, app: App) -> Result<Site, SiteError> {
        Err(SiteError::Missing(format!("{app:?}")))
    }
}
