//! What the exports and the plots need to know of a workload.

use planlab_bench::catalogue::{Kind, Workload};
use planlab_bench::templates;
use planlab_core::explain::Instance;
use planlab_core::scenario::Playback;
use planlab_core::{Variant, syntax};
use planlab_rounds::{PlanPicture, Row, Target, Upstream};

use crate::stand_in;

/// A picture shows no more than this of a template or of its instance.
const MOST_CHARACTERS: usize = 3000;

pub fn upstream(workload: &Workload) -> Option<Upstream> {
    let id = match &workload.kind {
        Kind::Rere(row) => {
            let (name, app, query) = (row.name.into(), row.run.app().into(), row.run.query());
            return Some(Upstream::RereBenchmark { name, app, query });
        }
        Kind::Table(row) => row.upstream_id,
        Kind::Memory(row) => row.upstream_id,
        Kind::Load(row) => row.upstream_id(),
        Kind::Shape(_) | Kind::Page | Kind::Scenario(_) => return None,
    };
    Some(Upstream::JsFrameworkBenchmark { id: id.into() })
}

/// Adds the row's plan, if `plan` is among the targets.
pub fn pictured(row: Row, workload: &Workload, targets: &[Target]) -> Row {
    let has_plan = targets
        .iter()
        .any(|target| target.name == Variant::Plan.name());
    Row {
        plan: has_plan.then(|| picture(workload)).flatten(),
        ..row
    }
}

fn picture(workload: &Workload) -> Option<PlanPicture> {
    let of_app = |app| {
        let source = templates::named(app)?.source();
        Some((
            source,
            stand_in::instance(&syntax::precompile(source).ok()?, Variant::Plan).ok()??,
        ))
    };
    let (template, instance) = match &workload.kind {
        Kind::Scenario(row) => {
            let playback = Playback::start_counting(&row.scenario, Variant::Plan).ok()?;
            (
                row.scenario.template.as_str(),
                Instance::of(playback.engine())?,
            )
        }
        Kind::Shape(row) => of_app(row.shape.name)?,
        Kind::Rere(row) => of_app(row.run.app())?,
        Kind::Table(_) => of_app("table")?,
        Kind::Memory(_) | Kind::Load(_) | Kind::Page => return None,
    };
    let start = |text: &str| text.chars().take(MOST_CHARACTERS).collect();
    Some(PlanPicture {
        template: start(template),
        instance: start(&instance.to_string()),
    })
}
