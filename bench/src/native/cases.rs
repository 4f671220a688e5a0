//! The rows of `cargo bench`: the engine's own, and any native row of the catalogue.

use glob::Pattern;

use super::{Job, Steady};
use crate::apps::shapes::counter;
use crate::catalogue::{self, Kind, SelectError, ShapeRow, Workload};

/// The catalogue's share of a plain `cargo bench`.
const USUAL: [&str; 10] = [
    "shape/counter",
    "shape/select-eq",
    "shape/components",
    "rere/list-5pct-async",
    "rere/fanout-1000",
    "table/update-10th",
    "table/swap",
    "table/clear",
    "memory/ready",
    "memory/run",
];

/// From this size on, one trial takes too long for callgrind or for criterion's ten samples.
const LARGE: usize = 50_000;

#[derive(Clone, Debug)]
pub struct Case {
    pub id: String,
    pub job: Job,
    /// A filter that finds this case again, in a probe's process.
    pub filter: String,
}

impl Case {
    pub fn is_large(&self) -> bool {
        self.job.size().is_some_and(|size| size >= LARGE)
    }

    /// Nothing if the row has no native meaning.
    fn of(Workload { id, kind }: Workload) -> Option<Self> {
        let filter = match &kind {
            Kind::Scenario(row) => row.path.to_string_lossy().into_owned(),
            _ => id.clone(),
        };
        Some(Self {
            job: Job::of(&kind).ok()?,
            id,
            filter,
        })
    }
}

/// Compiling, the first render and steady updates.
fn engine_cases() -> Vec<Case> {
    let compile = |checked_by| Job::Compile(Box::new(checked_by));
    let one_click = Job::Shape(ShapeRow {
        shape: counter::SHAPE,
        size: 1,
    });
    let steady = |rows, changed, passes| Steady {
        rows,
        changed,
        passes,
        writes_alone: false,
    };
    let writes_alone = Steady {
        writes_alone: true,
        ..steady(10_000, 10_000, 3)
    };
    let cases = [
        ("compile/counter", compile(one_click)),
        ("compile/table", compile(Job::Render(2))),
        ("render/table-1k", Job::Render(1000)),
        ("render/table-10k", Job::Render(10_000)),
        ("render/table-100k", Job::Render(100_000)),
        ("update/one-of-1k", Job::Steady(steady(1000, 1, 20))),
        ("update/one-of-100k", Job::Steady(steady(100_000, 1, 20))),
        ("update/1pct-of-10k", Job::Steady(steady(10_000, 100, 10))),
        ("update/all-of-10k", Job::Steady(steady(10_000, 10_000, 3))),
        ("update/writes-alone", Job::Steady(writes_alone)),
    ];
    cases
        .map(|(id, job)| Case {
            id: id.into(),
            job,
            filter: id.into(),
        })
        .into()
}

/// The cases that the filters pick, each once. With no filter, the usual ones.
///
/// A filter is a part of an id, or anything that `--workload` takes.
pub fn select(filters: &[impl AsRef<str>]) -> Result<Vec<Case>, SelectError> {
    if filters.is_empty() {
        let usual = catalogue::select(&USUAL)?.into_iter().filter_map(Case::of);
        return Ok(engine_cases().into_iter().chain(usual).collect());
    }
    let mut chosen: Vec<Case> = Vec::new();
    for filter in filters {
        for case in matching(filter.as_ref())? {
            if chosen.iter().all(|earlier| earlier.id != case.id) {
                chosen.push(case);
            }
        }
    }
    Ok(chosen)
}

/// Every built-in case.
pub fn all() -> Vec<Case> {
    let catalogue = catalogue::all().into_iter().filter_map(Case::of);
    engine_cases().into_iter().chain(catalogue).collect()
}

fn matching(filter: &str) -> Result<Vec<Case>, SelectError> {
    let glob = Pattern::new(filter).ok();
    let mut cases = all();
    if cases.iter().any(|case| case.id == filter) {
        cases.retain(|case| case.id == filter);
    } else {
        cases.retain(|Case { id, .. }| {
            id.contains(filter) || glob.as_ref().is_some_and(|glob| glob.matches(id))
        });
    }
    if cases.is_empty() {
        cases.extend(
            catalogue::select(&[filter])?
                .into_iter()
                .filter_map(Case::of),
        );
    }
    Ok(cases)
}

/// The case with this [`Case::filter`] and [`Case::id`].
pub fn find(filter: &str, id: &str) -> Result<Case, SelectError> {
    let case = matching(filter)?.into_iter().find(|case| case.id == id);
    case.ok_or_else(|| SelectError::Unknown {
        pattern: id.into(),
        nearest: None,
    })
}
