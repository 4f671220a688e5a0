//! What a template's symbols mean: a chain of block parameters that ends at the template's own frame.

use alloc::rc::Rc;

use super::{Arguments, Reference};
use crate::program::NONE;
use crate::stack;

#[derive(Clone)]
pub(crate) struct Scope(Rc<Link>);

enum Link {
    Template {
        this: Reference,
        arguments: Arguments,
        /// The blocks passed to the component, as an index into the program's block lists.
        blocks: u32,
        /// The scope in which those blocks were written.
        caller: Option<Scope>,
    },
    Parameter {
        outer: Scope,
        symbol: u32,
        reference: Reference,
    },
}

impl Drop for Link {
    #[inline]
    fn drop(&mut self) {
        if stack::is_low() {
            stack::drop_apart(match self {
                Self::Template { caller: None, .. } => return,
                Self::Template { caller, .. } => caller.take(),
                Self::Parameter {
                    outer, reference, ..
                } => {
                    let end = Scope::template(reference.clone(), Arguments::default(), NONE, None);
                    Some(core::mem::replace(outer, end))
                }
            });
        }
    }
}

impl Scope {
    pub fn template(
        this: Reference,
        arguments: Arguments,
        blocks: u32,
        caller: Option<Scope>,
    ) -> Self {
        Self(Rc::new(Link::Template {
            this,
            arguments,
            blocks,
            caller,
        }))
    }

    pub fn with(&self, symbol: u32, reference: Reference) -> Self {
        Self(Rc::new(Link::Parameter {
            outer: self.clone(),
            symbol,
            reference,
        }))
    }

    /// `this` for symbol 0, else a block parameter, if its block was given one.
    #[inline]
    pub fn variable(&self, wanted: u32) -> Option<&Reference> {
        let mut scope = self;
        loop {
            match &*scope.0 {
                Link::Parameter {
                    symbol, reference, ..
                } if *symbol == wanted => return Some(reference),
                Link::Parameter { outer, .. } => scope = outer,
                Link::Template { this, .. } => return (wanted == 0).then_some(this),
            }
        }
    }

    fn frame(&self) -> (&Arguments, u32, Option<&Scope>) {
        let mut scope = self;
        loop {
            match &*scope.0 {
                Link::Parameter { outer, .. } => scope = outer,
                Link::Template {
                    arguments,
                    blocks,
                    caller,
                    ..
                } => {
                    return (arguments, *blocks, caller.as_ref());
                }
            }
        }
    }

    #[inline]
    pub fn argument(&self, name: &str) -> Option<&Reference> {
        self.frame().0.named_reference(name)
    }

    /// The list of blocks that this template may yield to, and their scope.
    pub fn blocks(&self) -> Option<(u32, &Scope)> {
        let (_, blocks, caller) = self.frame();
        Some((blocks, caller?))
    }
}
