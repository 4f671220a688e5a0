//! `planlab render` gives the frames that Ember gave.

use std::fs;
use std::path::{Path, PathBuf};

use planlab_core::Variant;
use serde_json::{Value, json};

use crate::support::Desk;

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
}

fn assert_all_scenarios_pass(flags: &str) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../core/tests/scenarios");
    let files = entries(&corpus).flat_map(|folder| entries(&folder));
    let files: Vec<_> = files
        .filter(|file| file.extension().is_some_and(|end| end == "json"))
        .collect();
    assert!(files.len() >= 292);
    let names = shlex::try_join(files.iter().map(|file| file.to_str().unwrap())).unwrap();

    // The corpus has templates that must be refused.
    let printed = Desk::new()
        .run(&format!("planlab render {flags} {names}"))
        .exits(2)
        .stdout;
    assert_eq!(printed.lines().count(), files.len());
    let differs = |(file, line): &(&PathBuf, &str)| {
        let scenario: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
        let (expected, found) = (
            &scenario["expect"],
            serde_json::from_str::<Value>(line).unwrap(),
        );
        expected["frames"] != found["frames"]
            || expected["error"].is_string() != found["error"].is_string()
    };
    let wrong: Vec<_> = files.iter().zip(printed.lines()).filter(differs).collect();
    assert!(wrong.is_empty(), "{flags}: {wrong:#?}");
}

#[test]
fn every_scenario_passes_natively() {
    assert_all_scenarios_pass("");
}

#[test]
fn every_scenario_passes_in_chrome_under_every_variant() {
    for variant in Variant::ALL {
        assert_all_scenarios_pass(&format!("--browser --updater {variant}"));
    }
}

#[test]
fn an_error_takes_its_own_line_and_the_rest_go_on() {
    let desk = Desk::new();
    desk.write(
        "good.json",
        &json!({"template": "<b>{{this.a}}</b>", "state": {"a": 1}}).to_string(),
    );
    desk.write("key.json", &json!({"template": "", "stat": {}}).to_string());
    desk.write(
        "step.json",
        &json!({"template": "", "steps": [[{"set": "a.b", "to": 1}]]}).to_string(),
    );
    desk.write(
        "loop.json",
        &json!({"template": "<A />", "components": {"A": "<A />"}}).to_string(),
    );
    desk.run("planlab render good.json").exits(0);
    for flag in ["", "--browser"] {
        let ran = desk.run(&format!(
            "planlab render {flag} key.json step.json absent.json loop.json good.json"
        ));
        let printed = ran.exits(2).stdout;
        let parts = [
            "key.json: stat",
            "step.json: steps[0][0]",
            "cannot read absent.json",
            "invoke itself",
            "<b>1</b>",
        ];
        assert_eq!(printed.lines().count(), parts.len());
        for (line, part) in printed.lines().zip(parts) {
            assert!(line.contains(part), "{line}");
        }
    }
}

#[test]
fn endless_recursion_meets_the_limit_before_the_end_of_the_stack() {
    let desk = Desk::new();
    let again = "<p><Again @n={{concat @n 'x'}} /><Again />{{@n}}</p>";
    let scenario = json!({"template": "<Again />", "components": {"Again": again}});
    desk.write("endless.json", &scenario.to_string());
    for flag in ["", "--browser"] {
        desk.run(&format!("planlab render endless.json {flag}"))
            .exits(2)
            .says("nest more than 4096 deep at `Again`");
    }
}
