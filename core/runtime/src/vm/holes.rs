//! `fused`'s instructions: clone a skeleton, then fill each of its holes.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use super::{Machine, pop, top};
use crate::dom::{Context, EditOp, Name, Namespace, NodeId, Text};
use crate::program::{AppendRoutine, BoundId, NONE, Op, Part};
use crate::reactive::{Reference, Scope};
use crate::render::{
    BlockId, Bound, Closure, Filter, HtmlHole, Role, Source, TextHole, UpdateDynamicAttribute,
};
use crate::updaters::Updater;
use crate::{Arguments, Program};

#[derive(Default)]
pub(super) struct Skeletons {
    /// By skeleton and context, since one template may render as HTML and as SVG.
    defined: Vec<Option<Definition>>,
    host_count: u32,
    /// The bound nodes of every open clone, and where each clone's begin.
    nodes: Vec<BoundNode>,
    open: Vec<usize>,
    /// For each expression, as `Source::of_hole` keeps it.
    last_roots: Vec<usize>,
}

struct Definition {
    host_id: u32,
    nodes: Box<[BoundNode]>,
}

#[derive(Clone, Copy)]
struct BoundNode {
    id: NodeId,
    namespace: Namespace,
    /// Of an element's children, or of a text node itself.
    context: Context,
}

impl<U: Updater> Machine<U> {
    #[inline(always)]
    pub(super) fn execute_hole(&mut self, op: Op, operands: &[u32], program: &Program) {
        let operand = |index: usize| operands[index];
        match op {
            Op::CloneSkeleton => self.clone_skeleton(operand(0) as usize, program),
            Op::CloseSkeleton => {
                let base = pop(&mut self.skeletons.open);
                self.skeletons.nodes.truncate(base);
                self.close_element();
            }
            Op::TextHole => self.text_hole(BoundId::from_word(operand(0)), operand(1), operand(2)),
            Op::EndTextHole => {
                self.pop_frame();
                if operand(0) != NONE {
                    self.end_content_hole();
                }
            }
            Op::HtmlHole => {
                let source = Source::Reference(self.pop());
                let bounds = [self.next_node(true), self.next_node(true)];
                self.record(|env| {
                    let last = env.read::<U::Meter>(&source);
                    let hole = HtmlHole {
                        source,
                        bounds,
                        last,
                    };
                    hole.insert(env);
                    Some(hole)
                });
            }
            Op::AttributeHole => {
                let owner = self.current_block();
                let (node, source) = (self.bound(BoundId(operand(0))), self.source(operand(1)));
                self.record(|env| {
                    UpdateDynamicAttribute::render::<U::Meter>(
                        source,
                        operand(2),
                        node.namespace,
                        owner,
                        env,
                        |_, _| node.id,
                    )
                });
            }
            Op::ListenerHole => {
                let (node, source) = (self.bound(BoundId(operand(0))), self.source(operand(1)));
                self.env
                    .listen_lazily(node.id, Name(operand(2)), source, self.current_block());
            }
            Op::ConditionHole => {
                let source = self.condition(operand(1));
                let holds = self.assert_filter(source, Filter::IsTruthy) != 0;
                self.jump_if(!holds, operand(0));
            }
            Op::ElementHole => {
                let node = self.bound(BoundId(operand(0)));
                self.push_element(node.id, Name(NONE), node.namespace, node.context);
            }
            Op::EndElementHole => self.pop_element(),
            Op::ContentHole => {
                let parent = self.bound(BoundId(operand(0)));
                let (op, node) = match BoundId::from_word(operand(1)) {
                    None => (EditOp::AppendTo, parent),
                    Some(next) => (EditOp::InsertBefore, self.bound(next)),
                };
                self.env.dom.edits.push(op, [node.id.0]);
                self.push_container(parent.id, parent.context);
            }
            Op::EndContentHole => self.end_content_hole(),
            _ => unreachable!("the VM's own match has every other instruction"),
        }
    }

    fn end_content_hole(&mut self) {
        self.env.dom.edits.push(EditOp::PopCursor, []);
        self.pop_element();
    }

    #[inline]
    fn bound(&self, node: BoundId) -> BoundNode {
        self.skeletons.nodes[top(&self.skeletons.open) + node.0 as usize]
    }

    #[inline]
    fn source(&mut self, expression: u32) -> Source {
        match expression {
            NONE => Source::Reference(self.pop()),
            _ => {
                let roots = &mut self.skeletons.last_roots;
                if roots.is_empty() {
                    roots.resize(self.env.program.expressions.len(), 0);
                }
                Source::of_hole(
                    expression,
                    top(&self.scopes),
                    &mut roots[expression as usize],
                    &self.env,
                )
            }
        }
    }

    /// A condition that may call a helper is kept by its block, as under `base`. Otherwise
    /// each change of branch would call that helper a second time.
    #[inline]
    fn condition(&mut self, expression: u32) -> Source {
        let block = self.current_block();
        let is_kept = self.env.resolver.has_shadows()
            && matches!(&self.env.tree[block].role, Role::Try(closure) if closure.captured.is_some());
        let source = self.source(if is_kept { NONE } else { expression });
        if self.env.resolver.has_shadows()
            && let Source::Reference(reference) = &source
            && let Role::Try(closure) = &mut self.env.tree[block].role
        {
            closure.captured = Some(reference.clone());
        }
        source
    }

    /// The skeleton's own element is always its first bound node.
    fn clone_skeleton(&mut self, skeleton: usize, program: &Program) {
        let key = skeleton * Context::COUNT + self.context as usize;
        if self.skeletons.defined.get(key).is_none_or(Option::is_none) {
            self.define_skeleton(key, skeleton, program);
        }
        let Skeletons {
            defined,
            nodes,
            open,
            ..
        } = &mut self.skeletons;
        let Some(definition) = &defined[key] else {
            unreachable!("it has just been defined")
        };
        let (base, owner) = (nodes.len(), &mut self.env.tree[top(&self.blocks).id].nodes);
        let dom = &mut self.env.dom;
        nodes.extend(definition.nodes.iter().map(|node| BoundNode {
            id: dom.allocate(owner),
            ..*node
        }));
        let edit = dom.edits.push(
            EditOp::CloneSkeleton,
            [definition.host_id, definition.nodes.len() as u32],
        );
        edit.push_words(nodes[base..].iter().map(|node| node.id.0));
        open.push(base);
        let root = nodes[base];
        self.did_append(Bound::Node(root.id));
        self.push_container(root.id, root.context);
    }

    /// Built node by node, because `innerHTML` would add a `tbody` and merge texts.
    #[cold]
    fn define_skeleton(&mut self, key: usize, skeleton: usize, program: &Program) {
        let (skeleton, dom) = (&program.skeletons[skeleton], &mut self.env.dom);
        let mut open = vec![(Namespace::Html, self.context)];
        let mut nodes = Vec::new();
        for part in &skeleton.parts {
            let (namespace, context) = *top(&open);
            match *part {
                Part::Open(tag) => {
                    open.push(context.open(tag));
                    dom.open_element(tag, top(&open).0);
                }
                Part::Attribute {
                    name,
                    value,
                    namespace,
                } => {
                    let value = dom.interned(value);
                    dom.set_attribute(NodeId::NONE, name, namespace, value);
                }
                Part::Close if open.len() == 2 => {}
                Part::Close => {
                    open.pop();
                    dom.edits.push(EditOp::CloseElement, []);
                }
                Part::Text(text) => dom.static_node(EditOp::Text, NodeId::NONE, text),
                Part::Comment(text) => dom.static_node(EditOp::Comment, NodeId::NONE, text),
                Part::Bind => nodes.push(BoundNode {
                    id: NodeId::NONE,
                    namespace,
                    context,
                }),
            }
        }
        let edit = dom
            .edits
            .push(EditOp::DefineSkeleton, [skeleton.walk.len() as u32]);
        edit.push_words(skeleton.walk.iter().map(|&step| step.into()));
        let Skeletons {
            defined,
            host_count,
            ..
        } = &mut self.skeletons;
        defined.resize_with(defined.len().max(key + 1), || None);
        defined[key] = Some(Definition {
            host_id: *host_count,
            nodes: nodes.into(),
        });
        *host_count += 1;
    }

    /// Outside a skeleton the hole makes its own text node.
    fn text_hole(&mut self, node: Option<BoundId>, expression: u32, routine: u32) {
        let source = self.source(expression);
        let bound = node.map(|node| self.bound(node));
        let (owner, depth) = (self.current_block(), self.depth() as u16);
        let context = bound.map_or(self.context, |node| node.context);
        let routine = AppendRoutine::from_repr(routine as u8).unwrap_or(AppendRoutine::Cautious);
        let mut shown = Ok(NodeId::NONE);
        self.record(|env| {
            let last = env.read::<U::Meter>(&source);
            if !last.is_primitive() {
                shown = Err(source.to_reference(last, env));
                return None;
            }
            let (op, node) = bound.map_or_else(
                || (EditOp::Text, env.allocate_node(owner)),
                |node| (EditOp::SetText, node.id),
            );
            last.with_text(&env.tracker, |text| {
                env.dom
                    .edits
                    .push(op, [node.0])
                    .push_text(Text::Inline(text))
            });
            shown = Ok(node);
            (!source.is_constant()).then_some(TextHole {
                source,
                node,
                last,
                routine,
                context,
                depth,
            })
        });
        match shown {
            Ok(node) => {
                self.did_append(Bound::Node(node));
                self.pc += Op::EndTextHole.size();
            }
            Err(value) => self.call_append_routine(value, routine, bound),
        }
    }

    /// Runs the routine with its block in the hole's own slot, and returns to `EndTextHole`.
    #[cold]
    fn call_append_routine(
        &mut self,
        value: Reference,
        routine: AppendRoutine,
        placeholder: Option<BoundNode>,
    ) {
        if let Some(BoundNode { id, context, .. }) = placeholder {
            self.env
                .dom
                .edits
                .push(EditOp::InsertAfter, [id.0])
                .push(EditOp::RemoveRange, [id.0, id.0]);
            self.push_container(NodeId::NONE, context);
        }
        self.stack.push(value);
        self.push_frame();
        let body = self.env.program.routine(routine as u32).address + Op::Enter.size();
        self.return_address = core::mem::replace(&mut self.pc, body);
        self.enter(true);
    }

    /// Makes an append block that stands where the hole's text node is. The caller rebuilds it.
    #[cold]
    pub fn block_for_text_hole(&mut self, hole: TextHole, owner: BlockId) -> BlockId {
        let Source::Reference(value) = hole.source else {
            unreachable!("a stale text hole has made its reference")
        };
        let env = &mut self.env;
        let closure = Closure {
            address: env.program.routine(hole.routine as u32).address + Op::Enter.size(),
            // An append routine names no variable.
            scope: Scope::template(env.resolver.undefined(), Arguments::default(), NONE, None),
            captured: Some(value),
            context: hole.context,
            depth: hole.depth.saturating_add(1),
        };
        let (id, text) = (
            env.tree.insert(Role::Try(closure), Some(owner)),
            Bound::Node(hole.node),
        );
        (env.tree[id].first, env.tree[id].last) = (text, text);
        let owner = &mut env.tree[owner];
        for bound in [&mut owner.first, &mut owner.last] {
            if *bound == text {
                *bound = Bound::Block(id);
            }
        }
        id
    }
}
