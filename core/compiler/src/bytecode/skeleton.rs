//! `fused`'s lowering of an element: its static part becomes a skeleton, and the rest holes.
//!
//! Holes are filled in document order, so a clone ends up exactly as the VM would have built it.

use planlab_runtime::dom::WalkStep;
use planlab_runtime::program::{AppendRoutine, BoundId, Op, Part, Skeleton};
use rustc_hash::FxHashSet;

use super::nodes::{Element, Node};
use super::statements::Append;
use super::{Compiler, Result};
use crate::wire::{Attribute, AttributeValue, Expression, Statement, descend};

/// Elements that act, or keep state, before they are inserted, or whose children a clone would see too early.
const BUILT_ONE_BY_ONE: [&str; 9] = [
    "audio", "embed", "iframe", "object", "option", "script", "select", "template", "video",
];

/// Properties that replace an element's children, which Ember has not yet appended when it sets them.
const CONTENT_PROPERTIES: [&str; 8] = [
    "defaultvalue",
    "innerhtml",
    "innertext",
    "outerhtml",
    "outertext",
    "text",
    "textcontent",
    "value",
];

impl<'a> Element<'a> {
    fn plain_attributes(&self) -> impl Iterator<Item = &'a Attribute> + use<'a> {
        self.attributes
            .iter()
            .filter_map(|statement| match statement {
                Statement::Attribute(attribute) => Some(attribute),
                _ => None,
            })
    }

    /// Whether setting its attributes in order, on a clone, is the same as building it.
    pub fn can_be_cloned(&self) -> bool {
        let is_one_of =
            |names: &[&str], name: &str| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        let mut seen = FxHashSet::default();
        let mut follows_type = false;
        let attributes_commute = self.plain_attributes().all(|attribute| {
            let is_dynamic = matches!(attribute.value, AttributeValue::Dynamic { .. });
            let replaces_children = is_dynamic
                && !self.children.is_empty()
                && is_one_of(&CONTENT_PROPERTIES, &attribute.name);
            let would_move =
                std::mem::replace(&mut follows_type, self.defers && attribute.name == "type");
            seen.insert(attribute.name.to_ascii_lowercase()) && !replaces_children && !would_move
        });
        attributes_commute
            && !self.tag.contains('-')
            && !is_one_of(&BUILT_ONE_BY_ONE, self.tag)
            && self
                .attributes
                .iter()
                .all(|it| matches!(it, Statement::Attribute(_) | Statement::Modifier(_)))
    }
}

/// What a child of a skeleton's element is to the skeleton.
enum Child<'n, 'a> {
    Static(Part),
    TextHole(&'a Expression, AppendRoutine),
    Element(&'n Element<'a>),
    /// Not in the skeleton: rendered at a cursor.
    Dynamic(&'n Node<'a>),
}

#[derive(Default)]
struct Builder {
    skeleton: Skeleton,
    bound_count: u32,
    /// Child indexes from the skeleton's element, to the present node and to the last bound one.
    path: Vec<u32>,
    walked: Vec<u32>,
}

impl Builder {
    /// Gives the present node an id in each clone, and its index among those that have one.
    fn bind(&mut self) -> BoundId {
        let shared = self
            .path
            .iter()
            .zip(&self.walked)
            .take_while(|(a, b)| a == b)
            .count();
        let mut step = |step: WalkStep, times: usize| {
            self.skeleton
                .walk
                .extend(std::iter::repeat_n(step as u8, times))
        };
        step(
            WalkStep::Parent,
            self.walked.len().saturating_sub(shared + 1),
        );
        for (level, &index) in self.path.iter().enumerate().skip(shared) {
            let from = self.walked.get(level).filter(|_| level == shared);
            step(WalkStep::FirstChild, from.is_none().into());
            step(WalkStep::NextSibling, (index - from.unwrap_or(&0)) as usize);
        }
        step(WalkStep::Bind, 1);
        self.walked.clone_from(&self.path);
        self.skeleton.parts.push(Part::Bind);
        self.bound_count += 1;
        BoundId(self.bound_count - 1)
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn skeleton(&mut self, element: &Element<'a>) -> Result {
        let index = self.program.skeletons.len();
        self.program.skeletons.push(Skeleton::default());
        self.emit(Op::CloneSkeleton, [index as u32]);
        let mut builder = Builder::default();
        self.skeleton_element(element, true, &mut builder)?;
        self.emit(Op::CloseSkeleton, []);
        self.program.skeletons[index] = builder.skeleton;
        Ok(())
    }

    fn classify_child<'n>(&mut self, node: &'n Node<'a>) -> Child<'n, 'a> {
        match node {
            Node::Element(element) if element.can_be_cloned() => Child::Element(element),
            Node::Other(Statement::Comment(text)) => Child::Static(Part::Comment(self.name(text))),
            Node::Other(Statement::Append { value, trusting }) => {
                match self.classify_append(value, *trusting) {
                    Append::Text(text) => Child::Static(Part::Text(text)),
                    Append::Value(value, routine) if self.is_text_hole(routine) => {
                        Child::TextHole(value, routine)
                    }
                    _ => Child::Dynamic(node),
                }
            }
            _ => Child::Dynamic(node),
        }
    }

    fn skeleton_element(
        &mut self,
        element: &Element<'a>,
        needs_id: bool,
        builder: &mut Builder,
    ) -> Result {
        let children: Vec<_> = element
            .children
            .iter()
            .map(|child| self.classify_child(child))
            .collect();
        builder
            .skeleton
            .parts
            .push(Part::Open(self.name(element.tag)));
        // An attribute goes after those that are already there, so only the leading static ones are cloned.
        let mut holes = element.attributes;
        while let [
            Statement::Attribute(
                attribute @ Attribute {
                    value: AttributeValue::Static(value),
                    ..
                },
            ),
            rest @ ..,
        ] = holes
        {
            let (name, namespace) = self.attribute_name(attribute);
            builder.skeleton.parts.push(Part::Attribute {
                name,
                value: self.name(value),
                namespace,
            });
            holes = rest;
        }
        let needs_id = needs_id
            || !holes.is_empty()
            || children
                .iter()
                .any(|child| matches!(child, Child::Dynamic(_)));
        let node = needs_id.then(|| builder.bind());
        let is_entered = match node {
            Some(node) => self.attribute_holes(holes, element.tag, node)?,
            None => false,
        };
        self.skeleton_children(&children, node, builder)?;
        if is_entered {
            self.emit(Op::EndElementHole, []);
        }
        builder.skeleton.parts.push(Part::Close);
        Ok(())
    }

    /// Gives whether it emitted `ElementHole`, which the VM's own instructions need.
    fn attribute_holes(
        &mut self,
        holes: &'a [Statement],
        tag: &str,
        node: BoundId,
    ) -> Result<bool> {
        let modifiers = holes.iter().filter_map(|hole| match hole {
            Statement::Modifier(call) => Some(call),
            _ => None,
        });
        // All or none, since listeners fire in the order added and a modifier adds its own later.
        let listeners: Option<Vec<_>> = modifiers
            .map(|call| self.permanent_listener(call))
            .collect();
        let is_static = |hole: &Statement| {
            matches!(
                hole,
                Statement::Attribute(Attribute {
                    value: AttributeValue::Static(_),
                    ..
                })
            )
        };
        let is_entered = listeners.is_none() || holes.iter().any(is_static);
        if is_entered {
            self.emit(Op::ElementHole, [node.0]);
        }
        for hole in holes {
            match hole {
                Statement::Attribute(
                    attribute @ Attribute {
                        value: AttributeValue::Dynamic { value, .. },
                        ..
                    },
                ) => {
                    let operands = [
                        node.0,
                        self.hole_source(value)?,
                        self.rule_for(attribute, Some(tag)),
                    ];
                    self.emit(Op::AttributeHole, operands);
                }
                Statement::Attribute(attribute) => self.attribute(attribute, Some(tag))?,
                Statement::Modifier(call) if listeners.is_none() => self.modifier(call)?,
                _ => {}
            }
        }
        for (event, function) in listeners.unwrap_or_default() {
            let operands = [node.0, self.add_expression(function), self.name(event).0];
            self.emit(Op::ListenerHole, operands);
        }
        Ok(is_entered)
    }

    fn skeleton_children(
        &mut self,
        children: &[Child<'_, 'a>],
        parent: Option<BoundId>,
        builder: &mut Builder,
    ) -> Result {
        let is_dynamic = |child: &Child| matches!(child, Child::Dynamic(_));
        let mut runs = children
            .chunk_by(|a, b| is_dynamic(a) && is_dynamic(b))
            .peekable();
        // Dynamic content goes before the next node of the skeleton, which so needs an id.
        let mut is_anchor = false;
        let level = builder.path.len();
        builder.path.push(0);
        while let Some(run) = runs.next() {
            match &run[0] {
                Child::Dynamic(_) => {
                    let next = runs.peek().map(|_| BoundId(builder.bound_count));
                    self.content_hole(run, parent, next)?;
                    is_anchor = true;
                    continue;
                }
                Child::Static(part) => {
                    builder.skeleton.parts.push(*part);
                    if is_anchor {
                        builder.bind();
                    }
                }
                Child::TextHole(value, routine) => {
                    builder.skeleton.parts.push(Part::Text(self.name("")));
                    self.text_hole(Some(builder.bind()), value, *routine)?;
                }
                Child::Element(element) => {
                    descend(|| self.skeleton_element(element, is_anchor, builder))?
                }
            }
            is_anchor = false;
            builder.path[level] += 1;
        }
        builder.path.pop();
        Ok(())
    }

    fn content_hole(
        &mut self,
        run: &[Child<'_, 'a>],
        parent: Option<BoundId>,
        next: Option<BoundId>,
    ) -> Result {
        self.emit(Op::ContentHole, [parent, next].map(BoundId::to_word));
        for child in run {
            if let Child::Dynamic(node) = child {
                self.node(node)?;
            }
        }
        self.emit(Op::EndContentHole, []);
        Ok(())
    }
}
