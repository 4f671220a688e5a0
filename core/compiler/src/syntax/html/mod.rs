//! The HTML layer: runs the content through the tokenizer, and gives each mustache the meaning
//! that the tokenizer's state has at its place.

mod entity;
mod parameters;
mod tag;
mod tokenizer;
mod tree;

use super::ast::{Block, BlockCall, Mustache, Node};
use super::handlebars::{self, Statement};
use super::{Result, Span};
use crate::wire::descend;
use tag::Tag;
use tokenizer::State;
use tree::Tree;

pub fn build<'a>(source: &'a str, statements: Vec<Statement<'a>>) -> Result<Vec<Node<'a>>> {
    let mut builder = Builder {
        source,
        state: State::Data,
        tree: Tree::new(source),
        tag: Tag::default(),
        comment: String::new(),
        text_rules: tokenizer::TextRules::Plain,
        markup_start: 0,
    };
    builder.program(statements, Span::at(0))
}

struct Builder<'a> {
    source: &'a str,
    state: State,
    tree: Tree<'a>,
    /// The tag or the comment being read. As in Ember, one that never ends is dropped.
    tag: Tag<'a>,
    comment: String,
    text_rules: tokenizer::TextRules,
    /// Where the last `<` stands.
    markup_start: usize,
}

impl<'a> Builder<'a> {
    fn program(&mut self, statements: Vec<Statement<'a>>, span: Span) -> Result<Vec<Node<'a>>> {
        self.tree.open_block(span)?;
        for statement in statements {
            match statement {
                Statement::Content(content) => self.tokenize(content.text, content.start)?,
                Statement::Comment { span, .. } | Statement::Mustache { span, .. }
                    if let Some(dashes) = self.dashes_in_comment() =>
                {
                    self.quote_in_comment(dashes, span);
                }
                Statement::Block(block) if let Some(dashes) = self.dashes_in_comment() => {
                    self.quote_in_comment(dashes, block.span)
                }
                Statement::Comment { span, .. } => self.handlebars_comment(span)?,
                Statement::Mustache { mustache, .. } => self.mustache(mustache?)?,
                Statement::Block(block) => descend(|| self.block(*block))?,
            }
        }
        self.tree.close_block()
    }

    /// Inside an HTML comment, the dashes that have been read and are not yet part of its text.
    fn dashes_in_comment(&self) -> Option<&'static str> {
        match self.state {
            State::CommentStart | State::Comment => Some(""),
            State::CommentStartDash | State::CommentEndDash => Some("-"),
            State::CommentEnd => Some("--"),
            _ => None,
        }
    }

    fn quote_in_comment(&mut self, dashes: &str, span: Span) {
        self.state = State::Comment;
        self.comment.push_str(dashes);
        self.comment
            .push_str(&self.source[span.start..span.end].replace('\r', "\n"));
    }

    fn handlebars_comment(&self, span: Span) -> Result<()> {
        match self.state {
            State::Data => Ok(()),
            State::BeforeAttributeName | State::AfterAttributeName if !self.tag.is_end => Ok(()),
            _ => span.refuse("a Handlebars comment can stand only in content, or after a space between attributes"),
        }
    }

    fn block(&mut self, block: handlebars::Block<'a>) -> Result<()> {
        if self.state != State::Data {
            return block.span.refuse(
                "a block cannot stand inside a tag; use an inline `{{if}}` in an attribute's value",
            );
        }
        let call = block.call?;
        let nodes = self.program(block.program, call.span)?;
        let inverse = block
            .inverse
            .map(|inverse| self.program(inverse, call.span))
            .transpose()?;
        self.tree.append(Node::Block(Box::new(BlockCall {
            call,
            block: Block {
                parameters: block.parameters,
                nodes,
                ..Block::default()
            },
            inverse: inverse.map(|nodes| Block {
                nodes,
                ..Block::default()
            }),
        })));
        Ok(())
    }

    fn mustache(&mut self, mustache: Mustache<'a>) -> Result<()> {
        match self.state {
            State::TagOpen | State::TagName | State::EndTagOpen | State::EndTagName => {
                return mustache.call.span.refuse(
                    "a mustache cannot be part of a tag's name; write a plain `<` as `&lt;`",
                );
            }
            State::BeforeAttributeName
            | State::AttributeName
            | State::AfterAttributeName
            | State::AfterQuotedValue
            | State::SelfClosing => {
                self.tag.finish_attribute()?;
                self.tag.add_modifier(mustache.call)?;
                self.state = State::BeforeAttributeName;
            }
            State::BeforeValue => {
                self.tag.add_mustache(mustache);
                self.state = State::UnquotedValue;
            }
            State::QuotedValue(_) | State::UnquotedValue => self.tag.add_mustache(mustache),
            State::Data => self.tree.append(Node::Mustache(mustache)),
            _ => {
                return mustache
                    .call
                    .span
                    .refuse("a mustache cannot stand in a doctype or after `<!`");
            }
        }
        Ok(())
    }
}
