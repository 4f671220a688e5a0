//! What an updater has recorded, in the spike's one-line form and its object form.

use std::fmt;
use std::rc::Rc;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::plans::PlanView;
use super::{Each, to_text};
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
    pub fn to_json(&self) -> String {
        to_text(&Record(&self.program, &self.root))
    }
}

struct Record<'a>(&'a Program, &'a Dump);

impl Serialize for Record<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(program, dump) = self;
        let record = |dump| Record(program, dump);
        let (kind, plan, slots) = match dump {
            Dump::Hole => return serializer.serialize_none(),
            Dump::Leaf(leaf) => return leaf.serialize(serializer),
            Dump::Multi(slots) | Dump::Nested(Nested::Root, None, slots) => {
                return serializer.collect_seq(slots.iter().map(record));
            }
            Dump::Guard(_, class) => return serializer.collect_map([("$class", class)]),
            Dump::Nested(kind, plan, slots) => (kind, plan, slots),
        };
        let class: &[&str] = match kind {
            Nested::Root | Nested::Call => &[],
            Nested::Block => &["TryOpcode", "try", "<Closure>", "<ResettableBlockImpl>"],
            Nested::Item => &[
                "ListItemOpcode",
                "try",
                "<Closure>",
                "<ResettableBlockImpl>",
            ],
            Nested::List => &[
                "ListBlockOpcode",
                "list-block",
                "<Closure>",
                "<AppendingBlockList>",
            ],
        };
        let mut fields = serializer.serialize_map(None)?;
        for (key, value) in ["$class", "type", "state", "bounds"].iter().zip(class) {
            fields.serialize_entry(key, value)?;
        }
        if let Some(plan) = plan {
            fields.serialize_entry("plan", &PlanView(program, *plan))?;
        }
        let key = if plan.is_some() { "slots" } else { "children" };
        fields.serialize_entry(key, &Each(slots.iter().map(record)))?;
        fields.end()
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
