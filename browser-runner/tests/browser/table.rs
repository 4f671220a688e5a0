//! js-framework-benchmark's apps: clicks, traces, keyedness, memory and size.

use std::fs;

use planlab_browser_runner::{Options, Target};
use planlab_rounds::{Metric, Part};

use crate::support::{Files, Lab, assert_says, target};

fn app(files: &Files, folder: &str, traits: &str) -> Target {
    files.table_app(folder, traits);
    target(files.path(&format!("frameworks/{folder}")))
}

#[test]
fn an_app_with_a_shadow_root_a_sub_path_and_its_own_event_is_clicked_and_traced() {
    let files = Files::new();
    files.table_app("keyed/odd/dist/web", "shadow pointer");
    let declared = r#"{"js-framework-benchmark": {"customURL": "/dist/web", "startLogicEventName": "pointerup"}}"#;
    files.write(
        "frameworks/keyed/odd/package.json",
        &format!("\u{feff}{declared}\r\n"),
    );
    let options = Options {
        traces: Some(files.path("traces")),
        ..Options::default()
    };
    let mut lab = Lab::with(options, [target(files.path("frameworks/keyed/odd"))]);

    let measurement = lab.sample(0, "table/remove").unwrap();
    let (total, script) = (
        measurement.value(Metric::Time).unwrap(),
        measurement.value(Metric::Script).unwrap(),
    );
    let paint = measurement.parts[&Part::Paint];
    assert!(
        script > 0.0 && paint > 0.0 && total > script.max(paint),
        "{measurement:?}"
    );
    assert!(measurement.parts[&Part::Gc] < total);
    assert_says(
        fs::read_to_string(measurement.trace.unwrap()).unwrap(),
        "traceEvents",
    );
}

#[test]
fn work_that_comes_after_the_click_is_in_the_total() {
    let files = Files::new();
    let mut lab = Lab::new([app(&files, "non-keyed/late", "late")]);
    // The app's own timer sets this bound, however fast the machine is.
    assert!(lab.sample(0, "table/select").unwrap().value(Metric::Time) > Some(200.0));
}

#[test]
fn a_wrong_table_is_never_a_timing() {
    let files = Files::new();
    let mut lab = Lab::new([
        app(&files, "keyed/unkeyed", "unkeyed"),
        app(&files, "non-keyed/sticky", "sticky"),
    ]);
    assert_says(lab.wrong(0, "table/select"), "not keyed");
    assert_says(lab.wrong(0, "table/clear"), "not keyed");
    assert_says(
        lab.wrong(1, "table/select"),
        "`tbody>tr.danger` matches 2 elements, not 1",
    );
}

#[test]
fn memory_counts_wasm_once_and_rows_as_dom() {
    let files = Files::new();
    let plain = app(&files, "keyed/plain", "");
    let wasm = app(&files, "keyed/wasm", "wasm");
    let mut lab = Lab::new([plain, wasm.clone(), wasm.with_planted_slowdown(50.0)]);
    let with_wasm = lab.sample(1, "memory/ready").unwrap();
    let ready = lab.sample(0, "memory/ready").unwrap();
    let planted = lab.sample(2, "memory/ready").unwrap();
    let run = lab.sample(0, "memory/run").unwrap();
    let [with_wasm_total, ready_total, planted_total] =
        [&with_wasm, &ready, &planted].map(|sample| sample.value(Metric::Memory).unwrap());

    assert!(
        (with_wasm_total - ready_total - 32.0).abs() < 0.2,
        "{with_wasm:?} {ready:?}"
    );
    assert_eq!(
        [&with_wasm, &ready].map(|sample| sample.parts[&Part::WasmReserved]),
        [32.0, 0.0]
    );
    assert!((with_wasm.parts.values().sum::<f64>() - with_wasm_total).abs() < 1e-9);
    assert!((planted_total / with_wasm_total - 1.5).abs() < 0.01);
    assert!(run.parts[&Part::Dom] > ready.parts[&Part::Dom] + 0.5);
}

#[test]
fn memory_counts_the_wasm_of_workers_and_a_shared_memory_once() {
    let files = Files::new();
    let mut lab = Lab::new([
        app(&files, "keyed/plain", ""),
        app(&files, "keyed/worker", "worker"),
    ]);
    let [plain, worker] = [0, 1].map(|target| lab.sample(target, "memory/ready").unwrap());
    assert_eq!(worker.parts[&Part::WasmReserved], 32.0 + 8.0);
    let added = worker.value(Metric::Memory).unwrap() - plain.value(Metric::Memory).unwrap();
    assert!((40.0..41.0).contains(&added), "{added}");
}

#[test]
fn a_table_that_throws_unlike_the_baseline_is_never_a_timing() {
    let files = Files::new();
    let apps = ["", "throws"].map(|traits| app(&files, &format!("non-keyed/app{traits}"), traits));
    assert_says(
        Lab::new(apps).wrong(1, "load/first-paint"),
        "unlike the baseline",
    );
}

#[test]
fn memory_leaves_out_whether_the_number_caches_happened_to_grow() {
    let files = Files::new();
    let mut lab = Lab::new([
        app(&files, "keyed/plain", ""),
        app(&files, "keyed/numbers", "numbers"),
    ]);
    let [plain, numbers] = [0, 1].map(|target| {
        lab.sample(target, "memory/ready")
            .unwrap()
            .value(Metric::Memory)
            .unwrap()
    });
    // Either cache alone is 0.047 MiB or more.
    assert!((numbers - plain).abs() < 0.03, "{plain} {numbers}");
}

#[test]
fn size_counts_what_the_app_loads_outside_css() {
    let files = Files::new();
    let mut lab = Lab::new([app(&files, "keyed/plain", "")]);
    files.write("frameworks/keyed/plain/unused.js", &"x".repeat(9000));
    let length = |name| {
        fs::read(files.path("frameworks/keyed/plain").join(name))
            .unwrap()
            .len()
    };

    let size = lab.sample(0, "load/size").unwrap();
    let [raw, gzip, brotli] = [Part::Raw, Part::Gzip, Part::Brotli].map(|part| size.parts[&part]);
    assert_eq!(
        raw * 1024.0,
        (length("index.html") + length("table.js")) as f64
    );
    assert!(raw > gzip && gzip > brotli);
    assert_eq!(size.value(Metric::Size), Some(brotli));
    assert!(
        lab.sample(0, "load/first-paint")
            .unwrap()
            .value(Metric::FirstPaint)
            > Some(0.0)
    );
}
