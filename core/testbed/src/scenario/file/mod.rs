//! Reads a scenario file. Every refusal names a place: a path of keys, a line and a column.

mod data;
mod op;

use indexmap::IndexMap;
use planlab_compiler::wire;
use serde::{Deserialize, Serialize};

use super::{Frame, Script};
use data::{JsonData, JsonState};
use op::JsonOp;

pub const MAX_FILE_BYTES: usize = 256 << 20;

/// How deeply a file's arrays and objects may nest.
pub const MAX_NESTING: usize = 512;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario {
    pub template: String,
    /// Each template-only component's name, such as `UserCard`, and source.
    pub components: Vec<(String, String)>,
    pub script: Script,
    pub expect: Option<Expectation>,
}

/// How a scenario ends. Its JSON is `{"frames": [...]}` or `{"error": reason}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Expectation {
    /// The first render, then one frame for each step.
    Frames(Vec<Frame>),
    Error(String),
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("the scenario is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("arrays and objects nest deeper than the limit of {MAX_NESTING} at line {line}")]
    TooDeep { line: usize },
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("{place}: {problem}")]
    Invalid { place: String, problem: String },
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a scenario: an object with a `template`"
)]
struct File {
    template: String,
    #[serde(default)]
    components: IndexMap<String, String>,
    #[serde(default)]
    helpers: Vec<String>,
    #[serde(default)]
    state: JsonState,
    #[serde(default)]
    steps: Vec<Vec<JsonOp>>,
    expect: Option<Expectation>,
    wire: Option<Wire>,
}

/// What Ember's compiler made of the sources. It is checked, but the sources are what is played.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wire {
    template: serde_json::Value,
    #[serde(default)]
    components: IndexMap<String, serde_json::Value>,
}

impl Wire {
    fn check(&self) -> Result<(), ReadError> {
        let check = |place: String, block| match wire::Template::from_value(block) {
            Ok(_) => Ok(()),
            Err(error) => Err(ReadError::Invalid {
                place,
                problem: error.to_string(),
            }),
        };
        check("wire.template".into(), &self.template)?;
        let mut components = self.components.iter();
        components.try_for_each(|(name, block)| check(format!("wire.components.{name}"), block))
    }
}

impl Scenario {
    /// Reads the text of a scenario file, with or without a byte order mark.
    pub fn from_json(text: &str) -> Result<Self, ReadError> {
        if text.len() > MAX_FILE_BYTES {
            return Err(ReadError::TooLarge);
        }
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        check_nesting(text)?;
        let mut json = serde_json::Deserializer::from_str(text);
        json.disable_recursion_limit();
        let file: File =
            serde_path_to_error::deserialize(serde_stacker::Deserializer::new(&mut json))
                .map_err(with_place)?;
        json.end()?;
        file.wire.as_ref().map_or(Ok(()), Wire::check)?;

        let ops = |step: Vec<JsonOp>| step.into_iter().map(|op| op.0).collect();
        Ok(Self {
            template: file.template,
            components: file.components.into_iter().collect(),
            script: Script {
                helpers: file.helpers,
                state: file.state.0,
                steps: file.steps.into_iter().map(ops).collect(),
            },
            expect: file.expect,
        })
    }
}

fn with_place(error: serde_path_to_error::Error<serde_json::Error>) -> ReadError {
    if error.inner().is_data() && error.path().iter().len() > 0 {
        ReadError::Invalid {
            place: error.path().to_string(),
            problem: error.into_inner().to_string(),
        }
    } else {
        error.into_inner().into()
    }
}

/// serde_json's own limit is fixed at 128, which a tree of 64 levels of `children` reaches.
fn check_nesting(text: &str) -> Result<(), ReadError> {
    let (mut depth, mut line, mut in_string) = (0_usize, 1, false);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => _ = bytes.next(),
            (b'\n', _) => line += 1,
            (b'[' | b'{', false) if depth == MAX_NESTING => {
                return Err(ReadError::TooDeep { line });
            }
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}
