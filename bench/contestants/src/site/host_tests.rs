//! The page's interpreter spells out the numbers of core's enums. These keep the two in step.

use std::fmt::Debug;

use planlab_core::dom::{EditOp, WalkStep};

fn assert_handles<T: Debug>(script: &str, from_number: impl Fn(u8) -> Option<T>) {
    let expected: Vec<_> = (0..)
        .map_while(|number| Some(format!("/* {:?} */ {number}", from_number(number)?)))
        .collect();
    let cases: Vec<_> = script
        .lines()
        .filter_map(|line| Some(line.trim().strip_prefix("case ")?.split_once(':')?.0))
        .collect();
    assert_eq!(cases, expected);
}

#[test]
fn the_page_handles_every_edit() {
    let script = include_str!("../../page/host/edits.js");
    assert_handles(script, |number| EditOp::from_repr(number.into()));
    assert!(script.contains(&format!("const SET_TEXT = {};", EditOp::SetText as u32)));
}

#[test]
fn the_page_handles_every_walk_step() {
    let script = include_str!("../../page/host/skeleton.js");
    assert_handles(script, WalkStep::from_repr);
}
