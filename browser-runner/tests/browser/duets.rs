//! Duets, and the pages that must not be timed in one.

use std::sync::atomic::{AtomicUsize, Ordering};

use planlab_browser_runner::Target;
use planlab_rounds::{DuetResult, Executor, Method, Metric, Request, SampleError};

use crate::catalogue::workloads;
use crate::host::{self, serve};
use crate::support::{Files, Lab, MARKS, assert_says, target};

const WORK: &str = "function work(steps) {
    for (let state = 1; steps > 0; steps--) self.kept = state = Math.imul(state, 48271) ^ steps;
}";

fn timed(body: &str) -> String {
    format!(
        "{WORK} addEventListener('load', async () => {{
           performance.mark(':start'); {body}; performance.mark(':done');
         }})"
    )
}

fn duet(lab: &mut Lab, targets: [usize; 2], workload: &str) -> DuetResult {
    let workload = workloads().into_iter().find(|it| it.id == workload);
    let row = &workload.unwrap().row(lab.throttle);
    lab.executor.duet(&targets.map(|target| Request {
        row,
        row_index: 0,
        target,
        block: 0,
        method: Method::Duet,
        timeout: lab.timeout,
    }))
}

/// Plays `candidate` beside target 0 until it is refused, and gives the method that it needs.
#[track_caller]
fn refusal(lab: &mut Lab, candidate: usize, workload: &str) -> (Method, String) {
    match (0..12).find_map(|_| duet(lab, [0, candidate], workload).err()) {
        Some((1, SampleError::Unfit { needs, reason })) => (needs, reason),
        other => panic!("target {candidate} should be unfit, and got {other:?}"),
    }
}

#[test]
fn each_page_of_a_duet_gets_its_own_cpu_time_and_is_slowed_against_the_clock() {
    let files = Files::new();
    let pages = [("light", "work(1e7)"), ("heavy", "work(1e8)")];
    let mut lab = Lab::new(pages.map(|(name, body)| target(files.page(name, &timed(body)))));
    lab.throttle = Some(4.0);
    for order in [[0, 1], [1, 0]] {
        let loads = duet(&mut lab, order, "page").unwrap();
        let [light, heavy] = order.map(|seat| &loads[seat]);
        assert!(
            heavy.value(Metric::Time) > light.value(Metric::Time),
            "{loads:?}"
        );
        // The kernel gives a page a quarter of the core at most, and a third once it is alone.
        assert!(heavy.slowdown.unwrap() > 2.0, "{loads:?}");
    }
}

#[test]
fn a_page_that_cpu_time_would_misjudge_is_refused() {
    let files = Files::new();
    let origin = serve(|_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        host::response(200, "access-control-allow-origin: *\r\n", "")
    });
    let worker = "new Worker(URL.createObjectURL(new Blob(['postMessage(1)'])))";
    let spin = |now| timed(&format!("const end = {now} + 50; while ({now} < end);"));
    #[rustfmt::skip]
    let pages = [
        (timed("work(1e7)"), Method::Duet, ""),
        (timed("await new Promise((go) => setTimeout(go, 100))"), Method::Solo, "waits for"),
        (timed(&format!("await fetch('{origin}')")), Method::Solo, "waits for"),
        (timed(&format!("const it = new XMLHttpRequest(); it.open('GET', '{origin}', false); it.send()")), Method::Solo, "waits for"),
        (timed("const salt = new Uint8Array(8), key = await crypto.subtle.importKey('raw', salt, 'PBKDF2', false, ['deriveBits']); await crypto.subtle.deriveBits({name: 'PBKDF2', hash: 'SHA-512', salt, iterations: 1e5}, key, 256)"), Method::Solo, "waits for"),
        (spin("performance.now()"), Method::Solo, "spins until"),
        (spin("+new Date"), Method::Solo, "spins until"),
        (MARKS.to_owned(), Method::Solo, "times of their own"),
        (timed(&format!("await new Promise((go) => {worker}.onmessage = go)")), Method::Unthrottled, "a worker"),
    ];
    let targets = pages.iter().enumerate();
    let targets: Vec<Target> = targets
        .map(|(at, page)| target(files.page(&at.to_string(), &page.0)))
        .collect();
    let mut lab = Lab::new(targets);
    lab.throttle = Some(2.0);
    for (candidate, (_, method, why)) in pages.iter().enumerate().skip(1) {
        let (needs, reason) = refusal(&mut lab, candidate, "page");
        assert_eq!(needs, *method, "{reason}");
        assert_says(reason, why);
    }
}

#[test]
fn the_collectors_wait_for_its_helpers_is_no_wait_of_the_page() {
    let files = Files::new();
    let garbage =
        "self.kept = []; for (let id = 0; id < 4e5; id++) kept[id % 2e4] = {id, tags: [id]}";
    let mut lab = Lab::new([target(files.page("page", &timed(garbage)))]);
    for _ in 0..8 {
        duet(&mut lab, [0, 0], "page").unwrap();
    }
}

#[test]
fn a_wait_that_begins_after_the_audition_is_still_found() {
    let files = Files::new();
    let loads = AtomicUsize::new(0);
    let origin = serve(move |request| {
        let is_page = usize::from(request.path == "/");
        host::page(&timed(match loads.fetch_add(is_page, Ordering::Relaxed) {
            ..3 => "work(1e7)",
            _ => "await new Promise((go) => setTimeout(go, 100))",
        }))
    });
    let mut lab = Lab::new([
        target(files.page("page", &timed("work(1e7)"))),
        target(origin + "/"),
    ]);
    assert_says(refusal(&mut lab, 1, "page").1, "waits for");
}

#[test]
fn a_page_that_fails_in_a_duet_is_blamed_and_its_partner_is_not() {
    let files = Files::new();
    // It passes its audition, and throws before it reaches the other page.
    let loads = AtomicUsize::new(0);
    let origin = serve(move |request| {
        let is_page = usize::from(request.path == "/");
        host::page(&match loads.fetch_add(is_page, Ordering::Relaxed) {
            0 => timed("work(1e6)"),
            _ => "performance.mark(':failed', {detail: 'no luck'})".into(),
        })
    });
    let mut lab = Lab::new([
        target(files.page("page", &timed("work(1e6)"))),
        target(origin + "/"),
    ]);
    let Err((0, SampleError::Wrong(failure))) = duet(&mut lab, [1, 0], "page") else {
        panic!("the first seat's page should fail");
    };
    assert_says(failure.cause, "no luck");
}

#[test]
fn a_click_is_timed_in_a_duet_unless_it_ends_in_a_timer() {
    let files = Files::new();
    let apps = ["", "pointer", "late"].map(|traits| {
        let folder = format!("non-keyed/app{traits}");
        files.table_app(&folder, traits);
        let event = if traits == "pointer" {
            "pointerup"
        } else {
            "click"
        };
        let rules =
            format!(r#"{{"js-framework-benchmark": {{"startLogicEventName": "{event}"}}}}"#);
        files.write(&format!("frameworks/{folder}/package.json"), &rules);
        target(files.path(&format!("frameworks/{folder}")))
    });
    let mut lab = Lab::new(apps);
    for load in duet(&mut lab, [0, 1], "table/clear").unwrap() {
        let [time, script] = [Metric::Time, Metric::Script].map(|it| load.value(it).unwrap());
        assert!(time > script && script > 0.0, "{load:?}");
    }
    assert_says(refusal(&mut lab, 2, "table/select").1, "in a timer");
}
