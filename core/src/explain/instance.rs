//! What an updater has recorded, in the spike's one-line form and its object form.

use std::fmt;
use std::rc::Rc;

use serde_json::{Map, Value as Json, json};

use super::plans;
use crate::Program;
use crate::updaters::{Dump, Nested};

/// Displays as `[leaf call[block[leaf - - leaf]]]`, where `-` is a hole.
pub struct Instance {
    root: Dump,
    program: Rc<Program>,
}

impl Instance {
    pub(crate) fn new(root: Dump, program: Rc<Program>) -> Self {
        Self { root, program }
    }

    /// `{plan, slots}`, or under `base` the list of opcodes.
    pub fn to_json(&self) -> Json {
        self.json(&self.root)
    }

    fn json(&self, dump: &Dump) -> Json {
        let all = |dumps: &[Dump]| dumps.iter().map(|dump| self.json(dump)).collect::<Json>();
        let (kind, plan, slots) = match dump {
            Dump::Hole => return Json::Null,
            Dump::Leaf(leaf) => return leaf.clone(),
            Dump::Multi(slots) | Dump::Nested(Nested::Root, None, slots) => return all(slots),
            Dump::Guard(_, class) => return json!({"$class": class}),
            Dump::Nested(kind, plan, slots) => (kind, plan, slots),
        };
        let mut fields = Map::new();
        let class = match kind {
            Nested::Root | Nested::Call => None,
            Nested::Block => Some(["TryOpcode", "try", "<Closure>", "<ResettableBlockImpl>"]),
            Nested::Item => Some([
                "ListItemOpcode",
                "try",
                "<Closure>",
                "<ResettableBlockImpl>",
            ]),
            Nested::List => Some([
                "ListBlockOpcode",
                "list-block",
                "<Closure>",
                "<AppendingBlockList>",
            ]),
        };
        for (key, value) in ["$class", "type", "state", "bounds"]
            .into_iter()
            .zip(class.into_iter().flatten())
        {
            fields.insert(key.into(), value.into());
        }
        if let Some(plan) = plan {
            fields.insert("plan".into(), plans::to_json(&self.program, *plan));
        }
        fields.insert(
            if plan.is_some() { "slots" } else { "children" }.into(),
            all(slots),
        );
        fields.into()
    }
}

impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_dump(&self.root, f)
    }
}

fn write_dump(dump: &Dump, f: &mut fmt::Formatter) -> fmt::Result {
    let (word, slots) = match dump {
        Dump::Hole => return f.write_str("-"),
        Dump::Leaf(_) => return f.write_str("leaf"),
        Dump::Guard(word, _) => return f.write_str(word),
        Dump::Multi(slots) => ("multi", slots),
        Dump::Nested(Nested::Root, _, slots) => ("", slots),
        Dump::Nested(Nested::Call, _, slots) => ("call", slots),
        Dump::Nested(Nested::Block, _, slots) => ("block", slots),
        Dump::Nested(Nested::List, _, slots) => ("list", slots),
        Dump::Nested(Nested::Item, _, slots) => ("item", slots),
    };
    write!(f, "{word}[")?;
    for (index, slot) in slots.iter().enumerate() {
        f.write_str(if index == 0 { "" } else { " " })?;
        write_dump(slot, f)?;
    }
    f.write_str("]")
}
