//! A user's scenario file as two rows: its first render, and its steps.

use std::path::{Path, PathBuf};

use super::{Kind, SelectError, Workload};

#[derive(Clone, Debug)]
pub struct ScenarioRow {
    pub path: PathBuf,
    pub phase: ScenarioPhase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScenarioPhase {
    Render,
    /// All the steps, each rendered, after an untimed first render.
    Update,
}

impl ScenarioRow {
    pub(super) fn description(&self) -> String {
        let part = match self.phase {
            ScenarioPhase::Render => "first render",
            ScenarioPhase::Update => "steps",
        };
        format!("the {part} of {}", self.path.display())
    }
}

pub(super) fn rows(path: &Path) -> Result<Vec<Workload>, SelectError> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let row = |name, phase| {
        let row = ScenarioRow {
            path: path.into(),
            phase,
        };
        Workload::new(format!("{stem}/{name}"), Kind::Scenario(row))
    };
    Ok(vec![
        row("render", ScenarioPhase::Render),
        row("update", ScenarioPhase::Update),
    ])
}
