//! Glimmer's HTML tokenizer, which is far simpler than a browser's and forgives other things.
//!
//! It is fed one piece of content at a time and keeps its state over the mustaches between them.

use std::borrow::Cow;
use std::mem::take;

use super::tag::Tag;
use super::{Builder, entity, parameters};
use crate::syntax::ast::Node;
use crate::syntax::{Result, Span};

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Data,
    /// After `<`, `</` and `<!`. Each skips text until it finds what it wants.
    TagOpen,
    EndTagOpen,
    DeclarationOpen,
    Doctype(Doctype),
    CommentStart,
    CommentStartDash,
    Comment,
    CommentEndDash,
    CommentEnd,
    TagName,
    EndTagName,
    BeforeAttributeName,
    AttributeName,
    AfterAttributeName,
    BeforeValue,
    QuotedValue(u8),
    UnquotedValue,
    AfterQuotedValue,
    SelfClosing,
}

/// A doctype leaves no node, so only its end matters.
#[derive(Clone, Copy, PartialEq)]
pub enum Doctype {
    Keyword,
    BeforeName,
    Name,
}

/// What the last start tag does to the text after it, until the next tag of any kind.
#[derive(Clone, Copy)]
pub enum TextRules {
    Plain,
    DropsFirstNewline,
    /// Only this end tag is markup.
    Raw {
        end_tag: &'static str,
        has_entities: bool,
    },
}

impl TextRules {
    fn after(tag: &str) -> Self {
        match tag {
            "title" => Self::Raw {
                end_tag: "</title>",
                has_entities: true,
            },
            "style" => Self::Raw {
                end_tag: "</style>",
                has_entities: false,
            },
            "script" => Self::Raw {
                end_tag: "</script>",
                has_entities: false,
            },
            _ if tag.eq_ignore_ascii_case("pre") || tag.eq_ignore_ascii_case("textarea") => {
                Self::DropsFirstNewline
            }
            _ => Self::Plain,
        }
    }
}

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b'\t' | b'\n' | b'\x0c' | b' ')
}

/// What is left of one piece of content.
pub struct Input<'t> {
    rest: &'t str,
    /// Where the piece ends in the source.
    end: usize,
}

impl<'t> Input<'t> {
    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    pub fn since(&self, start: usize) -> Span {
        Span::new(start, self.offset())
    }

    pub fn here(&self) -> Span {
        Span::at(self.offset())
    }

    pub fn peek(&self) -> Option<u8> {
        self.rest.bytes().next()
    }

    fn take(&mut self, length: usize) -> &'t str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    /// One character.
    pub fn next(&mut self) -> &'t str {
        self.take(self.rest.ceil_char_boundary(1))
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self
            .rest
            .get(..text.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(text));
        self.take(if found { text.len() } else { 0 });
        found
    }

    /// `stop` must not tell one non-ASCII byte from another.
    pub fn take_until(&mut self, stop: impl Fn(u8) -> bool) -> &'t str {
        self.take(self.rest.bytes().position(stop).unwrap_or(self.rest.len()))
    }

    pub fn skip_spaces(&mut self) {
        self.take_until(|byte| !is_space(byte));
    }

    /// Appends the text before `stop` with its entities decoded.
    fn decode_until(&mut self, stop: impl Fn(u8) -> bool, out: &mut String) {
        loop {
            out.push_str(self.take_until(|byte| byte == b'&' || stop(byte)));
            let Some(reference) = self.rest.strip_prefix('&') else {
                return;
            };
            self.rest = entity::decode(reference, out);
        }
    }
}

impl Builder<'_> {
    pub(super) fn tokenize(&mut self, text: &str, start: usize) -> Result<()> {
        let text: Cow<str> = if text.contains('\r') {
            text.replace('\r', "\n").into()
        } else {
            text.into()
        };
        let input = &mut Input {
            rest: &text,
            end: start + text.len(),
        };
        while let Some(byte) = input.peek() {
            self.state = self.step(input, byte)?;
        }
        Ok(())
    }

    /// Either takes some input or moves to a state that will. `byte` is the next one.
    fn step(&mut self, input: &mut Input, byte: u8) -> Result<State> {
        let ends_tag_name = |byte| is_space(byte) || matches!(byte, b'/' | b'>');
        Ok(match self.state {
            State::Data => self.data(input),
            State::TagOpen if input.eat("!") => State::DeclarationOpen,
            State::TagOpen if input.eat("/") => State::EndTagOpen,
            // Any character begins a name, even `>`.
            State::TagOpen | State::EndTagOpen if !is_space(byte) => {
                self.tag = Tag::default();
                self.tag.element.tag.push_str(input.next());
                self.tag.element.span = input.since(self.markup_start);
                self.tag.is_end = self.state == State::EndTagOpen;
                if self.tag.is_end {
                    State::EndTagName
                } else {
                    State::TagName
                }
            }
            State::DeclarationOpen if input.eat("--") => State::CommentStart,
            State::DeclarationOpen if input.eat("doctype") => State::Doctype(Doctype::Keyword),
            State::TagOpen | State::EndTagOpen | State::DeclarationOpen => {
                input.next();
                self.state
            }
            State::Doctype(state) => doctype(state, input, byte)?,
            State::CommentStart
            | State::CommentStartDash
            | State::Comment
            | State::CommentEndDash
            | State::CommentEnd => self.comment(input),
            State::TagName | State::EndTagName => {
                self.tag
                    .element
                    .tag
                    .push_str(input.take_until(ends_tag_name));
                self.tag.element.span = input.since(self.markup_start);
                if input.rest.is_empty() {
                    self.state
                } else {
                    State::BeforeAttributeName
                }
            }
            State::QuotedValue(quote) if byte == quote => {
                input.next();
                self.tag.finish_attribute()?;
                State::AfterQuotedValue
            }
            State::QuotedValue(quote) => {
                input.decode_until(|byte| byte == quote, &mut self.tag.text);
                self.state
            }
            State::UnquotedValue if ends_tag_name(byte) => self.finish_attribute()?,
            State::UnquotedValue => {
                input.decode_until(ends_tag_name, &mut self.tag.text);
                self.state
            }
            State::SelfClosing if input.eat(">") => {
                self.tag.element.self_closing = true;
                self.finish_tag()?
            }
            State::SelfClosing | State::AfterQuotedValue => State::BeforeAttributeName,
            State::AttributeName if is_space(byte) => State::AfterAttributeName,
            _ if is_space(byte) => {
                input.skip_spaces();
                self.state
            }
            State::BeforeAttributeName if input.eat("/") => State::SelfClosing,
            State::BeforeAttributeName if input.eat(">") => self.finish_tag()?,
            State::BeforeAttributeName if byte == b'=' => {
                return input
                    .here()
                    .refuse("expected an attribute's name before `=`");
            }
            State::BeforeAttributeName => {
                self.tag.name_span = input.here();
                State::AttributeName
            }
            State::AttributeName | State::AfterAttributeName if input.eat("=") => {
                State::BeforeValue
            }
            State::AttributeName | State::AfterAttributeName if ends_tag_name(byte) => {
                self.finish_attribute()?
            }
            State::AttributeName => self.attribute_name(input)?,
            State::AfterAttributeName => {
                self.tag.finish_attribute()?;
                // Glimmer does not check the first character of a name that follows a bare one.
                self.tag.name_span = input.here();
                self.tag.name.push_str(input.next());
                State::AttributeName
            }
            State::BeforeValue => match byte {
                b'>' => self.finish_attribute()?,
                b'"' | b'\'' => {
                    input.next();
                    self.tag.is_quoted = true;
                    State::QuotedValue(byte)
                }
                _ => {
                    // Taken as it is, so an entity that starts an unquoted value is not decoded.
                    self.tag.text.push_str(input.next());
                    State::UnquotedValue
                }
            },
        })
    }

    fn data(&mut self, input: &mut Input) -> State {
        let mut text = String::new();
        let start = input.offset();
        match self.text_rules {
            TextRules::Raw {
                end_tag,
                has_entities,
            } => {
                let raw = input.take(input.rest.find(end_tag).unwrap_or(input.rest.len()));
                if has_entities {
                    Input {
                        rest: raw,
                        end: raw.len(),
                    }
                    .decode_until(|_| false, &mut text);
                } else {
                    text.push_str(raw);
                }
            }
            rules => {
                if let TextRules::DropsFirstNewline = rules {
                    input.eat("\n");
                }
                input.decode_until(|byte| byte == b'<', &mut text);
            }
        }
        // A dropped newline leaves an empty text node.
        if input.offset() > start {
            self.tree.append(Node::Text(text));
        }
        self.markup_start = input.offset();
        if input.eat("<") {
            State::TagOpen
        } else {
            State::Data
        }
    }

    fn comment(&mut self, input: &mut Input) -> State {
        let next = input.next();
        let kept = match (self.state, next) {
            (State::CommentStart | State::CommentStartDash | State::CommentEnd, ">") => {
                let mut text = take(&mut self.comment);
                if text.is_empty() {
                    // Ember falls back on the source between the places of `<!--` and `-->`.
                    let inside = self.markup_start + 4..input.offset().saturating_sub(3);
                    text.push_str(self.source.get(inside).unwrap_or_default());
                }
                self.tree.append(Node::Comment(text));
                return State::Data;
            }
            (State::CommentStart, "-") => return State::CommentStartDash,
            (State::Comment, "-") => return State::CommentEndDash,
            (State::CommentStartDash | State::CommentEndDash, "-") => return State::CommentEnd,
            // Glimmer loses the character after `<!---`.
            (State::CommentStartDash, _) => ["-", ""],
            (State::CommentEndDash, _) => ["-", next],
            (State::CommentEnd, _) => ["--", next],
            _ => [next, input.take_until(|byte| byte == b'-')],
        };
        self.comment.extend(kept);
        State::Comment
    }

    fn attribute_name(&mut self, input: &mut Input) -> Result<State> {
        let stop =
            |byte| is_space(byte) || matches!(byte, b'/' | b'>' | b'=' | b'"' | b'\'' | b'<');
        let start = input.offset();
        self.tag.name.push_str(input.take_until(stop));
        self.tag.name_span.end = input.offset();
        if self.tag.name.starts_with("as|") {
            return input
                .since(start)
                .refuse("put a space between `as` and `|`");
        }
        match input.peek() {
            Some(byte @ (b'"' | b'\'' | b'<')) => input.here().refuse(format!(
                "`{}` cannot be part of an attribute's name",
                char::from(byte)
            )),
            Some(byte) if is_space(byte) && self.tag.name == "as" && !self.tag.is_end => {
                input.skip_spaces();
                if !input.eat("|") {
                    return Ok(State::AfterAttributeName);
                }
                self.tag.name.clear();
                parameters::read(input, &mut self.tag.element.block.parameters)?;
                Ok(State::BeforeAttributeName)
            }
            _ => Ok(State::AttributeName),
        }
    }

    fn finish_attribute(&mut self) -> Result<State> {
        self.tag.finish_attribute()?;
        Ok(State::BeforeAttributeName)
    }

    fn finish_tag(&mut self) -> Result<State> {
        let element = take(&mut self.tag.element);
        if self.tag.is_end {
            if element.self_closing {
                return element.span.refuse("an end tag cannot be self-closing");
            }
            self.text_rules = TextRules::Plain;
            self.tree.end_tag(&element.tag, element.span)?;
        } else {
            if element.tag == ":" {
                return element
                    .span
                    .refuse("a named block needs a name, as in `<:title>`");
            }
            self.text_rules = TextRules::after(&element.tag);
            self.tree.start_tag(Box::new(element))?;
        }
        Ok(State::Data)
    }
}

fn doctype(state: Doctype, input: &mut Input, byte: u8) -> Result<State> {
    let start = input.offset();
    input.next();
    Ok(State::Doctype(match state {
        Doctype::Keyword if is_space(byte) => Doctype::BeforeName,
        Doctype::BeforeName if !is_space(byte) => Doctype::Name,
        Doctype::Name if byte == b'>' => return Ok(State::Data),
        Doctype::Name if is_space(byte) && input.eat("system") => {
            return input
                .since(start)
                .refuse("a doctype cannot have a SYSTEM identifier; remove the doctype");
        }
        state => state,
    }))
}
