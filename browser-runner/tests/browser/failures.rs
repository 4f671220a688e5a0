//! What goes wrong names its cause and leaves the executor usable. Only a fault of the browser or
//! the driver may be tried again.

use std::fs;
use std::sync::atomic::Ordering;
use std::time::Duration;

use planlab_browser_runner::{BrowserExecutor, Options};
use planlab_rounds::{Failure, SampleError};
use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Files, Lab, MARKS, assert_says, target};

/// Fails one sample of a page that runs `script`, and then takes a good one.
fn failure_of(script: &str, options: Options, timeout: Option<Duration>) -> Failure {
    let files = Files::new();
    let bad = files.page("bad", &format!("console.log('last words'); {script}"));
    let mut lab = Lab::with(options, [target(files.page("good", MARKS)), target(bad)]);
    let patient = lab.timeout;
    lab.sample(0, "page").unwrap();
    lab.timeout = timeout.unwrap_or(patient);
    let Err(SampleError::Wrong(failure)) = lab.sample(1, "page") else {
        panic!("the page did not fail for good");
    };
    assert_says(failure.console.concat(), "last words");
    lab.timeout = patient;
    lab.assert_finishes(0);
    failure
}

const SHORT: Option<Duration> = Some(Duration::from_secs(4));

#[test]
fn a_page_that_throws_fails_at_once() {
    let failure = failure_of(
        "performance.mark(':start'); (async () => { throw new Error('boom') })()",
        Options::default(),
        None,
    );
    assert_says(failure.cause, "threw: Error: boom");
}

#[test]
fn a_candidate_may_throw_only_what_the_baseline_throws() {
    let files = Files::new();
    let page = |name: &str, html: String| {
        let harmless = format!("<script>{}.track()</script>", &name[..1]);
        target(files.write(&format!("{name}/index.html"), &(harmless + &html)))
    };
    let (start, done) = MARKS.split_once(';').unwrap();
    let broken = [
        (
            "finally",
            format!("<script>{start}; try {{ null.x }} finally {{ {done} }}</script>"),
            "null",
        ),
        (
            "async",
            format!(
                "<script>(async () => {{ {start}; try {{ await 1; null.x }} finally {{ {done} }} }})()</script>"
            ),
            "null",
        ),
        (
            "before",
            format!("<script>null.x</script><script>{MARKS}</script>"),
            "null",
        ),
        (
            "handled",
            format!("<script>onerror = () => true; null.x</script><script>{MARKS}</script>"),
            "null",
        ),
        (
            "script",
            format!("<script src=app.js></script><script>{MARKS}</script>"),
            "/app.js",
        ),
        (
            "unstyled",
            format!("<link rel=stylesheet href=app.css><script>{MARKS}</script>"),
            "/app.css",
        ),
        (
            "checked",
            format!("<script>{MARKS} performance.mark(':failed', {{detail: 'no rows'}})</script>"),
            "no rows",
        ),
    ];
    let sound = ["old", "new"].map(|name| page(name, format!("<script>{MARKS}</script>")));
    let others = broken
        .iter()
        .map(|(name, html, _)| page(name, html.clone()));
    let mut lab = Lab::new(sound.into_iter().chain(others).collect::<Vec<_>>());

    // The baseline has not been loaded yet.
    lab.assert_finishes(1);
    for (target, (_, _, cause)) in (2..).zip(broken) {
        assert_says(lab.wrong(target, "page"), cause);
    }
    lab.assert_finishes(0);
}

#[test]
fn what_a_failure_keeps_of_a_page_is_bounded() {
    let script = "const long = 'x'.repeat(1e5); for (let line = 0; line < 60; line++) console.log('last words', long);
        performance.mark(':failed', {detail: long})";
    let failure = failure_of(script, Options::default(), None);
    assert!(format!("{failure:?}").len() < 15_000);
}

#[test]
fn a_page_that_never_finishes_times_out() {
    let failure = failure_of("performance.mark(':start')", Options::default(), SHORT);
    assert_says(
        failure.cause,
        "timed out after 4 s waiting for the mark :done",
    );
}

#[test]
fn an_endless_loop_times_out() {
    assert_says(
        failure_of("for (;;);", Options::default(), SHORT).cause,
        "timed out",
    );
}

#[test]
fn a_crashed_tab_is_named() {
    let options = Options {
        chrome_args: vec!["--js-flags=--max-old-space-size=32".into()],
        ..Options::default()
    };
    let script =
        "setTimeout(() => { for (const all = [];;) all.push(new Array(1e4).fill({})) }, 100)";
    assert_says(failure_of(script, options, None).cause, "crashed");
}

#[test]
fn a_dead_driver_is_replaced() {
    let files = Files::new();
    let script = r#"echo $$ > "$(dirname "$0")/pid"; exec chromedriver "$@""#;
    let options = Options {
        chromedriver: Some(files.program("driver", script)),
        ..Options::default()
    };
    let mut lab = Lab::with(options, [target(files.page("good", MARKS))]);
    let pid = fs::read_to_string(files.path("pid"))
        .unwrap()
        .trim()
        .parse()
        .unwrap();
    kill_process(Pid::from_raw(pid).unwrap(), Signal::KILL).unwrap();
    let Err(SampleError::Transient(failure)) = lab.sample(0, "page") else {
        panic!("the target was blamed");
    };
    assert_says(failure.cause, "the driver died");
    lab.assert_finishes(0);
}

#[test]
fn an_interrupt_ends_the_sample_under_way() {
    let files = Files::new();
    let options = Options::default();
    let interrupt = options.interrupt.clone();
    let mut lab = Lab::with(options, [target(files.page("stuck", "for (;;);"))]);
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(500));
        interrupt.store(true, Ordering::Relaxed);
    });
    assert_eq!(lab.sample(0, "page"), Err(SampleError::Interrupted));
}

#[test]
fn a_browser_that_cannot_start_names_the_cause_and_the_mend() {
    let files = Files::new();
    let refusal = |change: &dyn Fn(&mut Options)| {
        let mut options = Options::default();
        change(&mut options);
        BrowserExecutor::start(options, Vec::new(), Vec::new())
            .err()
            .unwrap()
    };
    let old_chrome = files.program("old-chrome", "echo Chromium 99.0.1.2");
    let broken_chrome = files.program("broken-chrome", "echo no usable sandbox >&2");
    let broken_driver = files.program("broken-driver", "echo no such library >&2");
    let no_driver = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = no_driver.local_addr().unwrap();
    std::thread::spawn(move || no_driver.incoming().for_each(drop));

    assert_says(
        refusal(&|options| options.chrome = Some(files.path("none"))),
        "is not a program",
    );
    assert_says(
        refusal(&|options| options.chrome = Some(old_chrome.clone())),
        "which is version 99",
    );
    assert_says(
        refusal(&|options| options.chrome = Some(broken_chrome.clone())),
        "no usable sandbox",
    );
    assert_says(
        refusal(&|options| options.chromedriver = Some(broken_driver.clone())),
        "no such library",
    );
    assert_says(
        refusal(&|options| options.listen = taken.to_string().parse().ok()),
        "a free port",
    );
    assert_says(
        refusal(&|options| options.webdriver = format!("http://{taken}").parse().ok()),
        "gave no session",
    );
}
