//! An updater's records as plain data, for `explain`.

use serde_json::{Value as Json, json};

use crate::Value;
use crate::program::PlanId;
use crate::render::{
    AnyLeaf, Assert, AssertFilter, BlockId, DynamicTextContent, Environment, Filter, HtmlHole,
    TextHole, UpdateDynamicAttribute, UpdateDynamicModifier, UpdateModifier,
};

pub(crate) enum Dump {
    Hole,
    /// The spike's object form of it.
    Leaf(Json),
    Multi(Vec<Dump>),
    /// Its word in the one-line form, and its class.
    Guard(&'static str, &'static str),
    /// With no plan, a list of opcodes or of items.
    Nested(Nested, Option<PlanId>, Vec<Dump>),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Nested {
    Root,
    Call,
    Block,
    List,
    Item,
}

impl Dump {
    pub(super) fn list(
        list: BlockId,
        env: &Environment,
        item: impl FnMut(BlockId) -> Dump,
    ) -> Self {
        Self::Nested(
            Nested::List,
            None,
            env.tree
                .list(list)
                .items
                .iter()
                .copied()
                .map(item)
                .collect(),
        )
    }
}

pub(crate) trait Describe {
    fn describe(&self, env: &Environment) -> Dump;
}

const REFERENCE: &str = "<ReferenceImpl>";

fn json_of(value: &Value) -> Json {
    match value {
        Value::Undefined | Value::Null => Json::Null,
        Value::Bool(flag) => json!(flag),
        Value::Number(number) => json!(number),
        Value::String(text) => json!(**text),
        _ => json!("<Object>"),
    }
}

impl Describe for Assert {
    fn describe(&self, _: &Environment) -> Dump {
        Dump::Leaf(json!({"$class": "Assert", "last": json_of(&self.last), "ref": REFERENCE}))
    }
}

impl Describe for AssertFilter {
    fn describe(&self, _: &Environment) -> Dump {
        let last = match self.filter {
            Filter::ContentType | Filter::DynamicContentType => json!(self.last),
            Filter::IsEmpty | Filter::IsTruthy => json!(self.last != 0),
        };
        Dump::Leaf(json!({"$class": "AssertFilter", "last": last, "ref": REFERENCE}))
    }
}

impl Describe for DynamicTextContent {
    fn describe(&self, env: &Environment) -> Dump {
        let last = self.last.to_text(&env.tracker);
        Dump::Leaf(
            json!({"$class": "DynamicTextContent", "node": "<Text>", "reference": REFERENCE, "lastValue": last}),
        )
    }
}

impl Describe for TextHole {
    fn describe(&self, env: &Environment) -> Dump {
        Dump::Leaf(
            json!({"$class": "TextHole", "node": "<Text>", "lastValue": self.last.to_text(&env.tracker)}),
        )
    }
}

impl Describe for HtmlHole {
    fn describe(&self, env: &Environment) -> Dump {
        Dump::Leaf(json!({"$class": "HtmlHole", "lastValue": self.last.to_text(&env.tracker)}))
    }
}

impl Describe for UpdateDynamicAttribute {
    fn describe(&self, env: &Environment) -> Dump {
        Dump::Leaf(
            json!({"$class": "UpdateDynamicAttributeOpcode", "name": self.name(env), "updateRef": REFERENCE}),
        )
    }
}

fn modifier(class: &str, leaf: &UpdateModifier) -> Dump {
    Dump::Leaf(
        json!({"$class": class, "lastUpdated": leaf.last_updated, "tag": "<MonomorphicTagImpl>", "modifier": "<Object>"}),
    )
}

impl Describe for UpdateModifier {
    fn describe(&self, _: &Environment) -> Dump {
        modifier("UpdateModifierOpcode", self)
    }
}

impl Describe for Box<UpdateDynamicModifier> {
    fn describe(&self, _: &Environment) -> Dump {
        modifier("UpdateDynamicModifierOpcode", &self.instance)
    }
}

impl Describe for AnyLeaf {
    fn describe(&self, env: &Environment) -> Dump {
        match self {
            Self::Assert(leaf) => leaf.describe(env),
            Self::AssertFilter(leaf) => leaf.describe(env),
            Self::Text(leaf) => leaf.describe(env),
            Self::TextHole(leaf) => leaf.describe(env),
            Self::HtmlHole(leaf) => leaf.describe(env),
            Self::Attribute(leaf) => leaf.describe(env),
            Self::Modifier(leaf) => leaf.describe(env),
            Self::DynamicModifier(leaf) => leaf.describe(env),
        }
    }
}
