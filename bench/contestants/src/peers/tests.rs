//! Naming a peer, and real builds of the smaller one, Solid.

use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use super::*;

fn build(peer: &str, cache: &Path) -> Result<BuiltPeer, PeerError> {
    peer.parse::<Peer>()?.build_in(cache, |_| {})
}

fn entries(cache: &Path, extension: Option<&str>) -> usize {
    let paths = fs::read_dir(cache).unwrap().map(|e| e.unwrap().path());
    paths
        .filter(|path| path.extension().and_then(|end| end.to_str()) == extension)
        .count()
}

#[test]
fn bad_names_say_what_to_write() {
    let cache = tempfile::tempdir().unwrap();
    for (peer, advice) in [
        ("no-such-peer", "the peers are "),
        ("vanilla@1.0.0", "leave out the `@`"),
        ("ember@", "peer:ember@7.3.0"),
        ("ember@7 8", "peer:ember@7.3.0"),
        ("ember@./missing.tgz", "`npm pack` makes one"),
    ] {
        let message = build(peer, cache.path()).unwrap_err().to_string();
        assert!(message.contains(advice), "{peer}: {message}");
    }
}

#[test]
fn an_unknown_peer_lists_each_peer_once() {
    let message = "no-such-peer".parse::<Peer>().unwrap_err().to_string();
    for name in ["ember", "solid", "vanilla"] {
        assert_eq!(message.matches(name).count(), 1, "{message}");
    }
}

#[test]
fn a_tag_is_built_from_the_apps_of_its_major_version() {
    let cache = tempfile::tempdir().unwrap();
    let built = build("solid@latest", cache.path()).unwrap();
    assert!(built.has(App::Table) && !built.has(App::Rere("no-such-app")));
    let version: semver::Version = built.version.unwrap().parse().unwrap();
    assert!(version.major >= 2, "{version}");
}

#[test]
fn vanilla_is_not_built() {
    let peer: Peer = "vanilla".parse().unwrap();
    let built = peer.build_with(|| Err(PeerError::NoCache), |line| panic!("{line}"));
    assert_eq!(built.unwrap().version, None);
}

#[test]
fn two_runs_at_once_share_one_build_and_a_third_finds_it() {
    let cache = tempfile::tempdir().unwrap();
    let peer: Peer = "solid@1.9.5".parse().unwrap();
    let notes = AtomicUsize::new(0);
    let run = || {
        let note = |_: &str| _ = notes.fetch_add(1, Ordering::Relaxed);
        let built = peer.build_in(cache.path(), note).unwrap();
        assert_eq!(built.version.as_deref(), Some("1.9.5"));
        assert!(built.bundles.unwrap().join("table.js").is_file());
    };
    thread::scope(|scope| {
        scope.spawn(run);
        scope.spawn(run);
    });
    assert_eq!(entries(cache.path(), None), 1);
    assert_eq!(entries(cache.path(), Some("build")), 0);

    notes.store(0, Ordering::Relaxed);
    run();
    assert_eq!(notes.into_inner(), 0);
}

#[test]
fn a_tarball_is_known_by_its_content() {
    let (cache, packed) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let tarball = packed.path().join("my build.tgz");
    let peer = format!("solid@{}", tarball.display());
    let pack = |package: &str| {
        let mut npm = Command::new("npm");
        let output = npm.args(["pack", package]).current_dir(&packed).output();
        let name = String::from_utf8(output.unwrap().stdout).unwrap();
        fs::rename(packed.path().join(name.trim()), &tarball).unwrap();
    };

    pack("solid-js@1.9.5");
    let version = build(&peer, cache.path()).unwrap().version;
    assert_eq!(version.as_deref(), Some("1.9.5"));

    pack("is-number@7.0.0");
    let error = build(&peer, cache.path()).unwrap_err();
    assert!(matches!(error, PeerError::WrongPackage { .. }), "{error}");
    assert_eq!(entries(cache.path(), Some("build")), 0);
}

#[test]
fn a_version_that_does_not_exist_is_refused() {
    let cache = tempfile::tempdir().unwrap();
    let message = build("solid@9.9.9", cache.path()).unwrap_err().to_string();
    assert!(message.contains("check the version"), "{message}");
    assert_eq!(entries(cache.path(), None), 0);
}
