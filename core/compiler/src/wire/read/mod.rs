//! Reads the JSON form, and checks all that the typed form promises: indexes in range, balanced
//! elements, attributes only in an open tag, and the nesting limits.

mod cursor;
mod expression;
mod statement;

use serde::Deserialize;
use serde_json::Value;

pub use cursor::WireError;

use super::{MAX_EXPRESSION_NESTING, MAX_JSON_BYTES, MAX_NESTING, Template};
use cursor::{Cursor, Result};

/// A named block takes five levels of JSON, and a named argument three.
const MAX_JSON_NESTING: usize = 5 * MAX_NESTING + 3 * MAX_EXPRESSION_NESTING + 16;

impl Template {
    /// Reads a block, or the whole object that Ember's `precompile` returns.
    pub fn from_json(text: &str) -> Result<Self> {
        Self::from_value(&parse(text)?)
    }

    /// As [`Template::from_json`], for JSON that is already parsed.
    pub fn from_value(value: &Value) -> Result<Self> {
        match value.get("block") {
            Some(Value::String(text)) => template(Cursor::root(&parse(text)?)),
            block => template(Cursor::root(block.unwrap_or(value))),
        }
    }
}

fn parse(text: &str) -> Result<Value> {
    let refuse = |problem| WireError {
        place: "the top".to_owned(),
        problem,
    };
    if text.len() > MAX_JSON_BYTES {
        return Err(refuse(format!(
            "the text is over the limit of {} MiB",
            MAX_JSON_BYTES >> 20
        )));
    }
    if nests_too_deep(text) {
        return Err(refuse(format!(
            "the JSON nests deeper than the limit of {MAX_JSON_NESTING}"
        )));
    }
    let mut json = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}'));
    json.disable_recursion_limit();
    let value = Value::deserialize(serde_stacker::Deserializer::new(&mut json));
    value
        .and_then(|value| json.end().map(|()| value))
        .map_err(|error| {
            let place = format!("line {} column {}", error.line(), error.column());
            let problem = format!("not JSON: {error}").replace(&format!(" at {place}"), "");
            WireError { place, problem }
        })
}

/// serde_json's own limit is fixed at 128 levels, which is only 25 components.
fn nests_too_deep(text: &str) -> bool {
    let (mut depth, mut in_string) = (0usize, false);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => _ = bytes.next(),
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_JSON_NESTING {
            return true;
        }
    }
    false
}

fn template(json: Cursor) -> Result<Template> {
    json.shape("[statements, symbols, upvars]")?;
    let (symbols, upvars) = (json.at(1).strings()?, json.at(2).strings()?);
    let reader = Reader {
        symbols: symbols.len(),
        upvars: upvars.len(),
        nesting: 0,
        expression_nesting: 0,
    };
    Ok(Template {
        statements: reader.statements(json.at(0))?,
        symbols,
        upvars,
    })
}

/// The sizes of the tables, and how deep the value being read stands.
#[derive(Clone, Copy)]
struct Reader {
    symbols: usize,
    upvars: usize,
    nesting: usize,
    expression_nesting: usize,
}
