//! The updating opcodes that have no children, under Glimmer's names.

use alloc::boxed::Box;

use super::{Environment, ModifierDefinition, ModifierId, Source, UpdateDynamicAttribute};
use crate::counts::Meter;
use crate::dom::{Context, EditOp, NodeId, Text};
use crate::dump::Describe;
use crate::program::{AppendRoutine, ContentType};
use crate::reactive::{Reference, Revision, Tag};
use crate::{Arguments, Tracker, Value};

pub(crate) trait Leaf: Into<AnyLeaf> + Describe + 'static {
    /// Consumes the tags of all that it depends on, whether or not anything has changed.
    fn evaluate<M: Meter>(&mut self, env: &mut Environment) -> Outcome;
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[must_use]
pub(crate) enum Outcome {
    Current,
    /// The enclosing block must be rebuilt. From a text hole: it must become a block.
    Stale,
}

impl Outcome {
    #[inline]
    fn unless(holds: bool) -> Self {
        if holds { Self::Current } else { Self::Stale }
    }
}

pub(crate) struct Assert {
    pub source: Source,
    pub last: Value,
}

impl Leaf for Assert {
    #[inline]
    fn evaluate<M: Meter>(&mut self, env: &mut Environment) -> Outcome {
        // Ember's `!==` rebuilds a NaN on every pass that reaches it, which no routed write could match.
        Outcome::unless(env.read::<M>(&self.source).is_same_key(&self.last))
    }
}

pub(crate) struct AssertFilter {
    pub source: Source,
    pub filter: Filter,
    pub last: u8,
}

#[derive(Clone, Copy)]
pub(crate) enum Filter {
    ContentType,
    /// For `{{this.f argument}}`, where anything but a component or a primitive is a helper.
    DynamicContentType,
    IsEmpty,
    IsTruthy,
}

impl Filter {
    #[inline]
    pub fn apply(self, value: &Value, tracker: &Tracker) -> u8 {
        let content_type = match (self, value) {
            (Self::IsEmpty, _) => return value.is_nullish().into(),
            (Self::IsTruthy, _) => return value.is_truthy(tracker).into(),
            (_, Value::Component(_)) => ContentType::Component,
            (_, Value::Function(_)) => ContentType::Helper,
            (Self::DynamicContentType, _) if !value.is_primitive() => ContentType::Helper,
            (_, Value::Safe(_)) => ContentType::SafeString,
            (_, Value::Node(node)) if node.is_fragment => ContentType::Fragment,
            (_, Value::Node(_)) => ContentType::Node,
            _ => ContentType::String,
        };
        content_type as u8
    }
}

impl Leaf for AssertFilter {
    #[inline]
    fn evaluate<M: Meter>(&mut self, env: &mut Environment) -> Outcome {
        Outcome::unless(
            self.filter
                .apply(&env.read::<M>(&self.source), &env.tracker)
                == self.last,
        )
    }
}

pub(crate) struct DynamicTextContent {
    pub source: Source,
    pub node: NodeId,
    pub last: Value,
}

impl DynamicTextContent {
    /// A value whose text cannot change later, to compare the next one with.
    #[inline]
    pub fn printable(value: Value, tracker: &Tracker) -> Value {
        if value.is_primitive() {
            value
        } else {
            value.to_text(tracker).into()
        }
    }

    /// Writes the node only if the text differs from the last.
    #[inline]
    fn show(value: Value, node: NodeId, last: &mut Value, env: &mut Environment) {
        if value.is_same_key(last) {
            return;
        }
        let Environment { dom, tracker, .. } = env;
        // Unequal values of one type never print alike.
        let is_same_type = core::mem::discriminant(&value) == core::mem::discriminant(last);
        value.with_text(tracker, |text| {
            if is_same_type || last.with_text(tracker, |last| last != text) {
                dom.edits
                    .push(EditOp::SetText, [node.0])
                    .push_text(Text::Inline(text));
            }
        });
        *last = value;
    }
}

impl Leaf for DynamicTextContent {
    #[inline]
    fn evaluate<M: Meter>(&mut self, env: &mut Environment) -> Outcome {
        let value = Self::printable(env.read::<M>(&self.source), &env.tracker);
        Self::show(value, self.node, &mut self.last, env);
        Outcome::Current
    }
}

/// `fused`'s `{{x}}`: a bare text node for as long as the value is a primitive.
pub(crate) struct TextHole {
    pub source: Source,
    pub node: NodeId,
    pub last: Value,
    /// These three are for the append block that it may become.
    pub routine: AppendRoutine,
    pub context: Context,
    pub depth: u16,
}

impl Leaf for TextHole {
    #[inline]
    fn evaluate<M: Meter>(&mut self, env: &mut Environment) -> Outcome {
        let value = env.read::<M>(&self.source);
        if !value.is_primitive() {
            self.source = Source::Reference(self.source.to_reference(value, env));
            return Outcome::Stale;
        }
        DynamicTextContent::show(value, self.node, &mut self.last, env);
        Outcome::Current
    }
}

/// `fused`'s HTML. New HTML takes the ids of the old, so the block round it need not be rebuilt.
pub(crate) struct HtmlHole {
    pub source: Source,
    pub bounds: [NodeId; 2],
    pub last: Value,
}

impl HtmlHole {
    /// As in Ember, it does not depend on what printing an array reads.
    pub fn insert(&self, env: &mut Environment) {
        let tracker = env.tracker.clone();
        tracker.untracked(|| env.insert_html(&self.last, self.bounds));
    }
}

impl Leaf for HtmlHole {
    fn evaluate<M: Meter>(&mut self, env: &mut Environment) -> Outcome {
        let value = env.read::<M>(&self.source);
        if !value.is_same_key(&self.last) {
            let [first, last] = self.bounds;
            let edits = &mut env.dom.edits;
            edits
                .push(EditOp::InsertAfter, [last.0])
                .push(EditOp::RemoveRange, [first.0, last.0]);
            self.last = value;
            self.insert(env);
            env.dom.edits.push(EditOp::PopCursor, []);
        }
        Outcome::Current
    }
}

pub(crate) struct UpdateModifier {
    pub modifier: ModifierId,
    pub tag: Tag,
    pub last_updated: Revision,
}

impl UpdateModifier {
    pub fn new<M: Meter>(modifier: ModifierId, tag: Tag, tracker: &Tracker) -> Self {
        tracker.consume(&tag);
        Self {
            modifier,
            last_updated: tag.value::<M>(tracker),
            tag,
        }
    }
}

impl Leaf for UpdateModifier {
    #[inline]
    fn evaluate<M: Meter>(&mut self, env: &mut Environment) -> Outcome {
        env.tracker.consume(&self.tag);
        let revision = self.tag.value::<M>(&env.tracker);
        if revision > self.last_updated {
            env.modifiers.schedule_update(self.modifier);
            self.last_updated = revision;
        }
        Outcome::Current
    }
}

/// `<div {{this.modifier}}>`. Any write behind the value makes a new instance.
pub(crate) struct UpdateDynamicModifier {
    pub instance: UpdateModifier,
    pub definition: Reference,
    pub arguments: Arguments,
    pub resolved_at: Revision,
}

impl UpdateDynamicModifier {
    /// The modifier that the value stands for, if any, and all its arguments.
    pub fn resolve(
        value: &Value,
        arguments: &Arguments,
        env: &Environment,
    ) -> (Option<ModifierDefinition>, Arguments) {
        let Value::Modifier(definition) = value else {
            if !value.is_primitive() {
                env.tracker.fail(value.wrong_type("a modifier"));
            }
            return Default::default();
        };
        let (name, arguments) = definition.resolve(arguments.clone());
        (env.resolver.modifier_named(name), arguments)
    }
}

impl Leaf for Box<UpdateDynamicModifier> {
    fn evaluate<M: Meter>(&mut self, env: &mut Environment) -> Outcome {
        let value = self.definition.read::<M>(&env.tracker);
        if self
            .definition
            .changed_since::<M>(self.resolved_at, &env.tracker)
        {
            let (definition, arguments) =
                UpdateDynamicModifier::resolve(&value, &self.arguments, env);
            let id = self.instance.modifier;
            let tag = env.replace_modifier(id, definition, arguments);
            self.instance = UpdateModifier::new::<M>(id, tag, &env.tracker);
            self.resolved_at = env.tracker.revision();
        }
        self.instance.evaluate::<M>(env)
    }
}

/// Any leaf, for updaters that dispatch with a switch.
#[derive(derive_more::From)]
pub(crate) enum AnyLeaf {
    Assert(Assert),
    AssertFilter(AssertFilter),
    Text(DynamicTextContent),
    TextHole(TextHole),
    HtmlHole(HtmlHole),
    Attribute(UpdateDynamicAttribute),
    Modifier(UpdateModifier),
    DynamicModifier(Box<UpdateDynamicModifier>),
}

impl AnyLeaf {
    /// `None` for a modifier. A leaf whose source gives a primitive reads nothing else.
    #[inline]
    pub fn source(&self) -> Option<&Source> {
        match self {
            Self::Assert(Assert { source, .. })
            | Self::AssertFilter(AssertFilter { source, .. })
            | Self::Text(DynamicTextContent { source, .. })
            | Self::TextHole(TextHole { source, .. })
            | Self::HtmlHole(HtmlHole { source, .. })
            | Self::Attribute(UpdateDynamicAttribute { source, .. }) => Some(source),
            Self::Modifier(_) | Self::DynamicModifier(_) => None,
        }
    }

    /// `evaluate`, for an updater that knows an input to have been written.
    #[inline(always)]
    pub fn evaluate_dirty<M: Meter>(&mut self, env: &mut Environment) -> Outcome {
        match self {
            Self::Attribute(leaf) => leaf.update::<M>(env),
            _ => self.evaluate::<M>(env),
        }
    }

    #[inline]
    pub fn evaluate<M: Meter>(&mut self, env: &mut Environment) -> Outcome {
        match self {
            Self::Assert(leaf) => leaf.evaluate::<M>(env),
            Self::AssertFilter(leaf) => leaf.evaluate::<M>(env),
            Self::Text(leaf) => leaf.evaluate::<M>(env),
            Self::TextHole(leaf) => leaf.evaluate::<M>(env),
            Self::HtmlHole(leaf) => leaf.evaluate::<M>(env),
            Self::Attribute(leaf) => leaf.evaluate::<M>(env),
            Self::Modifier(leaf) => leaf.evaluate::<M>(env),
            Self::DynamicModifier(leaf) => leaf.evaluate::<M>(env),
        }
    }
}
