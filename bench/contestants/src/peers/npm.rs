//! The npm and Node commands that build a peer.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use serde::Deserialize;

use super::PeerError;
use super::cache::at;

const INSTALL_FLAGS: [&str; 3] = ["--ignore-scripts", "--no-audit", "--no-fund"];
const INSTALL_HINT: &str = "check the version or tarball, and that npm can reach its registry";
const BUNDLE_HINT: &str =
    "the apps need Node.js 26, and a release of the framework that planlab's docs/peers.md allows";

/// What `npm view PACKAGE@SPEC version --json` prints for one match and for several.
#[derive(Deserialize)]
#[serde(untagged)]
enum Versions {
    One(semver::Version),
    Many(Vec<semver::Version>),
}

/// What `npm pack --json` prints: a list up to npm 11, and a map by name since npm 12.
#[derive(Deserialize)]
#[serde(untagged)]
enum Packed {
    List(Vec<Manifest>),
    Map(BTreeMap<String, Manifest>),
}

#[derive(Deserialize)]
struct Manifest {
    name: String,
    version: String,
}

/// Asks the registry unless the version is exact, so that a tag never names a stale build.
pub(super) fn exact_version(package: &str, version: &str) -> Result<String, PeerError> {
    if semver::Version::parse(version).is_ok() {
        return Ok(version.to_owned());
    }
    let spec = format!("{package}@{version}");
    let view = ["view", &spec, "version", "--json"];
    let printed = run("npm", &view, Path::new("."), INSTALL_HINT)?;
    let newest = match serde_json::from_slice(&printed) {
        Ok(Versions::One(version)) => Some(version),
        Ok(Versions::Many(versions)) => versions.into_iter().max(),
        Err(_) => None,
    };
    let newest = newest.ok_or_else(|| PeerError::NoSuchVersion {
        package: package.to_owned(),
        version: version.to_owned(),
    })?;
    Ok(newest.to_string())
}

/// Installs the locked packages, but for the replacement. Returns the framework's version.
pub(super) fn install(
    folder: &Path,
    package: &str,
    replacement: Option<&str>,
) -> Result<String, PeerError> {
    let spec = replacement.map(|replacement| format!("{package}@{replacement}"));
    let mut args = match &spec {
        // A prerelease lies outside every range that other packages ask of their peers.
        // `--force` allows that too, but then never ends on a version that does not exist.
        Some(spec) => vec!["install", spec, "--legacy-peer-deps"],
        None => vec!["ci"],
    };
    args.extend(INSTALL_FLAGS);
    run("npm", &args, folder, INSTALL_HINT)?;

    let path = folder.join(format!("node_modules/{package}/package.json"));
    let manifest: Manifest = std::fs::read(&path)
        .and_then(|bytes| Ok(serde_json::from_slice(&bytes)?))
        .map_err(at(&path))?;
    Ok(manifest.version)
}

/// The version of `package` that a tarball in `folder` holds.
pub(super) fn packed_version(
    folder: &Path,
    package: &str,
    spec: &str,
) -> Result<String, PeerError> {
    let pack = ["pack", spec, "--dry-run", "--json", "--ignore-scripts"];
    let printed = run("npm", &pack, folder, INSTALL_HINT)?;
    let manifest = match serde_json::from_slice(&printed) {
        Ok(Packed::List(list)) => list.into_iter().next(),
        Ok(Packed::Map(map)) => map.into_values().next(),
        Err(_) => None,
    };
    let Manifest { name, version } = manifest.ok_or_else(|| PeerError::Command {
        command: format!("npm {}", pack.join(" ")),
        hint: "it did not name the tarball's package",
        output: String::from_utf8_lossy(&printed).trim().to_owned(),
    })?;
    if name != package {
        return Err(PeerError::WrongPackage {
            package: package.to_owned(),
            found: name,
        });
    }
    Ok(version)
}

pub(super) fn bundle(folder: &Path) -> Result<(), PeerError> {
    run("node", &["build.js"], folder, BUNDLE_HINT).map(drop)
}

fn run(
    program: &'static str,
    args: &[&str],
    folder: &Path,
    hint: &'static str,
) -> Result<Vec<u8>, PeerError> {
    let path = which::which(program).map_err(|_| PeerError::NoNode(program))?;
    let output = Command::new(&path)
        .args(args)
        .current_dir(folder)
        // Whatever the user's shell says, a development build would slow the peer.
        .envs([("NODE_ENV", "production"), ("EMBER_ENV", "production")])
        .env("NO_COLOR", "1")
        .output()
        .map_err(at(&path))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    Err(PeerError::Command {
        command: format!("{program} {}", args.join(" ")),
        hint,
        output: String::from_utf8_lossy(&output.stderr).trim().to_owned(),
    })
}
