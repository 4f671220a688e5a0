//! Invoking components, and yielding to the blocks that they were given.

use alloc::string::String;

use super::{Machine, pop, top};
use crate::dom::Name;
use crate::program::{Handle, NONE};
use crate::reactive::{Reference, Scope};
use crate::updaters::Updater;
use crate::{Arguments, Error, MAX_RENDER_DEPTH, Program, Value};

/// The component between its definition and the call of its layout. Nothing renders in between.
#[derive(Default)]
pub(super) struct Invocation {
    /// `None` after an error: it then renders as an empty component.
    component: Option<usize>,
    arguments: Arguments,
    blocks: u32,
    this: Option<Reference>,
}

impl<U: Updater> Machine<U> {
    pub(super) fn push_component(&mut self, index: usize, program: &Program) {
        let arguments = self.pop_arguments();
        let component = &program.components[index];
        let found = match component.layout {
            Some(_) => Ok(index),
            None => Err(self.env.resolver.unresolved(
                "component",
                program.string(component.name),
                component.used_in,
            )),
        };
        self.prepare(found, arguments, program);
    }

    pub(super) fn resolve_component(&mut self, program: &Program) {
        let arguments = self.pop_arguments();
        let definition = self.pop();
        let value = self.read(&definition);
        let (name, arguments) = match &value {
            Value::Component(definition) => definition.resolve(arguments),
            Value::String(name) => (name, arguments),
            _ => return self.prepare(Err(value.wrong_type("a component")), arguments, program),
        };
        let found = program.component_named(name);
        self.prepare(
            found.ok_or_else(|| self.env.resolver.unresolved("component", name, None)),
            arguments,
            program,
        );
    }

    fn prepare(&mut self, found: Result<usize, Error>, arguments: Arguments, program: &Program) {
        let tracker = &self.env.tracker;
        let component = tracker.or_fail(found.map(Some));
        if let Some(index) = component.filter(|_| self.depth() >= MAX_RENDER_DEPTH) {
            let component = String::from(&**program.string(program.components[index].given_name));
            tracker.exceed_limit(Error::TooDeep { component });
        }
        self.invocation = Invocation {
            component: component.filter(|_| !tracker.is_over_limit()),
            arguments,
            blocks: self.passed_blocks(),
            this: None,
        };
    }

    pub(super) fn begin_component(&mut self) {
        let frame = (!U::ROUTES_WRITES).then(|| {
            self.updater.begin_guard();
            self.env.tracker.open()
        });
        self.layouts.push((self.appended, frame));
    }

    /// A component with no registered state is template-only, and has no `this`.
    pub(super) fn create_component(&mut self) {
        let Invocation {
            component,
            arguments,
            this,
            ..
        } = &mut self.invocation;
        if this.is_none()
            && let Some(create) = component.and_then(|index| self.env.resolver.state_of(index))
        {
            let tracker = &self.env.tracker;
            let state = tracker.untracked(|| tracker.or_fail(create(arguments, tracker)));
            *this = Some(Reference::constant(state, tracker));
        }
    }

    pub(super) fn invoke_layout(&mut self, program: &Program) {
        let Invocation {
            component,
            arguments,
            blocks,
            this,
        } = core::mem::take(&mut self.invocation);
        let this = this.unwrap_or_else(|| self.env.resolver.undefined());
        let caller = (blocks != NONE).then(|| self.scope().clone());
        self.scopes
            .push(Scope::template(this, arguments, blocks, caller));
        if let Some(layout) = component.and_then(|index| program.components[index].layout) {
            self.call(layout);
        }
    }

    pub(super) fn did_render_layout(&mut self) {
        if top(&self.layouts).0 == self.appended {
            self.append_empty_comment();
        }
    }

    pub(super) fn commit_component(&mut self) {
        if let (_, Some(frame)) = pop(&mut self.layouts) {
            self.updater.end_guard(self.at, frame, &self.env);
        }
    }

    /// A block that the present template was given, and the scope that it was written in.
    pub(super) fn find_block(&self, name: Name, program: &Program) -> Option<(Handle, &Scope)> {
        let (list, caller) = self.scope().blocks()?;
        let (_, handle) = program.block_lists[list as usize]
            .iter()
            .rfind(|block| block.0 == name)?;
        Some((*handle, caller))
    }

    pub(super) fn invoke_yield(&mut self, name: Name, count: usize, program: &Program) {
        let base = self.stack.len() - count;
        let Some((handle, caller)) = self.find_block(name, program) else {
            self.stack.truncate(base);
            return self.scopes.push(self.scope().clone());
        };
        let caller = caller.clone();
        let parameters = program
            .routine(handle)
            .parameters
            .iter()
            .zip(self.stack.drain(base..));
        self.scopes
            .push(parameters.fold(caller, |scope, (symbol, value)| scope.with(*symbol, value)));
        self.call(handle);
    }
}
