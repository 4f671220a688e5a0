use std::fs;
use std::path::Path;
use std::time::Duration;

use planlab_bench::catalogue::{self, SelectError, Workload};
use planlab_bench::native::{self, NativeExecutor};
use planlab_core::Variant;
use planlab_rounds::{Executor, Measurement, Metric, Request, SampleError};
use serde_json::{Value, json};

/// One sample of the workload from each variant.
fn samples(workload: &Workload) -> Vec<Result<Measurement, SampleError>> {
    let mut executor = NativeExecutor::new(Variant::ALL.to_vec(), std::slice::from_ref(workload));
    let row = &native::row(workload);
    let timeout = Duration::from_secs(600);
    let sample = |target| {
        executor.sample(&Request {
            row,
            row_index: 0,
            method: Default::default(),
            target,
            block: 0,
            timeout,
        })
    };
    (0..Variant::ALL.len()).map(sample).collect()
}

fn select_file(text: &str) -> Result<Vec<Workload>, SelectError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.json");
    fs::write(&path, text).unwrap();
    catalogue::select(&[path.to_str().unwrap()])
}

/// A counter that is written to, clicked twice in one step, and written to again.
fn counter(frames: Option<[u32; 4]>) -> Value {
    let mut scenario = json!({
        "template": "<b {{on 'click' this.up}}>{{this.n}}</b>{{upper this.tail}}",
        "state": {"n": 0, "up": {"$increment": "n"}},
        "steps": [[{"set": "n", "to": 5}], [{"click": 0}, {"click": 0}], [{"set": "tail", "to": ""}]],
    });
    if let Some(frames) = frames {
        let frame = |n| json!({"html": format!("<b>{n}</b>"), "ids": [0], "log": []});
        scenario["expect"] = json!({"frames": frames.map(frame)});
    }
    scenario
}

/// For the render row and the update row, whether every variant fails it or none does.
fn wrong_rows(scenario: &Value) -> Vec<bool> {
    let is_wrong = |workload: &Workload| {
        let samples = samples(workload);
        let all_wrong = samples
            .iter()
            .all(|sample| matches!(sample, Err(SampleError::Wrong(_))));
        assert!(
            all_wrong || samples.iter().all(Result::is_ok),
            "{samples:?}"
        );
        all_wrong
    };
    select_file(&scenario.to_string())
        .unwrap()
        .iter()
        .map(is_wrong)
        .collect()
}

#[test]
fn every_target_repeats_a_row_as_often_and_reports_its_counts() {
    let samples = samples(&catalogue::select(&["shape/counter@5"]).unwrap()[0]);
    let samples: Vec<Measurement> = samples.into_iter().map(Result::unwrap).collect();
    for sample in &samples {
        assert_eq!(
            sample.values[&Metric::Time].len(),
            samples[0].values[&Metric::Time].len()
        );
        assert_eq!(sample.counts["DOM edits"], 5);
    }
}

#[test]
fn rows_with_no_native_meaning_are_skipped() {
    for workload in catalogue::select(&["rere/dbmon", "load/*", "memory/*", "page"]).unwrap() {
        let is_skipped = |sample: &_| matches!(sample, Err(SampleError::Skipped(_)));
        assert!(samples(&workload).iter().all(is_skipped), "{}", workload.id);
    }
    let rows = select_file(r#"{"template": "<p></p>"}"#).unwrap();
    assert!(samples(&rows[0])[0].is_ok());
    assert!(matches!(samples(&rows[1])[0], Err(SampleError::Skipped(_))));
}

#[test]
fn a_scenario_gives_two_rows_named_after_its_file() {
    let saved_on_windows = format!("\u{feff}{:#}", counter(None)).replace('\n', "\r\n");
    let rows = select_file(&saved_on_windows).unwrap();
    assert!(
        rows.iter()
            .map(|row| &row.id)
            .eq(["mine/render", "mine/update"])
    );
    assert_eq!(wrong_rows(&counter(None)), [false, false]);
}

#[test]
fn a_wrong_frame_fails_the_row_that_it_belongs_to() {
    assert_eq!(wrong_rows(&counter(Some([0, 5, 7, 7]))), [false, false]);
    assert_eq!(wrong_rows(&counter(Some([9, 5, 7, 7]))), [true, false]);
    assert_eq!(wrong_rows(&counter(Some([0, 9, 7, 7]))), [false, true]);
    assert_eq!(wrong_rows(&counter(Some([0, 5, 7, 9]))), [false, true]);
}

#[test]
fn a_bad_scenario_is_refused_by_name_before_any_sample() {
    let mut stale = counter(Some([0, 5, 7, 7]));
    stale["steps"] = json!([]);
    for (text, cause) in [
        ("{", "EOF"),
        (r#"{"template": "<p>"}"#, "template"),
        (
            r#"{"template": "", "steps": [[{"click": 3}]]}"#,
            "steps[0][0]",
        ),
        (&stale.to_string(), "4 frames"),
    ] {
        let refusal = select_file(text).unwrap_err().to_string();
        assert!(
            refusal.contains("mine.json") && refusal.contains(cause),
            "{refusal}"
        );
    }
    assert!(
        catalogue::select(&["absent.json"])
            .unwrap_err()
            .to_string()
            .contains("cannot read")
    );
}

#[test]
fn two_files_with_one_stem_are_refused() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../core/tests/scenarios");
    let path = |name| corpus.join(name).to_str().unwrap().to_owned();
    let [first, second] = ["lists/nested.json", "helpers/nested.json"].map(path);
    assert_eq!(catalogue::select(&[&first, &first]).unwrap().len(), 2);
    assert!(matches!(
        catalogue::select(&[first, second]),
        Err(SelectError::SameStem { .. })
    ));
}
