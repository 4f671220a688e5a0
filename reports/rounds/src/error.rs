//! What can go wrong in reading a run or writing a report.

use std::io;
use std::path::{Path, PathBuf};

use crate::FORMAT;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error(
        "{} is damaged, or is not a run file: {cause}. Give a run.json that planlab wrote",
        path.display()
    )]
    Damaged { path: PathBuf, cause: String },
    #[error(
        "{} has format {format}, and this planlab reads up to format {FORMAT}. \
         Open it with a newer planlab",
        path.display()
    )]
    NewerFormat { path: PathBuf, format: u64 },
    #[error(
        "{} is in the way of the report: planlab did not write it, or it has been changed since. \
         Move it, or give another --out",
        .0.display()
    )]
    NotOurs(PathBuf),
    #[error("another planlab is writing to {}. Wait for it to end", .0.display())]
    Busy(PathBuf),
}

impl Error {
    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Write {
            path: path.to_owned(),
            cause,
        }
    }
}
