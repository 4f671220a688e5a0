//! Pages that set marks: a user's own, and rere-benchmark's.

use std::io::{Read, Write};
use std::net::TcpListener;

use planlab_browser_runner::Options;
use planlab_reports::{Metric, SampleError};

use crate::support::{Files, Lab, MARKS, assert_says, target};

#[test]
fn a_page_is_timed_between_its_marks_and_skips_other_rows() {
    let files = Files::new();
    let page = target(files.page("page", MARKS));
    let named = target(files.write("odd name #1.html", &format!("<script>{MARKS}</script>")));
    let no_start = target(files.page("no-start", "performance.mark(':done')"));
    let mut lab = Lab::new([
        page.clone(),
        page.with_planted_slowdown(20.0),
        named,
        no_start,
    ]);

    let plain = lab.sample(0, "page").unwrap();
    assert_eq!(plain.value(Metric::Time), Some(25.0));
    assert_eq!((plain.timer_step, plain.slowdown), (Some(0.005), None));
    assert!(lab.sample(1, "page").unwrap().value(Metric::Time) >= Some(30.0));
    assert_eq!(
        lab.sample(2, "page").unwrap().value(Metric::Time),
        Some(25.0)
    );
    for row in [
        "rere/one-1k",
        "table/swap",
        "memory/run",
        "load/size",
        "shape/counter",
    ] {
        assert!(
            matches!(lab.sample(0, row), Err(SampleError::Skipped(_))),
            "{row}"
        );
    }
    lab.throttle = Some(8.0);
    assert!(lab.sample(0, "page").unwrap().slowdown.is_some());
    assert_says(lab.wrong(3, "page"), "with no :start before it");
}

#[test]
#[cfg(target_os = "linux")]
fn the_reference_loop_runs_only_beside_a_page_that_is_running() {
    let files = Files::new();
    let busy = "performance.mark(':start'); for (const end = Date.now() + 1500; Date.now() < end;); performance.mark(':done')";
    let in_the_future =
        "performance.mark(':start', {startTime: 1e7}); performance.mark(':done', {startTime: 2e7})";
    let mut lab = Lab::new([
        target(files.page("busy", busy)),
        target(files.page("future", in_the_future)),
    ]);
    assert!(lab.sample(0, "page").unwrap().reference > Some(0.0));
    assert_eq!(lab.sample(1, "page").unwrap().reference, None);
}

#[test]
fn marks_can_have_other_names() {
    let files = Files::new();
    let script = format!(
        "{MARKS} performance.mark('a\"', {{startTime: 1}}); performance.mark('b', {{startTime: 8}})"
    );
    let options = Options {
        start_mark: "a\"".into(),
        done_mark: "b".into(),
        ..Options::default()
    };
    let mut lab = Lab::with(options, [target(files.page("page", &script))]);
    assert_eq!(
        lab.sample(0, "page").unwrap().value(Metric::Time),
        Some(7.0)
    );
}

#[test]
fn no_load_sees_what_an_earlier_one_stored() {
    let files = Files::new();
    let script = format!(
        "if (localStorage.seen || sessionStorage.seen || document.cookie || window.name) throw new Error('stored');
         localStorage.seen = sessionStorage.seen = window.name = 1; document.cookie = 'seen=1'; {MARKS}"
    );
    let mut lab = Lab::new([target(files.page("page", &script))]);
    for _ in 0..2 {
        assert_eq!(
            lab.sample(0, "page").unwrap().value(Metric::Time),
            Some(25.0)
        );
    }
}

#[test]
fn a_url_is_loaded_from_its_own_server() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let respond = |mut stream: std::net::TcpStream| {
        let mut request = [0; 4096];
        let length = stream.read(&mut request).unwrap_or(0);
        let (status, script) = match String::from_utf8_lossy(&request[..length])
            .split(' ')
            .nth(1)
        {
            Some("/app?size=3") => (200, MARKS),
            Some("/moved") => (
                200,
                "setTimeout(() => location.replace('/app?size=3'), 100)",
            ),
            _ => (404, ""),
        };
        let _ = write!(
            stream,
            "HTTP/1.0 {status} X\r\ncontent-type: text/html\r\n\r\n<script>{script}</script>"
        );
    };
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            std::thread::spawn(move || respond(stream));
        }
    });
    let mut lab =
        Lab::new(["/app?size=3", "/moved", "/gone"].map(|path| target(format!("{origin}{path}"))));

    let measurement = lab.sample(0, "page").unwrap();
    assert_eq!(
        (measurement.value(Metric::Time), measurement.timer_step),
        (Some(25.0), Some(0.1))
    );
    assert_eq!(
        lab.sample(1, "page").unwrap().value(Metric::Time),
        Some(25.0)
    );
    assert_says(lab.transient(2).cause, "status 404");
}

#[test]
fn a_rere_framework_runs_from_dist_or_from_the_folder_itself() {
    let files = Files::new();
    let one_item = format!(
        "const updates = new URLSearchParams(location.search).get('updates');
         document.body.innerHTML = `<output> [${{updates - 1}}] </output>`; {MARKS}"
    );
    files.write(
        "app/one-item-many-updates/index.html",
        "<script type=module src=/src/main.ts></script>",
    );
    // A script that is missing does no harm to an app that starts all the same.
    files.write(
        "app/one-item-many-updates/dist/index.html",
        "<script src=/vendor.js></script><script type=module src=/assets/app.js></script>",
    );
    files.write("app/one-item-many-updates/dist/assets/app.js", &one_item);
    files.write(
        "app/incrementing-render-effect/index.html",
        "<script type=module src=/src/main.ts></script>",
    );
    files.page(
        "app/dbmon-with-chat",
        "document.body.innerHTML = `<table>${'<tr>'.repeat(40)}</table><div class=chat></div>`;
         performance.mark(':start');
         for (const detail of [10, 20, 30, 40, 50]) performance.mark('fps', {detail});
         performance.mark(':done')",
    );
    // It claims to be done one write early, and puts its DOM right straight afterwards.
    files.page(
        "app/fan-out",
        &format!(
            "const show = (last) => document.body.innerHTML = `<output>${{'[10000]'.repeat(999)}}[${{last}}]</output>`;
             show(9999); {MARKS} show(10000)"
        ),
    );
    let mut lab = Lab::new([target(files.path("app"))]);

    for row in ["rere/one-1k", "rere/one-100k-async"] {
        assert_eq!(lab.sample(0, row).unwrap().value(Metric::Time), Some(25.0));
    }
    let dbmon = lab.sample(0, "rere/dbmon").unwrap();
    assert_eq!(dbmon.values[&Metric::Fps], [10.0, 20.0, 30.0, 40.0, 50.0]);
    assert!(dbmon.fps_cap.is_some());
    assert!(matches!(
        lab.sample(0, "rere/list-all"),
        Err(SampleError::Skipped(_))
    ));
    assert_says(lab.wrong(0, "rere/fanout-100"), "[9999]");
    assert_says(
        lab.sample(0, "rere/render-effect").unwrap_err(),
        "is the app built?",
    );
}
