//! What must hold for any template and any writes. Each property runs on its own fixed seed.

use planlab_core::memory_dom::Census;
use planlab_core::scenario::{Frame, Playback, play};
use planlab_core::{Live, Variant};
use proptest::prelude::*;
use proptest::test_runner::TestCaseResult;

use crate::generator::{Generated, History, read, scenarios, seeded_runner};

/// `PROPTEST_CASES` asks for a longer run.
fn holds(seed: u64, history: History, property: impl Fn(Generated) -> TestCaseResult) {
    let cases = std::env::var("PROPTEST_CASES").map_or(200, |cases| cases.parse().unwrap());
    if let Err(failure) = seeded_runner(seed, cases).run(&scenarios(history), property) {
        panic!("{failure}");
    }
}

/// An attribute that is removed and set again goes last, so their order is history.
fn with_sorted_attributes(html: &str) -> String {
    let sort = |piece: &str| match piece
        .split_once('>')
        .and_then(|(tag, text)| Some((tag.split_once(' ')?, text)))
    {
        Some(((name, attributes), text)) => {
            let mut attributes: Vec<_> = attributes
                .split("\" ")
                .map(|pair| pair.trim_end_matches('"'))
                .collect();
            attributes.sort_unstable();
            format!("{name} {}>{text}", attributes.join(" "))
        }
        None => piece.to_owned(),
    };
    html.split('<').map(sort).collect::<Vec<_>>().join("<")
}

#[test]
fn all_variants_agree_on_dom_identity_and_modifier_order() {
    holds(1, History::Shown, |generated| {
        let scenario = read(&generated.file);
        let control = play(&scenario, Variant::Base)?;
        for variant in Variant::ALL.into_iter().filter(|&v| v != Variant::Base) {
            prop_assert_eq!(&play(&scenario, variant)?, &control, "{}", variant.name());
        }
        Ok(())
    });
}

#[test]
fn an_update_equals_a_fresh_render() {
    let visible = |frame: &Frame| (with_sorted_attributes(&frame.html), frame.props.clone());
    holds(2, History::Hidden, |Generated { mut file, states }| {
        let scenario = read(&file);
        file["steps"] = serde_json::json!([]);
        let mut fresh = Vec::new();
        for state in states {
            file["state"] = state;
            fresh.push(visible(&play(&read(&file), Variant::Base)?[0]));
        }
        for variant in Variant::ALL {
            let updated: Vec<_> = play(&scenario, variant)?[1..].iter().map(visible).collect();
            prop_assert_eq!(&updated, &fresh, "{}", variant.name());
        }
        Ok(())
    });
}

#[test]
fn nothing_is_alive_after_teardown() {
    holds(3, History::Shown, |generated| {
        let scenario = read(&generated.file);
        for variant in Variant::ALL {
            let mut playback = Playback::start(&scenario, variant)?;
            while playback.step()? {}
            let (live, census) = (playback.engine().live(), playback.dom().census());
            prop_assert!(live.blocks > 0 && census.nodes > 0, "the counts count");
            let nothing = (Live::default(), Census::default());
            prop_assert_eq!(playback.finish()?, nothing, "{}", variant.name());
        }
        Ok(())
    });
}
