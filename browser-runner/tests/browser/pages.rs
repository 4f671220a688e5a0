//! Pages that set marks: a user's own, and rere-benchmark's.

use planlab_browser_runner::Options;
use planlab_rounds::{Metric, SampleError};

use crate::host::{self, serve};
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
fn a_url_is_loaded_from_its_own_server() {
    let origin = serve(|request| match request.path.as_str() {
        "/app?size=3" => host::page(MARKS),
        "/moved" => host::page("setTimeout(() => location.replace('/app?size=3'), 100)"),
        _ => host::response(404, "content-type: text/html\r\n", "gone"),
    });
    let mut lab =
        Lab::new(["/app?size=3", "/moved", "/gone"].map(|path| target(format!("{origin}{path}"))));

    let measurement = lab.sample(0, "page").unwrap();
    assert_eq!(
        (measurement.value(Metric::Time), measurement.timer_step),
        (Some(25.0), Some(0.1))
    );
    lab.assert_finishes(1);
    assert_says(lab.wrong(2, "page"), "status 404");
}

#[test]
fn dialogs_are_accepted() {
    let files = Files::new();
    let script =
        format!("alert('hi'); if (confirm('go?') && prompt('who?', 'me') == 'me') {{ {MARKS} }}");
    Lab::new([target(files.page("page", &script))]).assert_finishes(0);
}

#[test]
fn a_folder_is_served_at_the_base_path_that_it_was_built_for() {
    let files = Files::new();
    let app =
        format!("location.pathname == '/my%20shop/v2/' || performance.mark(':failed'); {MARKS}");
    let pages = [
        "<link rel=icon href=/assets/app.js><script type=module crossorigin src='/my%20shop/v2/assets/app.js?v=1'></script>",
        "<base href='/my%20shop/v2/'><script src=assets/app.js></script>",
    ];
    let folders = pages.iter().zip(["vite", "angular"]).map(|(html, folder)| {
        files.write(&format!("{folder}/index.html"), html);
        files.write(&format!("{folder}/assets/app.js"), &app);
        target(files.path(folder))
    });
    let mut lab = Lab::new(folders.collect::<Vec<_>>());
    lab.assert_finishes(0);
    lab.assert_finishes(1);
}

#[test]
fn a_range_of_a_file_is_served() {
    let files = Files::new();
    files.write("page/data.bin", "0123456789");
    let script = format!(
        "fetch('data.bin', {{headers: {{range: 'bytes=2-4'}}}}).then(async (response) => {{
           if (response.status != 206 || await response.text() != '234') performance.mark(':failed');
           {MARKS}
         }})"
    );
    Lab::new([target(files.page("page", &script))]).assert_finishes(0);
}

#[test]
fn a_folder_is_known_by_the_files_that_it_loads() {
    let files = Files::new();
    files.write("page/index.html", "<script src=app.js></script>");
    files.write("page/app.js", MARKS);
    let mut lab = Lab::new([target(files.path("page"))]);
    let loaded = lab.sample(0, "page").unwrap().files;
    assert!(loaded.keys().eq(["/app.js", "/index.html"]));

    files.write("page/app.js", MARKS);
    assert!(lab.sample(0, "page").unwrap().files.is_empty());
    files.write("page/app.js", &format!("{MARKS} // rebuilt"));
    assert_says(lab.wrong(0, "page"), "/app.js changed during the run");
}
