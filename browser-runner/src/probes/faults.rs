//! The errors of a load that finished. A page that broke may have had less to do, so a candidate
//! may throw only what the baseline throws too.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::json;

use super::{Result, Script, was_interrupted};
use crate::chrome::Tab;
use crate::error::wrong;

const SCRIPT: Script = Script(include_str!("js/faults.js"));

/// The errors that the baseline of a row has thrown.
#[derive(Default)]
pub(crate) struct Harmless {
    signatures: HashSet<String>,
    pub loads: usize,
}

impl Harmless {
    pub fn add_load(&mut self, errors: &[String]) {
        self.loads += 1;
        self.signatures
            .extend(errors.iter().map(|error| signature(error)));
    }

    pub fn first_other<'a>(&self, errors: &'a [String]) -> Option<&'a String> {
        errors
            .iter()
            .find(|error| !self.signatures.contains(&signature(error)))
    }
}

/// The script that must run in each document before its own.
pub(crate) fn guard() -> String {
    SCRIPT.expression("guard", &json!([]))
}

/// What the page has thrown so far. Fails if it has set the mark `:failed`.
pub(crate) async fn errors(tab: &Tab) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Faults {
        errors: Vec<String>,
        failure: Option<String>,
    }
    loop {
        match SCRIPT.call::<Faults>(tab, "takeFaults", json!([])).await {
            Ok(faults) => {
                return faults
                    .failure
                    .map_or(Ok(faults.errors), |it| Err(wrong(it)));
            }
            Err(error) if was_interrupted(&error) => {}
            Err(error) => return Err(error),
        }
    }
}

/// An error without what differs between two builds or two loads of the same code: paths, long
/// numbers, hashes, and the minified names in V8's own messages.
fn signature(error: &str) -> String {
    let is_v8s = error.contains("TypeError") || error.contains("ReferenceError");
    let is_stable = |word: &&str| {
        let has_digit = word.contains(|c: char| c.is_ascii_digit());
        let is_minified = is_v8s && word.len() <= 2;
        !is_minified && (!has_digit || word.len() < 5)
    };
    let words = error.split_whitespace().filter(|word| !word.contains('/'));
    let words = words.flat_map(|word| word.split(['.', '(', ')', '[', ']']));
    words.filter(is_stable).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_is_known_again_in_another_build() {
        let is_same = |a, b| signature(a) == signature(b);
        assert!(is_same(
            "TypeError: t.track is not a function",
            "TypeError: Qe.track is not a function"
        ));
        assert!(is_same(
            "no script /assets/ad-Bx.js",
            "no script /assets/ad-Cq.js"
        ));
        assert!(is_same(
            "Error: request 171234 failed",
            "Error: request 171299 failed"
        ));
        assert!(!is_same(
            "TypeError: t.track is not a function",
            "TypeError: t.draw is not a function"
        ));
        assert!(!is_same(
            "TypeError: null (reading 'x')",
            "TypeError: null (reading 'y')"
        ));
        assert!(!is_same(
            "Error: React error #418",
            "Error: React error #423"
        ));
        assert!(!is_same("Error: a", "Error: b"));
    }
}
