//! Naming targets, and building revisions.

use std::fs;
use std::process::Command;

use planlab_browser_runner::Options;
use planlab_rounds::Metric;

use crate::catalogue::prepare;
use crate::support::{Files, Lab, MARKS, assert_says};

#[test]
fn a_target_that_cannot_be_measured_says_why() {
    let files = Files::new();
    let declared = r#"{"js-framework-benchmark": {"customURL": "/dist"}}"#;
    files.write("empty/notes.txt", "");
    files.write("stray/package.json", declared);
    files.table_app("keyed/unbuilt", "");
    files.write("frameworks/keyed/unbuilt/package.json", declared);
    files.write("frameworks/keyed/broken/package.json", "{");
    let refusal = |name: &str| prepare(name, &Options::default()).err().unwrap();
    let of_folder = |folder| refusal(files.path(folder).to_str().unwrap());

    assert_says(refusal("plam"), "no folder");
    assert_says(refusal("http://"), "not a valid URL");
    assert!(
        !refusal("http://ann:s3cret/@host")
            .to_string()
            .contains("s3cret")
    );
    assert_says(of_folder("empty"), "nothing to measure");
    assert_says(of_folder("stray"), "outside its checkout");
    assert_says(
        of_folder("frameworks/keyed/unbuilt"),
        "dist/index.html is missing",
    );
    assert_says(of_folder("frameworks/keyed/broken"), "package.json");
}

#[test]
fn a_revision_is_built_apart_from_the_working_tree() {
    let files = Files::new();
    let git = |args: &str| {
        let identity = [
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "commit.gpgsign=false",
        ];
        let output = Command::new("git")
            .current_dir(files.path(""))
            .args(identity)
            .args(args.split(' '))
            .output()
            .unwrap();
        assert!(output.status.success(), "git {args}");
        String::from_utf8(output.stdout).unwrap()
    };
    files.page("app/src", MARKS);
    for command in ["init --quiet", "add .", "commit --quiet -m first", "tag v1"] {
        git(command);
    }
    let edited = files.write("app/src/index.html", "not committed");
    let hooks = || format!("{}", files.path(".git/hooks/pre-commit").exists());
    let state = || {
        git("status --porcelain --ignored")
            + &git("worktree list")
            + &git("reflog --all")
            + &git("config --local --list")
            + &git("for-each-ref")
            + &hooks()
    };
    let before = state();
    let revision = |name, build: &str, dist: &str| {
        let options = Options {
            repository: files.path("app"),
            build: Some(build.into()),
            dist: Some(dist.into()),
            ..Options::default()
        };
        prepare(name, &options)
    };

    assert_says(
        revision("git:--help", "true", "out").err().unwrap(),
        "no such commit",
    );
    assert_says(
        revision("git:HEAD", "exit 7", "out").err().unwrap(),
        "exit status: 7",
    );
    assert_says(revision("git:HEAD", "true", "out").err().unwrap(), "--dist");
    assert_says(
        revision("git:HEAD", "true", "../..").err().unwrap(),
        "leaves the revision's own tree",
    );
    let intrusive = "git describe --tags >/dev/null && touch \"$(git rev-parse --git-path hooks)/pre-commit\" \
        && git config core.hooksPath .husky && git tag built && cp -R src out";
    let built = revision("git:HEAD", intrusive, "out").unwrap();
    assert_eq!(
        built.describe().version.unwrap(),
        git("rev-parse HEAD").trim()
    );
    assert_eq!(
        Lab::new([built])
            .sample(0, "page")
            .unwrap()
            .value(Metric::Time),
        Some(25.0)
    );

    assert_eq!(state(), before);
    assert_eq!(fs::read_to_string(edited).unwrap(), "not committed");
}
