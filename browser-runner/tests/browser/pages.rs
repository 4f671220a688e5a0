//! Pages that set marks: a user's own, and rere-benchmark's.

use std::io::{Read, Write};
use std::net::TcpListener;

use planlab_browser_runner::Options;
use planlab_rounds::{Metric, SampleError};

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
        "table/select",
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
