//! Plans in the spike's JSON form.

use planlab_runtime::program::{PlanId, SlotId, SlotKind};
use planlab_runtime::{Lowering, Program};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value as Json, json};

use super::{Each, routines, to_text};

const LEGEND: &str = "Kinds: 1 leaf, 2 multi, 3 guard, 4 guard-end, 5 block, 6 list, 7 call.";

/// The root template's plan, as `{kinds, children, links, size}`. A program for `base` has none.
pub fn plan_json(program: &Program) -> Option<Json> {
    routine_plan_json(program, "template")
}

/// The plan of a routine, by the name that `plans` gives it: `cautious-append`, `component Row`.
pub fn routine_plan_json(program: &Program, name: &str) -> Option<Json> {
    let (handle, _) = routines(program).find(|(_, known)| known == name)?;
    (program.lowering != Lowering::Opcodes)
        .then(|| json!(PlanView(program, program.routine(handle).plan)))
}

/// The plan of every routine, one a line.
pub fn plans(program: &Program) -> Option<String> {
    if program.lowering == Lowering::Opcodes {
        return None;
    }
    let lines = routines(program).map(|(handle, name)| {
        format!(
            "{name}\n{}\n\n",
            to_text(&PlanView(program, program.routine(handle).plan))
        )
    });
    Some(lines.chain([format!("{LEGEND}\n")]).collect())
}

/// Written straight from the program, since an instance repeats a plan for each of its blocks.
pub(super) struct PlanView<'a>(pub &'a Program, pub PlanId);

impl Serialize for PlanView<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (program, plan) = (self.0, self.0.plan(self.1));
        // A text hole names the block that it may become, which is no child of this plan.
        let child = |(kind, &child)| {
            matches!(kind, &SlotKind::Block | &SlotKind::List).then_some(PlanView(program, child))
        };
        let link = |&link: &SlotId| {
            if link == SlotId::NONE {
                -1
            } else {
                i64::from(link.0)
            }
        };
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("kinds", &Each(plan.kinds.iter().map(|&kind| kind as u8)))?;
        fields.serialize_entry(
            "children",
            &Each(plan.kinds.iter().zip(&plan.children).map(child)),
        )?;
        fields.serialize_entry("links", &Each(plan.links.iter().map(link)))?;
        fields.serialize_entry("size", &plan.size())?;
        if !plan.clauses.is_empty() {
            let clauses = plan.clauses.iter().map(|&clause| PlanView(program, clause));
            fields.serialize_entry("clauses", &Each(clauses))?;
        }
        fields.end()
    }
}
