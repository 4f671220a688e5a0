//! Reads the user's templates and scenarios, and words their errors.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use planlab_core::scenario::{MAX_FILE_BYTES, PlayError, Scenario};
use planlab_core::syntax::SyntaxError;

/// The file's text. Each reader has a limit of its own, and none is above a scenario's.
pub fn read(path: &Path) -> anyhow::Result<String> {
    let text =
        File::open(path).and_then(|file| io::read_to_string(file.take(MAX_FILE_BYTES as u64 + 1)));
    let text = text.with_context(|| format!("cannot read {}", path.display()))?;
    let limit = MAX_FILE_BYTES >> 20;
    ensure!(
        text.len() <= MAX_FILE_BYTES,
        "{} is larger than the limit of {limit} MiB",
        path.display()
    );
    Ok(text)
}

pub fn scenario(path: &Path, text: &str) -> anyhow::Result<Scenario> {
    Scenario::from_json(text).with_context(|| path.display().to_string())
}

/// The message with the line at fault, and a mark under the place.
pub fn syntax_error(error: &SyntaxError, name: &str, source: &str) -> anyhow::Error {
    anyhow!(
        "{}",
        error.render(name, source).trim_start_matches("error: ")
    )
}

pub fn play_error(error: PlayError, path: &Path, scenario: &Scenario) -> anyhow::Error {
    let PlayError::Syntax { place, error } = error else {
        return anyhow::Error::new(error).context(path.display().to_string());
    };
    let name = place.strip_prefix("components.");
    let component = scenario
        .components
        .iter()
        .find(|(known, _)| Some(known.as_str()) == name);
    let source = component.map_or(&scenario.template, |(_, source)| source);
    syntax_error(&error, &format!("{} ({place})", path.display()), source)
}
