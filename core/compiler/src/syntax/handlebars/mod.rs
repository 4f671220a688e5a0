//! The Handlebars layer: mustaches and blocks, with the HTML between them still plain text.

mod expression;
mod lexer;
mod parser;
mod whitespace;

use super::ast::{Call, Mustache, Name};
use super::{Result, Span};

pub fn parse(source: &str) -> Result<Vec<Statement<'_>>> {
    let mut statements = parser::Parser::new(source).template()?;
    whitespace::control(&mut statements, true);
    Ok(statements)
}

/// A mustache or block holds an error where Handlebars reads it and Glimmer has no meaning for
/// it, such as `{{../name}}`. That is no error inside an HTML comment.
pub enum Statement<'a> {
    Content(Content<'a>),
    Comment {
        strip: Strip,
        span: Span,
    },
    Mustache {
        mustache: Result<Mustache<'a>>,
        strip: Strip,
        span: Span,
    },
    Block(Box<Block<'a>>),
}

pub struct Content<'a> {
    /// Before whitespace control, which decides on this and edits `text`.
    original: &'a str,
    pub text: &'a str,
    /// Where `text` starts in the source.
    pub start: usize,
    /// The start has been stripped once, and a standalone tag must not take a second line.
    start_stripped: bool,
}

impl<'a> Content<'a> {
    fn new(text: &'a str, start: usize) -> Self {
        Self {
            original: text,
            text,
            start,
            start_stripped: false,
        }
    }
}

/// The `~` marks of one tag.
#[derive(Clone, Copy, Default)]
pub struct Strip {
    before: bool,
    after: bool,
}

pub struct Block<'a> {
    pub call: Result<Call<'a>>,
    pub parameters: Vec<Name<'a>>,
    pub program: Vec<Statement<'a>>,
    pub inverse: Option<Vec<Statement<'a>>>,
    /// From the opening tag to the end of the closing one.
    pub span: Span,
    /// The inverse is `{{else name}}`, so it holds that one block.
    chained: bool,
    open: Strip,
    middle: Strip,
    close: Strip,
}
