//! A bad scenario is refused with its cause and its place.

use planlab_core::Variant;
use planlab_core::scenario::{MAX_NESTING, Scenario, play};

fn refusal(text: &str) -> String {
    match Scenario::from_json(text) {
        Ok(scenario) => play(&scenario, Variant::Plan).expect_err(text).to_string(),
        Err(error) => error.to_string(),
    }
}

#[track_caller]
fn assert_refused(text: &str, words: &str) {
    let message = refusal(text);
    assert!(
        message.contains(words),
        "{text}\ngave: {message}\nwithout: {words}"
    );
}

#[test]
fn a_bad_file() {
    for (text, words) in [
        ("", "EOF while parsing a value at line 1"),
        ("7", "expected a scenario"),
        (r#"["a"]"#, "expected a scenario"),
        ("{}", "missing field `template`"),
        (
            r#"{"template": ""} x"#,
            "trailing characters at line 1 column 18",
        ),
        (
            "{\"template\": \"\",\n\"stpes\": []}",
            "unknown field `stpes`, expected one of `template`",
        ),
        (
            r#"{"template": 1}"#,
            "template: invalid type: integer `1`, expected a string",
        ),
        (
            r#"{"template": "", "state": []}"#,
            "state: expected an object",
        ),
        (
            r#"{"template": "", "state": {"a": [{"$saef": ""}]}}"#,
            "state.a[0]: unknown value `$saef`",
        ),
        (
            r#"{"template": "", "state": {"a": {"$safe": 1}}}"#,
            "state.a: `$safe` takes a string",
        ),
        (
            r#"{"template": "", "state": {"a": [{"$helper": "x"}]}}"#,
            "state.a[0]: unknown helper `x`",
        ),
        (
            r#"{"template": "", "state": {"a": {"$component": "X"}}}"#,
            "state.a: unknown component `X`",
        ),
        (
            r#"{"template": "", "expect": {"frames": [{"htm": ""}]}}"#,
            "expect.frames[0].htm: unknown field",
        ),
        (
            r#"{"template": "", "wire": {"template": [[[99]], [], []]}}"#,
            "wire.template: ",
        ),
        (
            r#"{"template": "", "components": {"A": "<p>"}}"#,
            "components.A: ",
        ),
        (
            r#"{"template": "{{uper 1}}"}"#,
            "template: unknown helper `uper`",
        ),
        (
            r#"{"template": "<A />", "components": {"A": "{{uper 1}}"}}"#,
            "components.A: unknown helper `uper`",
        ),
    ] {
        assert_refused(text, words);
    }
}

#[test]
fn a_bad_op() {
    for (op, words) in [
        (r#""set""#, ": invalid type: string \"set\", expected an op"),
        (r#"{"sett": "n"}"#, ".sett: unknown field `sett`"),
        (r#"{"at": 1}"#, ": an op needs one of"),
        (r#"{"set": "n"}"#, ": `set` needs `to`"),
        (
            r#"{"set": "n", "to": 1, "at": 0}"#,
            ": `at` does not belong",
        ),
        (
            r#"{"remove": "rows", "at": -1}"#,
            ".at: expected a whole number from 0",
        ),
        (
            r#"{"move": "rows", "from": 0, "to": 0.5}"#,
            ": `to`: expected a whole number",
        ),
        (
            r#"{"set": "n", "to": [{"$helper": "x"}]}"#,
            ".to[0]: unknown helper `x`",
        ),
        (
            r#"{"set": "rwos.0.a", "to": 1}"#,
            ": cannot set `rwos.0.a`: the state has no `rwos`",
        ),
        (
            r#"{"set": "n.a", "to": 1}"#,
            ": cannot set `n.a`: `n` is a number",
        ),
        (
            r#"{"set": "rows.2", "to": 1}"#,
            ": cannot set `rows.2`: an index is out of range",
        ),
        (
            r#"{"insert": "n", "at": 0, "values": []}"#,
            ": `n` is a number, not an array",
        ),
        (
            r#"{"insert": "rows", "at": 3, "values": []}"#,
            ": an index is out of range for `rows`, whose length is 2",
        ),
        (
            r#"{"remove": "rows", "at": 1, "count": 18446744073709551615}"#,
            ": an index is out of range",
        ),
        (
            r#"{"swap": "rows", "at": 0, "with": 2}"#,
            ": an index is out of range",
        ),
        (
            r#"{"move": "rows", "from": 0, "to": 1e300}"#,
            ": an index is out of range",
        ),
        (
            r#"{"click": 1}"#,
            ": there is no element 1 to click: the previous frame has 1",
        ),
    ] {
        let steps = format!(r#"[[], [{{"click": 0}}, {op}]]"#);
        let text = format!(
            r#"{{"template": "<p></p>", "state": {{"n": 1, "rows": [1, 2]}}, "steps": {steps}}}"#
        );
        assert_refused(&text, &format!("steps[1][1]{words}"));
    }
}

#[test]
fn an_index_may_have_a_decimal_point() {
    let read =
        |op| Scenario::from_json(&format!(r#"{{"template": "", "steps": [[{op}]]}}"#)).unwrap();
    assert_eq!(
        read(r#"{"remove": "a", "at": 1.0, "count": 2e0}"#),
        read(r#"{"remove": "a", "at": 1, "count": 2}"#)
    );
}

#[test]
fn nesting_is_refused_only_past_the_limit() {
    let nested = |depth: usize| {
        let (open, close) = (r#"{"[": "#.repeat(depth - 1), "}".repeat(depth - 1));
        format!(r#"{{"template": "\"{{", "state": {open}1{close}}}"#)
    };
    let deepest = Scenario::from_json(&nested(MAX_NESTING)).unwrap();
    assert_eq!(play(&deepest, Variant::Plan).unwrap()[0].html, "\"{");
    assert_refused(&nested(MAX_NESTING + 1), "nest deeper than the limit");
    assert_refused(&"[".repeat(1 << 20), "nest deeper than the limit");
}
