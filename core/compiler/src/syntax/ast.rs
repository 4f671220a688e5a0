//! The tree of a template, between parsing and lowering. Names borrow from the source.

use std::borrow::Cow;

use super::Span;
use crate::wire::{self, FreePosition, Symbol, Upvar};

pub type Name<'a> = Cow<'a, str>;

pub enum Node<'a> {
    Text(String),
    /// `<!-- -->`. Handlebars comments leave no node.
    Comment(String),
    Mustache(Mustache<'a>),
    Block(Box<BlockCall<'a>>),
    Element(Box<Element<'a>>),
}

pub struct Mustache<'a> {
    pub call: Call<'a>,
    pub trusting: bool,
}

pub struct BlockCall<'a> {
    pub call: Call<'a>,
    pub block: Block<'a>,
    pub inverse: Option<Block<'a>>,
}

#[derive(Default)]
pub struct Block<'a> {
    pub parameters: Vec<Name<'a>>,
    /// One for each parameter, set by `resolve`.
    pub symbols: Vec<Symbol>,
    pub nodes: Vec<Node<'a>>,
}

/// Anything in angle brackets: an HTML element, a component or a named block.
#[derive(Default)]
pub struct Element<'a> {
    pub tag: String,
    /// What the tag invokes if it is a component, set by `resolve`.
    pub component: Option<Path<'a>>,
    /// With the `@arguments` and `...attributes`, in source order.
    pub attributes: Vec<Attribute<'a>>,
    pub modifiers: Vec<Call<'a>>,
    pub block: Block<'a>,
    pub self_closing: bool,
    /// From `<` to the end of the tag's name.
    pub span: Span,
}

impl Element<'_> {
    pub fn block_name(&self) -> Option<&str> {
        self.tag
            .strip_prefix(':')
            .filter(|_| self.component.is_none())
    }
}

pub struct Attribute<'a> {
    pub name: String,
    pub value: Value<'a>,
    pub span: Span,
}

impl Attribute<'_> {
    pub fn is_argument(&self) -> bool {
        self.name.starts_with('@')
    }

    pub fn is_splat(&self) -> bool {
        self.name == "...attributes"
    }
}

pub enum Value<'a> {
    Single(Part<'a>),
    /// Quoted, with at least one mustache.
    Concat(Vec<Part<'a>>),
}

pub enum Part<'a> {
    Text(String),
    Mustache(Mustache<'a>),
}

impl<'a> Value<'a> {
    pub fn mustaches(&mut self) -> impl Iterator<Item = &mut Mustache<'a>> {
        let parts = match self {
            Self::Single(part) => std::slice::from_mut(part),
            Self::Concat(parts) => parts,
        };
        parts.iter_mut().filter_map(|part| match part {
            Part::Mustache(mustache) => Some(mustache),
            Part::Text(_) => None,
        })
    }
}

/// The inside of a mustache, a block's opening or a pair of parentheses.
pub struct Call<'a> {
    pub head: Expression<'a>,
    pub params: Vec<Expression<'a>>,
    pub hash: Vec<(Name<'a>, Expression<'a>)>,
    pub span: Span,
}

impl<'a> Call<'a> {
    pub fn new(head: Expression<'a>, params: Vec<Expression<'a>>, span: Span) -> Self {
        Self {
            head,
            params,
            hash: Vec::new(),
            span,
        }
    }

    pub fn has_arguments(&self) -> bool {
        !(self.params.is_empty() && self.hash.is_empty())
    }

    /// The head, if it is a single name, whether in scope or not.
    pub fn name(&self) -> Option<&str> {
        match &self.head {
            Expression::Path(Path {
                head: Head::Variable(name),
                tail,
                ..
            }) if tail.is_empty() => Some(name),
            _ => None,
        }
    }

    pub fn arguments(&mut self) -> impl Iterator<Item = &mut Expression<'a>> {
        self.params
            .iter_mut()
            .chain(self.hash.iter_mut().map(|(_, value)| value))
    }
}

pub enum Expression<'a> {
    Literal(wire::Expression),
    Path(Path<'a>),
    Call(Box<Call<'a>>),
}

pub struct Path<'a> {
    pub head: Head<'a>,
    pub tail: Vec<String>,
    /// Set by `resolve`.
    pub binding: Binding,
    pub span: Span,
}

pub enum Head<'a> {
    This,
    /// With its `@`.
    Argument(Name<'a>),
    Variable(Name<'a>),
}

#[derive(Clone, Copy)]
pub enum Binding {
    Symbol(Symbol),
    Free(FreePosition, Upvar),
}

impl<'a> Path<'a> {
    pub fn new(head: Head<'a>, tail: Vec<String>, span: Span) -> Self {
        Self {
            head,
            tail,
            binding: Binding::Symbol(0),
            span,
        }
    }

    /// Splits a tag's name, or any other text, at its dots.
    pub fn from_dotted(text: &str, span: Span) -> Self {
        let mut segments = text.split('.').map(str::to_owned);
        let head = match segments.next().unwrap_or_default() {
            name if name == "this" => Head::This,
            name if name.starts_with('@') => Head::Argument(name.into()),
            name => Head::Variable(name.into()),
        };
        Self::new(head, segments.collect(), span)
    }

    /// The head, if `resolve` found it free. Only such a name can be a keyword.
    pub fn free_name(&self) -> Option<&str> {
        match (&self.head, self.binding) {
            (Head::Variable(name), Binding::Free(..)) => Some(name),
            _ => None,
        }
    }
}
