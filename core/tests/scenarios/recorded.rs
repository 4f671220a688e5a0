//! Every scenario in the folders beside this file, under every variant. To add a case, add a file.

use std::fs;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use planlab_core::Variant;
use planlab_core::dom::{EditBuffer, EditOp, Host, WalkStep};
use planlab_core::scenario::{Expectation, Frame, PlayError, Player, Scenario, play};

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// `PLANLAB_SCENARIOS` names another folder of folders, such as one of generated scenarios.
fn scenario_files() -> Vec<PathBuf> {
    let root = std::env::var_os("PLANLAB_SCENARIOS").unwrap_or("tests/scenarios".into());
    let folders = entries(root.as_ref())
        .into_iter()
        .filter(|path| path.is_dir());
    let files = folders.flat_map(|folder| entries(&folder));
    files
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == "json")
        })
        .collect()
}

fn first_difference(expected: &[Frame], actual: &[Frame]) -> Option<String> {
    let count = expected.len().max(actual.len());
    let at = (0..count).find(|&at| expected.get(at) != actual.get(at))?;
    let [expected, actual] = [expected, actual].map(|f| serde_json::to_string(&f.get(at)).unwrap());
    Some(format!(
        "frame {at}\n  ember: {expected}\n  ours:  {actual}"
    ))
}

fn problem(scenario: &Scenario, variant: Variant) -> Option<String> {
    let Ok(played) = catch_unwind(|| play(scenario, variant)) else {
        return Some("panicked".into());
    };
    match (&scenario.expect, played) {
        (None, _) => Some("no `expect`: record one with the oracle".into()),
        (Some(Expectation::Error(_)), Err(PlayError::Syntax { .. })) => None,
        (Some(Expectation::Error(reason)), Ok(_)) => Some(format!("not refused: {reason}")),
        (Some(Expectation::Frames(expected)), Ok(actual)) => first_difference(expected, &actual),
        (_, Err(error)) => Some(error.to_string()),
    }
}

#[test]
fn every_variant_does_what_ember_does() {
    let files = scenario_files();
    assert!(!files.is_empty());
    let mut failures = Vec::new();
    for file in &files {
        let name = file.display();
        let scenario = Scenario::from_json(&fs::read_to_string(file).unwrap())
            .unwrap_or_else(|error| panic!("{name}: {error}"));
        failures.extend(Variant::ALL.into_iter().find_map(|variant| {
            let problem = problem(&scenario, variant)?;
            Some(format!("{name} under {}: {problem}", variant.name()))
        }));
    }
    assert!(
        failures.is_empty(),
        "{}\n\n{} of {} scenarios failed",
        failures.join("\n"),
        failures.len(),
        files.len()
    );
}

/// Notes each kind of edit and of walk step.
#[derive(Default)]
struct Survey {
    edits: Vec<EditOp>,
    steps: Vec<WalkStep>,
}

impl Host for Survey {
    fn apply(&mut self, buffer: &mut EditBuffer) {
        for (edit, operands) in buffer.edits_from(0) {
            self.edits.push(edit);
            if edit == EditOp::DefineSkeleton {
                let steps = operands[1..].iter();
                self.steps
                    .extend(steps.filter_map(|&step| WalkStep::from_repr(step as u8)));
            }
        }
        buffer.clear();
    }
}

/// The page's JavaScript knows these by number. It plays the same scenarios in Chrome, so a number
/// that it has wrong or lacks fails one of them.
#[test]
fn the_scenarios_emit_every_edit_and_every_walk_step() {
    let mut survey = Survey::default();
    for file in scenario_files() {
        let scenario = Scenario::from_json(&fs::read_to_string(file).unwrap()).unwrap();
        let Ok(program) = scenario.compile(Variant::Fused) else {
            continue;
        };
        let mut player = Player::new(&scenario.script);
        let mut engine = Variant::Fused.engine(Rc::new(program), &player.registry());
        let steps = player.load(&scenario.script, &mut *engine).unwrap();
        engine.render(player.this(), &mut survey).unwrap();
        // With no DOM there is nothing to click, so a scenario ends at its first click.
        'steps: for step in steps {
            for op in step {
                if player.apply(op, engine.tracker()).unwrap().is_some() {
                    break 'steps;
                }
            }
            engine.rerender(&mut survey).unwrap();
        }
    }
    let edits = (0..).map_while(EditOp::from_repr);
    let missing: Vec<_> = edits.filter(|edit| !survey.edits.contains(edit)).collect();
    assert_eq!(missing, []);
    let steps = (0..).map_while(WalkStep::from_repr);
    let missing: Vec<_> = steps.filter(|step| !survey.steps.contains(step)).collect();
    assert_eq!(missing, []);
}

#[test]
fn frames_serialise_as_the_oracle_writes_them() {
    for file in scenario_files() {
        let text = fs::read_to_string(&file).unwrap();
        let json: serde_json::Value = serde_json::from_str(&text).unwrap();
        let expect = Scenario::from_json(&text).unwrap().expect;
        let written = serde_json::to_string(&expect).unwrap();
        assert_eq!(written, json["expect"].to_string(), "{}", file.display());
    }
}

#[test]
fn scripts_survive_the_trip_to_the_page() {
    for file in scenario_files() {
        let text = fs::read_to_string(&file).unwrap();
        let script = Scenario::from_json(&text).unwrap().script;
        let bytes = postcard::to_vec(&script).unwrap();
        assert_eq!(
            postcard::from_bytes(&bytes),
            Ok(script),
            "{}",
            file.display()
        );
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    for file in scenario_files() {
        let text = fs::read_to_string(&file).unwrap();
        let saved_on_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(
            Scenario::from_json(&saved_on_windows).unwrap(),
            Scenario::from_json(&text).unwrap()
        );
    }
}
