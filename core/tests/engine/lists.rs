//! The windowed list sync against the full one, on many small edits with few distinct keys.

use std::collections::HashMap;

use planlab_core::{Array, Value, Variant};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Page, object, row};

#[derive(Clone, Debug)]
enum Edit {
    Splice(usize, usize, Vec<usize>),
    Swap(usize, usize),
    /// A new array with the same items.
    Copy,
    Rekey(usize, usize),
}

fn edit(keys: usize) -> impl Strategy<Value = Edit> {
    prop_oneof![
        4 => (0..20usize, 0..3usize, vec(0..keys, 0..3)).prop_map(|(at, count, new)| Edit::Splice(at, count, new)),
        3 => (0..20usize, 0..20usize).prop_map(|(a, b)| Edit::Swap(a, b)),
        1 => Just(Edit::Copy),
        1 => (0..keys, 0..keys).prop_map(|(item, key)| Edit::Rekey(item, key)),
    ]
}

/// The HTML and the elements' identities after each step.
fn frames(
    variant: Variant,
    key: &str,
    length: usize,
    steps: &[Vec<Edit>],
) -> Vec<(String, Vec<usize>)> {
    let pool: Vec<Value> = (0..40).map(row).collect();
    let mut array = Array::new(pool[..length].to_vec());
    let state = object([("rows", array.clone().into())]);
    let template = format!(
        "{{{{#each this.rows key='{key}' as |row n|}}}}<i>{{{{n}}}}:{{{{row.label}}}}</i>,{{{{/each}}}}"
    );
    let mut page = Page::new(variant, &template, &state);
    let mut ids = HashMap::new();
    let mut frames = Vec::new();
    for step in [&Vec::new()].into_iter().chain(steps) {
        page.update(|tracker| {
            for edit in step {
                let length = array.len(tracker);
                match edit {
                    Edit::Splice(at, count, new) => {
                        let start = at % (length + 1);
                        let new = new.iter().map(|&item| pool[item].clone()).collect();
                        array
                            .splice(start..length.min(start + count), new, tracker)
                            .unwrap();
                    }
                    Edit::Swap(a, b) if length > 0 => {
                        array.swap(a % length, b % length, tracker).unwrap()
                    }
                    Edit::Swap(..) => {}
                    Edit::Copy => {
                        let items = array.items(tracker).to_vec();
                        array = Array::new(items);
                        state.set("rows", array.clone().into(), tracker);
                    }
                    Edit::Rekey(item, key) => {
                        pool[*item].set("id", (*key).into(), tracker).unwrap()
                    }
                }
            }
        });
        let items = array.items(&page.tracker);
        let label = |(index, item): (usize, &Value)| {
            format!(
                "{index}:{},",
                item.get("label", &page.tracker).to_text(&page.tracker)
            )
        };
        assert_eq!(
            page.dom.text_content(),
            items.iter().enumerate().map(label).collect::<String>(),
            "{variant}"
        );
        let identities = page.dom.elements().map(|element| {
            let unused = ids.len();
            *ids.entry(element.identity()).or_insert(unused)
        });
        frames.push((page.dom.html(), identities.collect()));
    }
    frames
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_updater_keeps_the_same_elements(
        key in prop::sample::select(vec!["id", "@identity", "@index"]),
        length in 0..12usize,
        steps in prop_oneof![Just(12), Just(40)].prop_flat_map(|keys| vec(vec(edit(keys), 1..4), 1..8)),
    ) {
        let expected = frames(Variant::Base, key, length, &steps);
        for variant in &Variant::ALL[1..] {
            prop_assert_eq!(&frames(*variant, key, length, &steps), &expected, "{}", variant);
        }
    }
}
