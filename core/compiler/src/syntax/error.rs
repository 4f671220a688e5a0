//! Why a template was refused, and where.

use std::ops::Range;

use codespan_reporting::diagnostic::{Diagnostic, Label};
use codespan_reporting::files::{self, Files};
use codespan_reporting::term;

/// Byte offsets in the cleaned source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    pub fn to(self, last: Self) -> Self {
        Self::new(self.start, last.end)
    }

    pub fn problem(self, message: impl Into<String>) -> Box<Problem> {
        Box::new(Problem {
            message: message.into(),
            span: self,
        })
    }

    pub fn refuse<T>(self, message: impl Into<String>) -> Result<T> {
        Err(self.problem(message))
    }

    /// Takes time in proportion to the source, so it is only for errors.
    pub fn line(self, source: &str) -> usize {
        1 + memchr::memchr_iter(b'\n', &source.as_bytes()[..self.start]).count()
    }
}

/// A refusal whose line and column are not yet worked out.
#[derive(Debug)]
pub struct Problem {
    message: String,
    span: Span,
}

pub type Result<T> = std::result::Result<T, Box<Problem>>;

/// Messages quote names from the template, which may be of any length.
const LONGEST_MESSAGE: usize = 400;

/// How much of a long line is shown on each side of the place, in bytes.
const CONTEXT: usize = 120;

impl Problem {
    pub fn locate(self, source: &str) -> SyntaxError {
        let start = source.floor_char_boundary(self.span.start);
        let mut message = printable(&self.message).collect::<String>();
        if message.len() > LONGEST_MESSAGE {
            message.replace_range(message.floor_char_boundary(LONGEST_MESSAGE).., "...");
        }
        SyntaxError {
            message,
            line: self.span.line(source),
            column: 1 + source[line_start(source, start)..start].chars().count(),
            span: self.span,
        }
    }
}

fn line_start(source: &str, offset: usize) -> usize {
    source[..offset]
        .rfind('\n')
        .map_or(0, |newline| newline + 1)
}

/// A template's control characters must not act on the terminal that shows the error.
fn printable(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|c| {
        if c.is_control() && c != '\t' {
            char::REPLACEMENT_CHARACTER
        } else {
            c
        }
    })
}

/// A template that Ember would refuse, or that passes one of the limits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct SyntaxError {
    pub message: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    span: Span,
}

impl SyntaxError {
    /// The message, `file:line:column` and the marked line of `source`, which is the text that
    /// was given to `precompile`. It starts with `error: ` and has no colours or last newline.
    pub fn render(&self, file_name: &str, source: &str) -> String {
        let source = super::clean(source);
        let start = source.floor_char_boundary(self.span.start);
        let line_end = source[start..]
            .find('\n')
            .map_or(source.len(), |length| start + length);
        let clip = |offset: usize| source.floor_char_boundary(offset.min(line_end));
        let from = clip(start.saturating_sub(CONTEXT)).max(line_start(&source, start));
        let end = clip(self.span.end.clamp(start, start + CONTEXT));

        let mut text: String = printable(&source[from..start]).collect();
        let mark = text.len();
        text.extend(printable(&source[start..end]));
        let label = Label::primary((), mark..text.len());
        text.extend(printable(&source[end..clip(end + CONTEXT)]));

        let diagnostic = Diagnostic::error()
            .with_message(&self.message)
            .with_label(label);
        let excerpt = Excerpt {
            file_name,
            text: &text,
            error: self,
        };
        match term::emit_into_string(&term::Config::default(), &excerpt, &diagnostic) {
            Ok(report) => report.trim_end().to_owned(),
            Err(_) => format!("error: {file_name}: {self}"),
        }
    }
}

/// A file of one clipped line that keeps its true position, so that a minified template does not
/// fill the screen.
struct Excerpt<'a> {
    file_name: &'a str,
    text: &'a str,
    error: &'a SyntaxError,
}

type Lookup<T> = std::result::Result<T, files::Error>;

impl<'a> Files<'a> for Excerpt<'a> {
    type FileId = ();
    type Name = &'a str;
    type Source = &'a str;

    fn name(&self, (): ()) -> Lookup<&'a str> {
        Ok(self.file_name)
    }

    fn source(&self, (): ()) -> Lookup<&'a str> {
        Ok(self.text)
    }

    fn line_index(&self, (): (), _offset: usize) -> Lookup<usize> {
        Ok(0)
    }

    fn line_range(&self, (): (), _line: usize) -> Lookup<Range<usize>> {
        Ok(0..self.text.len())
    }

    fn line_number(&self, (): (), _line: usize) -> Lookup<usize> {
        Ok(self.error.line)
    }

    fn column_number(&self, (): (), _line: usize, _offset: usize) -> Lookup<usize> {
        Ok(self.error.column)
    }
}
