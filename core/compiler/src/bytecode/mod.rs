//! Wire format to bytecode. The plans and the side table are derived as the instructions are emitted.

mod assembler;
mod attributes;
mod components;
mod constants;
mod expressions;
mod holes;
mod nodes;
mod skeleton;
mod statements;
mod stdlib;

use std::collections::VecDeque;

use assembler::OpenPlan;
use constants::Interned;
use planlab_runtime::dom::Name;
use planlab_runtime::program::{Component, Handle, Op, Routine};
use planlab_runtime::{Lowering, Program};

use crate::syntax::dasherize;
use crate::wire::{Statement, Template};

/// The most keys in a path, and the most parameters of a block. Each is a link in a chain at run time.
pub const MAX_CHAIN: usize = 255;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CompileError {
    #[error("two components are both looked up as `{0}`: rename one")]
    DuplicateComponent(String),
    #[error("{template} has {what} with {count} parts; the limit is {MAX_CHAIN}")]
    TooLong {
        template: String,
        what: &'static str,
        count: usize,
    },
    #[error("{template} has {what}, which Ember's compiler never writes")]
    Malformed {
        template: String,
        what: &'static str,
    },
}

type Result<T = ()> = std::result::Result<T, CompileError>;

/// Compiles a root template with the components that it may invoke, each named as a tag
/// (`UserCard`) or as it is looked up (`user-card`). The last argument is usually a `Variant`.
///
/// An unknown helper, modifier or component is no error until it is rendered.
pub fn compile<S: AsRef<str>>(
    root: &Template,
    components: &[(S, Template)],
    lowering: impl Into<Lowering>,
) -> Result<Program> {
    let components = components
        .iter()
        .map(|(name, template)| (name.as_ref(), template));
    Compiler::new(root, lowering.into()).compile(root, components.collect())
}

struct Compiler<'a> {
    program: Program,
    interned: Interned,
    /// The plans of the routine that is being emitted, outermost first.
    open_plans: Vec<OpenPlan>,
    /// Routines are contiguous, so one that is met inside another waits its turn.
    pending: VecDeque<Pending<'a>>,
    origin: Origin<'a>,
}

/// The template that a routine is part of.
#[derive(Clone, Copy)]
struct Origin<'a> {
    template: &'a Template,
    component: Option<Name>,
}

struct Pending<'a> {
    handle: Handle,
    origin: Origin<'a>,
    body: Body<'a>,
}

enum Body<'a> {
    Content(&'a [Statement]),
    /// What `...attributes` yields to.
    Attributes(&'a [Statement]),
}

impl<'a> Compiler<'a> {
    fn new(root: &'a Template, lowering: Lowering) -> Self {
        Self {
            program: Program {
                lowering,
                ..Program::default()
            },
            interned: Interned::default(),
            open_plans: Vec::new(),
            pending: VecDeque::new(),
            origin: Origin {
                template: root,
                component: None,
            },
        }
    }

    fn compile(
        mut self,
        root: &'a Template,
        components: Vec<(&str, &'a Template)>,
    ) -> Result<Program> {
        self.intern_well_known();
        self.append_routines();
        self.program.root = self.defer(Body::Content(&root.statements), &[])?;
        self.define_components(components)?;
        while let Some(Pending {
            handle,
            origin,
            body,
        }) = self.pending.pop_front()
        {
            self.origin = origin;
            self.open_routine(handle);
            match body {
                Body::Content(statements) => self.statements(statements)?,
                Body::Attributes(statements) => self.attributes(statements, None)?,
            }
            self.close_routine();
        }
        self.override_rules_by_tag();
        self.program.heap.shrink_to_fit();
        self.program.slots.shrink_to_fit();
        Ok(self.program)
    }

    fn define_components(&mut self, components: Vec<(&str, &'a Template)>) -> Result {
        let mut components: Vec<_> = components
            .into_iter()
            .map(|given| (dasherize(given.0), given))
            .collect();
        components.sort_by(|a, b| a.0.cmp(&b.0));
        for (lookup_name, (given_name, template)) in components {
            let (name, given_name) = (self.name(&lookup_name), self.name(given_name));
            self.origin = Origin {
                template,
                component: Some(given_name),
            };
            let layout = Some(self.defer(Body::Content(&template.statements), &[])?);
            if self
                .interned
                .components
                .insert(name, self.program.components.len() as u32)
                .is_some()
            {
                return Err(CompileError::DuplicateComponent(lookup_name));
            }
            self.program.components.push(Component {
                name,
                given_name,
                layout,
                used_in: None,
            });
        }
        Ok(())
    }

    /// Gives a routine its handle now, and its code later.
    fn defer(&mut self, body: Body<'a>, parameters: &[u32]) -> Result<Handle> {
        self.check_length("a block's list of parameters", parameters.len())?;
        let handle = self.program.routines.len() as Handle;
        self.program.routines.push(Routine {
            parameters: parameters.to_vec(),
            ..Routine::default()
        });
        self.pending.push_back(Pending {
            handle,
            origin: self.origin,
            body,
        });
        Ok(handle)
    }

    fn is_fused(&self) -> bool {
        self.program.lowering == Lowering::Skeletons
    }

    fn in_frame(&mut self, body: impl FnOnce(&mut Self) -> Result) -> Result {
        self.emit(Op::PushFrame, []);
        body(self)?;
        self.emit(Op::PopFrame, []);
        Ok(())
    }

    fn check_length(&self, what: &'static str, count: usize) -> Result {
        if count > MAX_CHAIN {
            return Err(CompileError::TooLong {
                template: self.template_name(),
                what,
                count,
            });
        }
        Ok(())
    }

    fn malformed(&self, what: &'static str) -> CompileError {
        CompileError::Malformed {
            template: self.template_name(),
            what,
        }
    }

    fn template_name(&self) -> String {
        match self.origin.component {
            Some(name) => format!("the component `{}`", self.program.string(name)),
            None => "the template".to_owned(),
        }
    }
}
