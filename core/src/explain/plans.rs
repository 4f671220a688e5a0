//! Plans in the spike's JSON form.

use serde_json::{Value as Json, json};

use super::routines;
use crate::program::{NONE, PlanId, SlotKind};
use crate::{Lowering, Program};

const LEGEND: &str = "Kinds: 1 leaf, 2 multi, 3 guard, 4 guard-end, 5 block, 6 list, 7 call.";

/// The root template's plan, as `{kinds, children, links, size}`. A program for `base` has none.
pub fn plan_json(program: &Program) -> Option<Json> {
    routine_plan_json(program, "template")
}

/// The plan of a routine, by the name that `plans` gives it: `cautious-append`, `component Row`.
pub fn routine_plan_json(program: &Program, name: &str) -> Option<Json> {
    let (handle, _) = routines(program).find(|(_, known)| known == name)?;
    (program.lowering != Lowering::Opcodes).then(|| to_json(program, program.routine(handle).plan))
}

/// The plan of every routine, one a line.
pub fn plans(program: &Program) -> Option<String> {
    if program.lowering == Lowering::Opcodes {
        return None;
    }
    let lines = routines(program).map(|(handle, name)| {
        format!(
            "{name}\n{}\n\n",
            to_json(program, program.routine(handle).plan)
        )
    });
    Some(lines.chain([format!("{LEGEND}\n")]).collect())
}

pub(super) fn to_json(program: &Program, id: PlanId) -> Json {
    let plan = program.plan(id);
    // A text hole names the block that it may become, which is no child of this plan.
    let children = plan
        .kinds
        .iter()
        .zip(&plan.children)
        .map(|(kind, &child)| match kind {
            SlotKind::Block | SlotKind::List => to_json(program, child),
            _ => Json::Null,
        });
    let links = plan
        .links
        .iter()
        .map(|&link| if link == NONE { -1 } else { i64::from(link) });
    let mut fields = serde_json::Map::new();
    fields.insert(
        "kinds".into(),
        plan.kinds.iter().map(|&kind| kind as u8).collect(),
    );
    fields.insert("children".into(), children.collect());
    fields.insert("links".into(), links.collect());
    fields.insert("size".into(), json!(plan.size()));
    if !plan.clauses.is_empty() {
        fields.insert(
            "clauses".into(),
            plan.clauses
                .iter()
                .map(|&clause| to_json(program, clause))
                .collect(),
        );
    }
    fields.into()
}
