//! Opening and closing blocks, tracking their bounds, and rebuilding them.

use super::{Machine, pop, top};
use crate::dom::{Context, EditOp, NodeId, Text};
use crate::program::{Address, NONE};
use crate::reactive::{Reference, Scope};
use crate::render::{Assert, AssertFilter, BlockId, Bound, Closure, Filter, Role, Source};
use crate::updaters::Updater;
use crate::{Arguments, Value};

pub(super) struct OpenBlock {
    pub id: BlockId,
    /// How many elements were open when it began. Nodes at that level are its bounds.
    element_depth: usize,
}

impl<U: Updater> Machine<U> {
    pub fn render_root(&mut self, this: Value) -> BlockId {
        let routine = self.env.program.routine(self.env.program.root).clone();
        let this = Reference::constant(this, &self.env.tracker);
        let closure = Closure {
            address: routine.address,
            scope: Scope::template(this, Arguments::default(), NONE, None),
            captured: None,
            context: Context::Html,
            depth: 0,
        };
        let root = self.env.tree.insert(Role::Plain, None);
        self.env.dom.edits.push(EditOp::AppendToRoot, []);
        self.updater.open_root(root, routine.plan, &self.env);
        self.resume(root, closure);
        self.close_block();
        self.env.dom.edits.push(EditOp::PopCursor, []);
        root
    }

    /// Runs a body into an empty block, at the host's cursor.
    pub(super) fn resume(&mut self, block: BlockId, closure: Closure) {
        self.pc = closure.address;
        self.return_address = NONE;
        self.context = closure.context;
        self.base_depth = closure.depth.into();
        self.scopes.push(closure.scope);
        self.stack.extend(closure.captured);
        self.blocks.push(OpenBlock {
            id: block,
            element_depth: 0,
        });
        self.run();
    }

    /// What a failed assertion leads to: the block's content is destroyed, and its body runs again.
    #[inline(never)]
    pub fn rebuild(&mut self, block: BlockId) {
        let Role::Try(closure) = &self.env.tree[block].role else {
            unreachable!("an assertion stands first in a block that can run again")
        };
        let closure = closure.clone();
        let last = self.env.tree.last_node(block);
        self.env.dom.edits.push(EditOp::InsertAfter, [last.0]);
        self.clear(block);
        let bounds = &mut self.env.tree[block];
        (bounds.first, bounds.last) = (Bound::Unset, Bound::Unset);
        self.updater.reopen_block(block, &self.env);
        self.resume(block, closure);
        self.env.dom.edits.push(EditOp::PopCursor, []);
    }

    fn clear(&mut self, block: BlockId) {
        self.env.remove_nodes(block);
        self.env.empty(block, |inner| self.updater.release(inner));
    }

    #[inline(never)]
    pub fn destroy(&mut self, block: BlockId) {
        self.clear(block);
        self.updater.release(block);
        self.env.tree.remove(block);
    }

    /// A closure for a block that is about to open.
    pub(super) fn closure(&self, address: Address, captured: Option<Reference>) -> Closure {
        Closure {
            address,
            scope: self.scope().clone(),
            captured,
            context: self.context,
            depth: u16::try_from(self.depth() + 1).unwrap_or(u16::MAX),
        }
    }

    pub(super) fn enter(&mut self, captures: bool) {
        let captured = captures.then(|| top(&self.stack).clone());
        let block = self.open_child(Role::Try(self.closure(self.pc, captured)));
        self.updater.open_block(self.at, block, &self.env);
    }

    pub(super) fn open_child(&mut self, role: Role) -> BlockId {
        let is_remote = matches!(role, Role::Remote);
        let id = self.env.tree.insert(role, Some(self.current_block()));
        if !is_remote {
            self.did_append(Bound::Block(id));
        }
        self.push_block(id);
        id
    }

    pub(super) fn push_block(&mut self, id: BlockId) {
        self.blocks.push(OpenBlock {
            id,
            element_depth: self.elements.len(),
        });
    }

    /// Ends the run if this is the block that it began in.
    pub(super) fn close_block(&mut self) {
        let block = self.pop_block();
        self.updater.close_block(block);
        if self.blocks.is_empty() {
            self.pc = NONE;
        }
    }

    pub(super) fn pop_block(&mut self) -> BlockId {
        if self.env.tree[self.current_block()].first == Bound::Unset {
            self.append_empty_comment();
        }
        pop(&mut self.blocks).id
    }

    pub(super) fn append_empty_comment(&mut self) {
        let node = self.next_node(false);
        self.env
            .dom
            .edits
            .push(EditOp::Comment, [node.0])
            .push_text(Text::Inline(""));
    }

    #[inline]
    pub(super) fn is_at_top_level(&self) -> bool {
        top(&self.blocks).element_depth == self.elements.len()
    }

    /// Notes a node that is about to be appended. It gets an id if one is needed or it may be a bound.
    #[inline]
    pub(super) fn next_node(&mut self, needs_id: bool) -> NodeId {
        let mut node = NodeId::NONE;
        if needs_id || self.is_at_top_level() {
            node = self.env.allocate_node(self.current_block());
        }
        self.did_append(Bound::Node(node));
        node
    }

    #[inline]
    pub(super) fn did_append(&mut self, bound: Bound) {
        self.appended = self.appended.wrapping_add(1);
        if self.is_at_top_level() {
            let block = &mut self.env.tree[top(&self.blocks).id];
            block.last = bound;
            if block.first == Bound::Unset {
                block.first = bound;
            }
        }
    }

    pub(super) fn jump_unless(&mut self, target: Address) {
        let condition = self.pop();
        let holds = self.assert_same(condition).to_js_boolean();
        self.jump_if(!holds, target);
    }

    pub(super) fn jump_if_empty(&mut self, target: Address) {
        if self.assert_top(Filter::IsEmpty) != 0 {
            self.pop();
            self.pc = target;
        }
    }

    /// Reads the reference and, if it is live, records that the block depends on this value.
    pub(super) fn assert_same(&mut self, reference: Reference) -> Value {
        let mut value = Value::Undefined;
        self.record(|env| {
            let source = Source::Reference(reference);
            value = env.read::<U::Meter>(&source);
            (!source.is_constant()).then(|| Assert {
                source,
                last: value.clone(),
            })
        });
        value
    }

    pub(super) fn assert_top(&mut self, filter: Filter) -> u8 {
        self.assert_filter(Source::Reference(top(&self.stack).clone()), filter)
    }

    pub(super) fn assert_filter(&mut self, source: Source, filter: Filter) -> u8 {
        let mut last = 0;
        self.record(|env| {
            last = filter.apply(&env.read::<U::Meter>(&source), &env.tracker);
            // Glimmer watches a list's emptiness even when the list is constant.
            (!source.is_constant() || matches!(filter, Filter::IsEmpty)).then_some(AssertFilter {
                source,
                filter,
                last,
            })
        });
        last
    }
}
