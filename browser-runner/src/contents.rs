//! Knows a build by the files that its page loads, so that two builds are never pooled as one.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::time::SystemTime;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use sha2::{Digest, Sha256};

use crate::Site;
use crate::server::Served;

/// A file's length and its time of change. While they stay the same, it is not read again.
type Stamp = Option<(u64, SystemTime)>;

/// The files that one target has loaded for one workload.
#[derive(Default)]
pub(crate) struct Contents {
    known: HashMap<String, (String, Stamp)>,
    /// The digests that the run file does not have yet, by path.
    unrecorded: BTreeMap<String, String>,
}

/// The path of a file that is no longer what it was.
pub(crate) struct Changed(pub String);

impl Contents {
    /// Takes in the files of an earlier sample, which `site` must still have.
    pub fn recall(&mut self, site: &Site, files: &BTreeMap<String, String>) -> Result<(), Changed> {
        for (path, digest) in files {
            self.known.insert(path.clone(), (digest.clone(), None));
            let file = Served::find(site, path).ok_or_else(|| Changed(path.clone()))?;
            self.add(path, &file)?;
        }
        Ok(())
    }

    pub fn add(&mut self, path: &str, file: &Served) -> Result<(), Changed> {
        let stamp = match file {
            Served::Embedded(bytes) => Some((bytes.len() as u64, SystemTime::UNIX_EPOCH)),
            Served::OnDisk(path) => stamp(path),
        };
        let known = self.known.get(path);
        if stamp.is_some() && known.is_some_and(|known| known.1 == stamp) {
            return Ok(());
        }
        let bytes = file.read().map_err(|_| Changed(path.into()))?;
        let digest = BASE64_URL_SAFE_NO_PAD.encode(&Sha256::digest(bytes)[..12]);
        match known {
            Some(known) if known.0 != digest => return Err(Changed(path.into())),
            Some(_) => {}
            None => _ = self.unrecorded.insert(path.into(), digest.clone()),
        }
        self.known.insert(path.into(), (digest, stamp));
        Ok(())
    }

    pub fn take_unrecorded(&mut self) -> BTreeMap<String, String> {
        std::mem::take(&mut self.unrecorded)
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
