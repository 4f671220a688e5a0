//! The tokens inside a mustache. Where two rules match, the order here is Handlebars's.

use crate::syntax::ast::Name;
use crate::syntax::{Result, Span, is_js_space};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    /// `[any text]`
    BracketedName,
    String,
    Number,
    True,
    False,
    Null,
    Undefined,
    At,
    Equals,
    /// `.`, `/` or `.#`
    Separator,
    OpenParen,
    CloseParen,
    /// `as |`
    OpenParameters,
    Pipe,
    /// `}}`
    Close,
    /// `}}}`
    CloseTriple,
    /// `}}}}`
    CloseRaw,
    Invalid,
    End,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
}

impl<'a> Token<'a> {
    pub fn is_name(self) -> bool {
        matches!(self.kind, Kind::Name | Kind::BracketedName)
    }

    /// A name without its brackets and escapes.
    pub fn name(self) -> Name<'a> {
        if self.kind != Kind::BracketedName {
            return self.text.into();
        }
        let mut name = String::new();
        let mut chars = self.text.chars().peekable();
        while let Some(c) = chars.next() {
            let escaped = chars.next_if(|next| c == '\\' && matches!(next, '\\' | ']'));
            name.push(escaped.unwrap_or(c));
        }
        // Handlebars leaves the brackets on a name of several lines.
        if name.contains(is_line_break) {
            name.into()
        } else {
            name[1..name.len() - 1].to_owned().into()
        }
    }

    /// The value of a string literal. Only its own quote can be escaped.
    pub fn string(self) -> String {
        let inside = &self.text[1..self.text.len() - 1];
        match (inside.contains('\\'), self.text.starts_with('"')) {
            (false, _) => inside.to_owned(),
            (true, true) => inside.replace("\\\"", "\""),
            (true, false) => inside.replace("\\'", "'"),
        }
    }
}

pub fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{2028}' | '\u{2029}')
}

pub fn is_name_char(c: char) -> bool {
    !matches!(c, '!'..='#' | '%'..=',' | '.' | '/' | ';'..='>' | '@' | '['..='^' | '`' | '{'..='~')
        && !is_js_space(c)
}

fn ends_literal(c: char) -> bool {
    matches!(c, '~' | '}' | ')' | ']') || is_js_space(c)
}

fn ends_name(c: char) -> bool {
    matches!(c, '=' | '/' | '.' | '|') || ends_literal(c)
}

/// The first token at or after `offset`.
pub fn token(source: &str, offset: usize) -> Result<Token<'_>> {
    let rest = source[offset..].trim_start_matches(is_js_space);
    let start = source.len() - rest.len();
    let unclosed =
        |what: &str| Span::new(start, start + 1).problem(format!("this {what} is never closed"));
    let (kind, length) = match rest.as_bytes() {
        [] => (Kind::End, 0),
        [b'(', ..] => (Kind::OpenParen, 1),
        [b')', ..] => (Kind::CloseParen, 1),
        [b'=', ..] => (Kind::Equals, 1),
        [b'@', ..] => (Kind::At, 1),
        [b'|', ..] => (Kind::Pipe, 1),
        [b'}', b'}', b'}', b'}', ..] => (Kind::CloseRaw, 4),
        [b'}', b'~', b'}', b'}', ..] => (Kind::CloseTriple, 4),
        [b'}', b'}', b'}', ..] => (Kind::CloseTriple, 3),
        [b'~', b'}', b'}', ..] => (Kind::Close, 3),
        [b'}', b'}', ..] => (Kind::Close, 2),
        [b'.', b'.', ..] => (Kind::Name, 2),
        [b'.', ..] if rest[1..].starts_with(ends_name) => (Kind::Name, 1),
        [b'.', b'#', ..] => (Kind::Separator, 2),
        [b'.' | b'/', ..] => (Kind::Separator, 1),
        [b'[', ..] => (
            Kind::BracketedName,
            delimited(rest, b']').ok_or_else(|| unclosed("`[`"))?,
        ),
        [quote @ (b'"' | b'\''), ..] => (
            Kind::String,
            delimited(rest, *quote).ok_or_else(|| unclosed("string"))?,
        ),
        _ => word(rest),
    };
    Ok(Token {
        kind,
        text: &rest[..length],
        span: Span::new(start, start + length),
    })
}

/// The length up to the first `end` with no backslash before it or, failing that, the last `end`.
fn delimited(text: &str, end: u8) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut length = None;
    for previous in memchr::memchr_iter(end, &bytes[1..]) {
        length = Some(previous + 2);
        if bytes[previous] != b'\\' {
            break;
        }
    }
    length
}

fn word(text: &str) -> (Kind, usize) {
    if let Some(length) = number(text) {
        return (Kind::Number, length);
    }
    let after = text.trim_start_matches(is_name_char);
    let length = text.len() - after.len();
    let is_literal = after.starts_with(ends_literal);
    let kind = match &text[..length] {
        "" => return (Kind::Invalid, text.ceil_char_boundary(1)),
        "true" if is_literal => Kind::True,
        "false" if is_literal => Kind::False,
        "null" if is_literal => Kind::Null,
        "undefined" if is_literal => Kind::Undefined,
        "as" if after.starts_with(is_js_space) => {
            match after.trim_start_matches(is_js_space).strip_prefix('|') {
                Some(rest) => return (Kind::OpenParameters, text.len() - rest.len()),
                None => Kind::Name,
            }
        }
        // A name at the very end is as unclosed as one before a space.
        _ if after.is_empty() || after.starts_with(ends_name) => Kind::Name,
        _ => return (Kind::Invalid, length + after.ceil_char_boundary(1)),
    };
    (kind, length)
}

fn number(text: &str) -> Option<usize> {
    fn after_digits(text: &str) -> Option<&str> {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        (rest.len() < text.len()).then_some(rest)
    }
    let rest = after_digits(text.strip_prefix('-').unwrap_or(text))?;
    let rest = rest
        .strip_prefix('.')
        .and_then(after_digits)
        .unwrap_or(rest);
    rest.starts_with(ends_literal)
        .then_some(text.len() - rest.len())
}
