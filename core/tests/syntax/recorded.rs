//! The compiler against what was recorded from Ember.

use std::fs;
use std::path::Path;

use planlab_core::syntax::precompile;
use planlab_core::wire::Template;
use serde_json::Value;

/// Each source of `cases.txt` with Ember's block, or None if Ember refuses it.
fn cases() -> Vec<(String, Option<&'static str>)> {
    let lines = include_str!("cases.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let lines: Vec<_> = lines.collect();
    assert!(lines.len() > 200);
    let case = |pair: &[&'static str]| {
        let block = pair[1]
            .strip_prefix("  ")
            .expect("the case has been recorded");
        (
            serde_json::from_str(pair[0]).unwrap(),
            (block != "refused").then_some(block),
        )
    };
    lines.chunks(2).map(case).collect()
}

#[test]
fn cases_give_embers_bytes_or_are_refused_with_it() {
    for (source, block) in cases() {
        let compiled = precompile(&source).map(|template| template.to_json());
        assert_eq!(
            compiled.as_deref().ok(),
            block,
            "{source:?} gave {compiled:?}"
        );
    }
}

#[test]
fn embers_blocks_read_as_what_the_source_compiles_to() {
    for (source, block) in cases() {
        if let Some(block) = block {
            assert_eq!(
                Template::from_json(block),
                Ok(precompile(&source).unwrap()),
                "{source:?}"
            );
        }
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let sources = cases().into_iter().map(|(source, _)| source);
    for source in sources.chain(["{{t 'a\nb'}}\n{{/if}}".into(), "{{t 'a\nb'}}".into()]) {
        let saved = format!("\u{feff}{}", source.replace('\n', "\r\n"));
        assert_eq!(precompile(&saved), precompile(&source), "{source:?}");
    }
}

#[test]
fn scenarios_give_their_recorded_wire_format() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenarios");
    let folders = fs::read_dir(root)
        .unwrap()
        .filter_map(|entry| fs::read_dir(entry.unwrap().path()).ok());
    let files = folders.flatten().map(|entry| entry.unwrap().path());
    let mut checked = 0;
    for file in files.filter(|file| {
        file.extension()
            .is_some_and(|extension| extension == "json")
    }) {
        let scenario: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
        let mut templates = vec![(&scenario["template"], &scenario["wire"]["template"])];
        for (name, source) in scenario["components"].as_object().into_iter().flatten() {
            templates.push((source, &scenario["wire"]["components"][name]));
        }
        let compile = |source: &Value| precompile(source.as_str().unwrap());
        if scenario["expect"].get("error").is_some() {
            assert!(
                templates.iter().any(|(source, _)| compile(source).is_err()),
                "{file:?}"
            );
        } else {
            for (source, block) in templates {
                assert_eq!(
                    compile(source),
                    Ok(Template::from_value(block).unwrap()),
                    "{file:?}"
                );
            }
        }
        checked += 1;
    }
    assert!(checked >= 292, "found only {checked} scenarios");
}
