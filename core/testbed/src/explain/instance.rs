//! What an updater has recorded, in the spike's one-line form and its object form.

use std::fmt;

use planlab_runtime::dump::{Dump, Leaf, Nested, Records};
use planlab_runtime::stack::descend;
use planlab_runtime::{Program, Renderer, Value};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value as Json, json};

use super::plans::PlanView;
use super::{Each, to_text};

/// Displays as `[leaf call[block[leaf - - leaf]]]`, where `-` is a hole.
pub struct Instance(Records);

impl Instance {
    /// `None` unless `Variant::counting_engine` made the engine and it has rendered.
    pub fn of(engine: &dyn Renderer) -> Option<Self> {
        engine.records().map(Self)
    }

    /// `{plan, slots}`, or under `base` the list of opcodes.
    pub fn to_json(&self) -> String {
        to_text(&Record(&self.0.program, &self.0.root))
    }
}

fn leaf_json(leaf: &Leaf) -> Json {
    const REFERENCE: &str = "<ReferenceImpl>";
    let assertion = |class, last| json!({"$class": class, "last": last, "ref": REFERENCE});
    let modifier = |class, revision| json!({"$class": class, "lastUpdated": revision, "tag": "<MonomorphicTagImpl>", "modifier": "<Object>"});
    match leaf {
        Leaf::Assert(last) => assertion("Assert", value_json(last)),
        Leaf::AssertContentType(last) => assertion("AssertFilter", json!(last)),
        Leaf::AssertCondition(last) => assertion("AssertFilter", json!(last)),
        Leaf::Text(last) => {
            json!({"$class": "DynamicTextContent", "node": "<Text>", "reference": REFERENCE, "lastValue": last})
        }
        Leaf::TextHole(last) => json!({"$class": "TextHole", "node": "<Text>", "lastValue": last}),
        Leaf::HtmlHole(last) => json!({"$class": "HtmlHole", "lastValue": last}),
        Leaf::Attribute(name) => {
            json!({"$class": "UpdateDynamicAttributeOpcode", "name": name, "updateRef": REFERENCE})
        }
        Leaf::Modifier(revision) => modifier("UpdateModifierOpcode", revision),
        Leaf::DynamicModifier(revision) => modifier("UpdateDynamicModifierOpcode", revision),
    }
}

fn value_json(value: &Value) -> Json {
    match value {
        Value::Undefined | Value::Null => Json::Null,
        Value::Bool(flag) => json!(flag),
        Value::Number(number) => json!(number),
        Value::String(text) => json!(**text),
        _ => json!("<Object>"),
    }
}

struct Record<'a>(&'a Program, &'a Dump);

impl Serialize for Record<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(program, dump) = self;
        let record = |dump| Record(program, dump);
        let (kind, plan, slots) = match dump {
            Dump::Hole => return serializer.serialize_none(),
            Dump::Leaf(leaf) => return leaf_json(leaf).serialize(serializer),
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
        write_dump(&self.0.root, f)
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
        descend(|| write_dump(slot, f))?;
    }
    f.write_str("]")
}
