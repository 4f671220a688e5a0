//! The files that the server hands to Chrome for one page of one target.

use std::borrow::Cow;
use std::path::PathBuf;

/// Everything that is served while one page runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// The URL path to open, without a query.
    pub entry: String,
    pub mounts: Vec<Mount>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mount {
    /// A URL path, starting with `/`. A request for `/` means `/index.html`.
    pub path: String,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// One file, whose type follows from the extension of its path.
    Bytes(Cow<'static, [u8]>),
    /// All files below a folder. A `Bytes` mount with the exact path comes first.
    Folder(PathBuf),
}

impl Mount {
    pub fn bytes(path: impl Into<String>, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        Self {
            path: path.into(),
            content: Content::Bytes(bytes.into()),
        }
    }
}
