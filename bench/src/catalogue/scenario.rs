//! A user's scenario file as two rows: its first render, and its steps.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use planlab_core::Variant;
use planlab_core::scenario::{
    Expectation, MAX_FILE_BYTES, PlayError, Playback, ReadError, Scenario,
};

use super::{Kind, Workload};

#[derive(Clone, Debug)]
pub struct ScenarioRow {
    pub path: PathBuf,
    pub phase: ScenarioPhase,
    pub scenario: Arc<Scenario>,
    /// The root's `innerHTML` once the phase is over: from `expect`, or else from `base`.
    pub expected_html: Arc<str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScenarioPhase {
    Render,
    /// All the steps, each rendered, after an untimed first render.
    Update,
}

/// Why a scenario file cannot be measured.
#[derive(Debug, thiserror::Error)]
pub enum ScenarioError {
    #[error("cannot read it: {0}")]
    Open(#[from] io::Error),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Play(#[from] PlayError),
    #[error(
        "`expect` has {frames} frames, where the first render and the steps make {needed}: record it again, or remove it"
    )]
    Frames { frames: usize, needed: usize },
}

impl ScenarioRow {
    /// Whether this is the update of a scenario with no steps, which is skipped.
    pub fn is_empty(&self) -> bool {
        self.phase == ScenarioPhase::Update && self.scenario.script.steps.is_empty()
    }

    pub(super) fn description(&self) -> String {
        let part = match self.phase {
            ScenarioPhase::Render => "first render",
            ScenarioPhase::Update => "steps",
        };
        format!("the {part} of {}", self.path.display())
    }
}

pub(super) fn rows(path: &Path) -> Result<Vec<Workload>, ScenarioError> {
    let text = io::read_to_string(File::open(path)?.take(MAX_FILE_BYTES as u64 + 1))?;
    let scenario = Arc::new(Scenario::from_json(&text)?);
    let [first, last] = expected_html(&scenario)?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let row = |name, phase, html: String| {
        let row = ScenarioRow {
            path: path.into(),
            phase,
            scenario: scenario.clone(),
            expected_html: html.into(),
        };
        Workload::new(format!("{stem}/{name}"), Kind::Scenario(row))
    };
    Ok(vec![
        row("render", ScenarioPhase::Render, first),
        row("update", ScenarioPhase::Update, last),
    ])
}

/// The first and the last frame. `base` plays even a file with an `expect`, so that
/// a bad template or step is refused before anything is measured.
fn expected_html(scenario: &Scenario) -> Result<[String; 2], ScenarioError> {
    let mut playback = Playback::start(scenario, Variant::Base)?;
    let first = playback.dom().html();
    while playback.step()? {}
    let needed = scenario.script.steps.len() + 1;
    match &scenario.expect {
        None => Ok([first, playback.dom().html()]),
        Some(Expectation::Frames(frames)) if frames.len() == needed => {
            Ok([0, needed - 1].map(|frame| frames[frame].html.clone()))
        }
        Some(Expectation::Frames(frames)) => Err(ScenarioError::Frames {
            frames: frames.len(),
            needed,
        }),
        Some(Expectation::Error(_)) => Err(ScenarioError::Frames { frames: 0, needed }),
    }
}
