//! Splits a template into content, comments, mustaches and blocks.

use memchr::memmem::Finder;

use super::expression::Tag;
use super::lexer::{Kind, is_name_char};
use super::{Block, Content, Statement, Strip};
use crate::syntax::ast::{Mustache, Name};
use crate::syntax::{Result, Span, check_nesting, is_js_space};
use crate::wire::descend;

pub struct Parser<'a> {
    source: &'a str,
    offset: usize,
    depth: usize,
    braces: Finder<'static>,
}

/// The start of a tag, as far as it tells what kind of tag this is.
#[derive(Clone, Copy)]
struct Opening {
    kind: OpeningKind,
    strip_before: bool,
    span: Span,
}

#[derive(Clone, Copy, PartialEq)]
enum OpeningKind {
    /// `{{`, or `{{&` when trusting.
    Mustache {
        trusting: bool,
    },
    Triple,
    Comment,
    /// `{{#`, or `{{^` when inverted.
    Block {
        inverted: bool,
    },
    /// `{{{{`
    RawBlock,
    /// The whole of `{{else}}` or `{{^}}`.
    Else {
        strip_after: bool,
    },
    /// `{{else` with more to follow.
    ElseChain,
    /// `{{/`
    Close,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str) -> Self {
        Self {
            source,
            offset: 0,
            depth: 0,
            braces: Finder::new("{{"),
        }
    }

    pub fn template(mut self) -> Result<Vec<Statement<'a>>> {
        match self.program()? {
            (statements, None) => Ok(statements),
            (
                _,
                Some(Opening {
                    kind: OpeningKind::Close,
                    span,
                    ..
                }),
            ) => span.refuse("no block is open for this tag to close"),
            (_, Some(Opening { span, .. })) => {
                span.refuse("`{{else}}` can only stand inside a block")
            }
        }
    }

    /// Statements up to an `else`, a closing tag or the end.
    fn program(&mut self) -> Result<(Vec<Statement<'a>>, Option<Opening>)> {
        let mut statements = Vec::new();
        loop {
            self.content(&mut statements)?;
            if self.offset == self.source.len() {
                return Ok((statements, None));
            }
            let opening = self.opening()?;
            statements.push(match opening.kind {
                OpeningKind::Mustache { trusting } => {
                    self.mustache(opening, trusting, Kind::Close)?
                }
                OpeningKind::Triple => self.mustache(opening, true, Kind::CloseTriple)?,
                OpeningKind::Comment => self.comment(opening)?,
                OpeningKind::Block { inverted } => descend(|| self.block(opening, inverted))?,
                OpeningKind::RawBlock => self.raw_block(opening)?,
                OpeningKind::Else { .. } | OpeningKind::ElseChain | OpeningKind::Close => {
                    return Ok((statements, Some(opening)));
                }
            });
        }
    }

    fn find_braces(&self, from: usize) -> usize {
        self.braces
            .find(&self.source.as_bytes()[from..])
            .map_or(self.source.len(), |length| from + length)
    }

    /// Takes the text up to `end` as one piece of content.
    fn take_content(&mut self, end: usize, statements: &mut Vec<Statement<'a>>) -> Result<()> {
        let text = &self.source[self.offset..end];
        if let Some(index) = memchr::memchr(0, text.as_bytes()) {
            return Span::at(self.offset + index)
                .refuse("a template cannot hold a NUL character; save it as UTF-8");
        }
        if !text.is_empty() {
            statements.push(Statement::Content(Content::new(text, self.offset)));
        }
        self.offset = end;
        Ok(())
    }

    /// Reads up to the next tag. `\{{` is text, and `\\{{` is one backslash before a tag.
    fn content(&mut self, statements: &mut Vec<Statement<'a>>) -> Result<()> {
        let backslashes = |text: &str| {
            text.bytes()
                .rev()
                .take(2)
                .take_while(|byte| *byte == b'\\')
                .count()
        };
        // How many backslashes stand between `from` and the braces, if there are braces.
        let escapes = |source: &str, from, braces| {
            if braces < source.len() {
                backslashes(&source[from..braces])
            } else {
                0
            }
        };
        loop {
            let braces = self.find_braces(self.offset);
            let count = escapes(self.source, self.offset, braces);
            self.take_content(braces - count.min(1), statements)?;
            self.offset = braces;
            if count != 1 {
                return Ok(());
            }
            let next = self.find_braces(braces + 2);
            self.take_content(next - escapes(self.source, braces + 2, next), statements)?;
        }
    }

    fn opening(&self) -> Result<Opening> {
        let after_braces = &self.source[self.offset + 2..];
        let strip_before = after_braces.starts_with('~');
        let rest = &after_braces[usize::from(strip_before)..];
        let span = |rest: &str| Span::new(self.offset, self.source.len() - rest.len());
        let after_else = rest.trim_start_matches(is_js_space).strip_prefix("else");
        let after_else = after_else
            .filter(|rest| !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_'));
        let plain_else = after_else.or(rest.strip_prefix('^')).and_then(|rest| {
            let rest = rest.trim_start_matches(is_js_space);
            let strip_after = rest.starts_with('~');
            Some((
                OpeningKind::Else { strip_after },
                rest[usize::from(strip_after)..].strip_prefix("}}")?,
            ))
        });
        let else_tag = plain_else.or(after_else.map(|rest| (OpeningKind::ElseChain, rest)));
        let (kind, rest) = match rest.as_bytes() {
            _ if let Some(found) = else_tag => found,
            [b'{', b'{', ..] if !strip_before => (OpeningKind::RawBlock, &rest[2..]),
            [b'>', ..] | [b'#', b'>', ..] => {
                return span(&rest[1..]).refuse("partials are not supported; use a component");
            }
            [b'*', ..] | [b'#', b'*', ..] => {
                return span(&rest[1..]).refuse("decorators are not supported");
            }
            [b'#', ..] => (OpeningKind::Block { inverted: false }, &rest[1..]),
            [b'^', ..] => (OpeningKind::Block { inverted: true }, &rest[1..]),
            [b'/', ..] => (OpeningKind::Close, &rest[1..]),
            [b'{', ..] => (OpeningKind::Triple, &rest[1..]),
            [b'&', ..] => (OpeningKind::Mustache { trusting: true }, &rest[1..]),
            [b'!', ..] => (OpeningKind::Comment, &rest[1..]),
            _ => (OpeningKind::Mustache { trusting: false }, rest),
        };
        Ok(Opening {
            kind,
            strip_before,
            span: span(rest),
        })
    }

    fn close(&mut self, opening: Opening, tag: &Tag, kind: Kind) -> Result<(Span, Strip)> {
        let (span, after) = tag.close(kind)?;
        self.offset = span.end;
        Ok((
            span,
            Strip {
                before: opening.strip_before,
                after,
            },
        ))
    }

    fn mustache(&mut self, opening: Opening, trusting: bool, close: Kind) -> Result<Statement<'a>> {
        let mut tag = Tag::new(self.source, opening.span)?;
        let mut call = tag.mustache(close)?;
        let (span, strip) = self.close(opening, &tag, close)?;
        call.span = span;
        Ok(Statement::Mustache {
            mustache: tag.unless_flawed(Mustache { call, trusting }),
            strip,
            span,
        })
    }

    fn comment(&mut self, opening: Opening) -> Result<Statement<'a>> {
        let rest = &self.source[opening.span.end..];
        let dashes = if rest.starts_with("--") { "--" } else { "" };
        // Not a search for `}}`, whose matches in `}}}` would not overlap.
        let end = memchr::memchr_iter(b'}', rest.as_bytes()).find(|&index| {
            let inside = &rest[..index];
            rest[index..].starts_with("}}")
                && inside.strip_suffix('~').unwrap_or(inside).ends_with(dashes)
        });
        let Some(end) = end else {
            return opening
                .span
                .refuse(format!("this comment is never closed with `{dashes}}}}}`"));
        };
        self.offset = opening.span.end + end + 2;
        let strip = Strip {
            before: opening.strip_before,
            after: rest[..end].ends_with('~'),
        };
        Ok(Statement::Comment {
            strip,
            span: Span::new(opening.span.start, self.offset),
        })
    }

    /// A block with no statements yet, and the name that must close it.
    fn block_opening(
        &mut self,
        opening: Opening,
        close: Kind,
    ) -> Result<(Box<Block<'a>>, Name<'a>)> {
        let mut tag = Tag::new(self.source, opening.span)?;
        let (mut call, name) = tag.block_call()?;
        let parameters = if close == Kind::Close {
            tag.block_parameters()?
        } else {
            Vec::new()
        };
        let (span, open) = self.close(opening, &tag, close)?;
        call.span = span;
        let block = Block {
            call: tag.unless_flawed(call),
            parameters,
            program: Vec::new(),
            inverse: None,
            span,
            chained: false,
            open,
            middle: Strip::default(),
            close: Strip::default(),
        };
        Ok((Box::new(block), name))
    }

    fn block(&mut self, opening: Opening, inverted: bool) -> Result<Statement<'a>> {
        let (mut block, name) = self.block_opening(opening, Kind::Close)?;
        let closing = match self.branches(&mut block)? {
            Some(closing) if closing.kind == OpeningKind::Close => closing,
            Some(other) => {
                return other
                    .span
                    .refuse("a block can have only one plain `{{else}}`, and it comes last");
            }
            None => {
                return block
                    .span
                    .refuse(format!("this block is never closed with `{{{{/{name}}}}}`"));
            }
        };
        let mut tag = Tag::new(self.source, closing.span)?;
        let (_, closing_name) = tag.block_name()?;
        let (span, close) = self.close(closing, &tag, Kind::Close)?;
        self.check_closing_name(&block, &name, &closing_name, span)?;
        block.close = close;
        if let (true, Some([Statement::Block(first)])) =
            (block.chained, block.inverse.as_deref_mut())
        {
            first.close = close;
        }
        if inverted {
            match &mut block.inverse {
                Some(inverse) if !block.chained => std::mem::swap(inverse, &mut block.program),
                _ => {
                    block.call = block
                        .span
                        .refuse("`{{^name}}` needs a plain `{{else}}`; use `{{#unless}}`")
                }
            }
            block.parameters.clear();
        }
        block.span.end = span.end;
        Ok(Statement::Block(block))
    }

    fn check_closing_name(
        &self,
        block: &Block,
        name: &str,
        closing_name: &str,
        span: Span,
    ) -> Result<()> {
        if name == closing_name {
            return Ok(());
        }
        let line = block.span.line(self.source);
        span.refuse(format!(
            "`{closing_name}` does not close the `{name}` block opened on line {line}"
        ))
    }

    /// Reads a block's statements and those of its `else`, and returns the tag that ends them.
    fn branches(&mut self, block: &mut Block<'a>) -> Result<Option<Opening>> {
        check_nesting(self.depth, "blocks", block.span)?;
        self.depth += 1;
        let mut end;
        (block.program, end) = self.program()?;
        match end {
            Some(Opening {
                kind: OpeningKind::Else { strip_after },
                strip_before,
                span,
            }) => {
                block.middle = Strip {
                    before: strip_before,
                    after: strip_after,
                };
                self.offset = span.end;
                let inverse;
                (inverse, end) = self.program()?;
                block.inverse = Some(inverse);
            }
            Some(opening) if opening.kind == OpeningKind::ElseChain => {
                let (mut next, _) = self.block_opening(opening, Kind::Close)?;
                end = descend(|| self.branches(&mut next))?;
                // Only the first link of a chain sees the closing tag's marks. Handlebars gives
                // each later one its own opening marks instead.
                next.close = next.open;
                block.middle = next.open;
                block.chained = true;
                block.inverse = Some(vec![Statement::Block(next)]);
            }
            _ => {}
        }
        self.depth -= 1;
        Ok(end)
    }

    /// `{{{{name}}}} ... {{{{/name}}}}`: a block whose mustaches are text. Inner ones must balance.
    fn raw_block(&mut self, opening: Opening) -> Result<Statement<'a>> {
        let (mut block, name) = self.block_opening(opening, Kind::CloseRaw)?;
        let mut inner_blocks = 0usize;
        loop {
            let rest = &self.source[self.offset..];
            let closing = rest.strip_prefix("{{{{/").and_then(|rest| {
                let (name, after) = rest.split_at(rest.find(|c| !is_name_char(c))?);
                (!name.is_empty() && after.starts_with("}}}}")).then_some(name)
            });
            let length = if let Some(closing_name) = closing {
                let length = closing_name.len() + "{{{{/}}}}".len();
                if inner_blocks == 0 {
                    let span = Span::new(self.offset, self.offset + length);
                    self.check_closing_name(&block, &name, closing_name, span)?;
                    (self.offset, block.span.end) = (span.end, span.end);
                    return Ok(Statement::Block(block));
                }
                inner_blocks -= 1;
                length
            } else if rest.starts_with("{{{{") && !rest[4..].starts_with('/') {
                inner_blocks += 1;
                4
            } else {
                let first = rest.ceil_char_boundary(1);
                match rest[first..].find("{{{{") {
                    Some(length) => first + length,
                    None => return block.span.refuse("this raw block is never closed"),
                }
            };
            self.take_content(self.offset + length, &mut block.program)?;
        }
    }
}
