//! Turns the values of `--workload` into rows.

use std::path::{Path, PathBuf};

use glob::Pattern;

use super::{Kind, ScenarioError, ShapeRow, Workload, all, scenario};

#[derive(Debug, thiserror::Error)]
pub enum SelectError {
    #[error(
        "unknown workload `{pattern}`: {}`planlab list` shows them all, and a scenario file's name ends in .json",
        .nearest.as_ref().map(|id| format!("did you mean `{id}`? ")).unwrap_or_default()
    )]
    Unknown {
        pattern: String,
        nearest: Option<String>,
    },
    #[error("the workload `{pattern}` is not a valid glob ({reason}): try one like 'rere/*'")]
    Glob {
        pattern: String,
        reason: &'static str,
    },
    #[error("`{id}` has no size: only shape/ rows take one, as in shape/shuffle@5000")]
    NotSized { id: String },
    #[error("`{size}` is not a size for {id}: give a whole number from 1 to {largest}")]
    Size {
        id: String,
        size: String,
        largest: usize,
    },
    #[error("{} and {} would give rows of the same name: rename one", .first.display(), .second.display())]
    SameStem { first: PathBuf, second: PathBuf },
    #[error("{}: {error}", .path.display())]
    Scenario {
        path: PathBuf,
        error: Box<ScenarioError>,
    },
}

/// The rows that these ids, globs and scenario files name, in the order given and each once.
///
/// ```
/// let rows = planlab_bench::catalogue::select(&["memory/run*", "shape/shuffle@50"]).unwrap();
/// let ids: Vec<_> = rows.iter().map(|row| &row.id).collect();
/// assert_eq!(ids, ["memory/run", "memory/run-clear", "shape/shuffle@50"]);
/// ```
pub fn select(patterns: &[impl AsRef<str>]) -> Result<Vec<Workload>, SelectError> {
    let mut chosen: Vec<Workload> = Vec::new();
    for pattern in patterns {
        for row in rows_named(pattern.as_ref())? {
            match chosen.iter().find(|earlier| earlier.id == row.id) {
                Some(earlier) => refuse_namesakes(earlier, &row)?,
                None => chosen.push(row),
            }
        }
    }
    Ok(chosen)
}

fn rows_named(pattern: &str) -> Result<Vec<Workload>, SelectError> {
    let path = Path::new(pattern);
    let refuse = |error| SelectError::Scenario {
        path: path.into(),
        error: Box::new(error),
    };
    let from_file = || scenario::rows(path).map_err(refuse);
    if path
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("json"))
    {
        return from_file();
    }
    match built_in(pattern) {
        Err(_) if path.is_file() => from_file(),
        rows => rows,
    }
}

fn built_in(pattern: &str) -> Result<Vec<Workload>, SelectError> {
    let (names, size) = match pattern.split_once('@') {
        Some((names, size)) => (names, Some(size)),
        None => (pattern, None),
    };
    let glob = Pattern::new(names).map_err(|error| SelectError::Glob {
        pattern: pattern.into(),
        reason: error.msg,
    })?;
    let mut rows = all();
    rows.retain(|row| glob.matches(&row.id));
    if rows.is_empty() {
        return Err(SelectError::Unknown {
            pattern: pattern.into(),
            nearest: nearest(names),
        });
    }
    match size {
        Some(size) => rows.into_iter().map(|row| resize(row, size)).collect(),
        None => Ok(rows),
    }
}

fn resize(Workload { id, kind }: Workload, size: &str) -> Result<Workload, SelectError> {
    let Kind::Shape(ShapeRow { shape, .. }) = kind else {
        return Err(SelectError::NotSized { id });
    };
    let largest = shape.sizes.largest;
    match size.parse() {
        Ok(size) if (1..=largest).contains(&size) => Ok(ShapeRow { shape, size }.into()),
        _ => Err(SelectError::Size {
            id,
            size: size.into(),
            largest,
        }),
    }
}

/// The id or group that a mistyped name most resembles, with or without its group.
fn nearest(name: &str) -> Option<String> {
    let likeness = |known: &str| strsim::normalized_damerau_levenshtein(name, known);
    let mut candidates = Vec::new();
    for Workload { id, .. } in all() {
        if let Some((group, row)) = id.split_once('/') {
            let glob = format!("{group}/*");
            candidates.push((likeness(group).max(likeness(&glob)), glob));
            candidates.push((likeness(row), id.clone()));
        }
        candidates.push((likeness(&id), id));
    }
    let (likeness, id) = candidates.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    (likeness >= 0.6).then_some(id)
}

fn refuse_namesakes(first: &Workload, second: &Workload) -> Result<(), SelectError> {
    match (&first.kind, &second.kind) {
        (Kind::Scenario(first), Kind::Scenario(second))
            if first.path.canonicalize().ok() != second.path.canonicalize().ok() =>
        {
            Err(SelectError::SameStem {
                first: first.path.clone(),
                second: second.path.clone(),
            })
        }
        _ => Ok(()),
    }
}
