//! Parses the inside of one tag: a head, its arguments, block parameters and the closing braces.

use smallvec::SmallVec;

use super::lexer::{self, Kind, Token};
use crate::syntax::ast::{Call, Expression, Head, Name, Path};
use crate::syntax::error::Problem;
use crate::syntax::{Result, Span, check_nesting, is_js_space};
use crate::wire::{self, descend};

pub struct Tag<'a> {
    source: &'a str,
    /// The opening braces.
    opening: Span,
    /// The next token. Nothing past it has been read, since that may be HTML.
    token: Token<'a>,
    /// Where the token before it ends.
    end: usize,
    depth: usize,
    /// The first thing read that Handlebars allows and Glimmer does not.
    flaw: Option<Box<Problem>>,
}

/// Stands in for an expression that has a flaw, and so is never used.
const FLAWED: Expression = Expression::Literal(wire::Expression::Undefined);

impl<'a> Tag<'a> {
    pub fn new(source: &'a str, opening: Span) -> Result<Self> {
        let token = lexer::token(source, opening.end)?;
        Ok(Self {
            source,
            opening,
            token,
            end: opening.end,
            depth: 0,
            flaw: None,
        })
    }

    fn advance(&mut self) -> Result<Token<'a>> {
        self.end = self.token.span.end;
        Ok(std::mem::replace(
            &mut self.token,
            lexer::token(self.source, self.end)?,
        ))
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        match self.token.kind {
            Kind::End => self
                .opening
                .refuse(format!("this mustache is never closed: expected {what}")),
            _ => self
                .token
                .span
                .refuse(format!("expected {what}, found `{}`", self.token.text)),
        }
    }

    fn note_flaw(&mut self, span: Span, message: &str) -> Expression<'a> {
        self.flaw.get_or_insert_with(|| span.problem(message));
        FLAWED
    }

    /// `value`, unless something read so far has a flaw.
    pub fn unless_flawed<T>(&mut self, value: T) -> Result<T> {
        self.flaw.take().map_or(Ok(value), Err)
    }

    /// The span of the whole tag, and whether it ends with `~`.
    pub fn close(&self, kind: Kind) -> Result<(Span, bool)> {
        match kind {
            _ if self.token.kind == kind => Ok((
                self.opening.to(self.token.span),
                self.token.text.contains('~'),
            )),
            Kind::CloseTriple => self.expected("`}}}`"),
            Kind::CloseRaw => self.expected("`}}}}`"),
            _ => self.expected("`}}`"),
        }
    }

    /// The inside of `{{...}}`.
    pub fn mustache(&mut self, close: Kind) -> Result<Call<'a>> {
        let start = self.token.span;
        let head = if close == Kind::CloseTriple {
            self.expression()?
        } else {
            self.head()?
        };
        let is_splat = match &head {
            Expression::Literal(wire::Expression::String(text)) => text == "...attributes",
            _ => self.source[self.opening.end..self.end].trim_start() == "...attributes",
        };
        if is_splat {
            self.note_flaw(
                start,
                "write `...attributes` in a tag, without a mustache round it",
            );
        }
        let is_literal = self.flaw.is_none() && matches!(head, Expression::Literal(_));
        let call = self.arguments(head, start)?;
        if is_literal {
            // Ember drops what follows a literal without looking at it.
            self.flaw = None;
            return Ok(Call::new(call.head, Vec::new(), call.span));
        }
        Ok(call)
    }

    /// The inside of `{{#...}}` before its block parameters, and the name that must close it.
    pub fn block_call(&mut self) -> Result<(Call<'a>, Name<'a>)> {
        let start = self.token.span;
        let (head, name) = self.block_name()?;
        let call = self.arguments(head, start)?;
        self.require_callable(&call);
        Ok((call, name))
    }

    pub fn block_name(&mut self) -> Result<(Expression<'a>, Name<'a>)> {
        let first = self.token;
        if first.is_name() || first.kind == Kind::At {
            return self.path();
        }
        let head = self.expression()?;
        match head {
            Expression::Call(call) => call
                .span
                .refuse("a block needs a name, not a sub-expression"),
            _ if first.kind == Kind::String => Ok((head, first.string().into())),
            _ => Ok((head, self.source[first.span.start..self.end].into())),
        }
    }

    pub fn block_parameters(&mut self) -> Result<Vec<Name<'a>>> {
        let mut names: Vec<Name> = Vec::new();
        if self.token.kind != Kind::OpenParameters {
            return Ok(names);
        }
        let start = self.advance()?.span;
        while self.token.is_name() {
            names.push(self.advance()?.text.into());
        }
        match names.last() {
            None => return self.expected("the name of a block parameter"),
            Some(_) if self.token.kind != Kind::Pipe => {
                return self.expected("another block parameter or `|`");
            }
            Some(last) if last.ends_with(']') && names[0].starts_with('[') => {
                return start
                    .to(self.token.span)
                    .refuse("write block parameters without brackets");
            }
            Some(_) => self.advance()?,
        };
        Ok(names)
    }

    fn require_callable(&mut self, call: &Call) {
        if let Expression::Literal(_) = call.head {
            self.note_flaw(
                call.span,
                "a literal cannot be called; put the name of a helper or component first",
            );
        }
    }

    fn at_named_argument(&self) -> bool {
        let after = &self.source[self.token.span.end..];
        self.token.is_name() && after.trim_start_matches(is_js_space).starts_with('=')
    }

    fn at_expression(&self) -> bool {
        use Kind::{At, False, Null, Number, OpenParen, String, True, Undefined};
        self.token.is_name()
            || matches!(
                self.token.kind,
                At | OpenParen | String | Number | True | False | Null | Undefined
            )
    }

    /// Handlebars reads `{{a=1}}` and `(a=1)` as hash literals.
    fn head(&mut self) -> Result<Expression<'a>> {
        if self.at_named_argument() {
            let message = "named arguments need a helper before them, as in `(hash a=1)`";
            return Ok(self.note_flaw(self.token.span, message));
        }
        self.expression()
    }

    fn arguments(&mut self, head: Expression<'a>, start: Span) -> Result<Call<'a>> {
        let mut call = Call::new(head, Vec::new(), start);
        while self.at_expression() {
            if self.at_named_argument() {
                let name = self.advance()?.name();
                self.advance()?;
                call.hash.push((name, self.expression()?));
            } else if call.hash.is_empty() {
                call.params.push(self.expression()?);
            } else {
                return self
                    .token
                    .span
                    .refuse("positional arguments must come before named ones");
            }
        }
        call.span.end = self.end;
        Ok(call)
    }

    fn expression(&mut self) -> Result<Expression<'a>> {
        let literal = match self.token.kind {
            Kind::Name | Kind::BracketedName | Kind::At => return Ok(self.path()?.0),
            Kind::OpenParen => return descend(|| self.sub_expression()),
            Kind::String => wire::Expression::String(self.token.string()),
            // Ember's runtime sees numbers through JSON, which has no -0 and no infinity.
            Kind::Number => match self.token.text.parse::<f64>() {
                Ok(number) if number.is_finite() => wire::Expression::Number(number + 0.0),
                _ => wire::Expression::Null,
            },
            Kind::True => wire::Expression::Bool(true),
            Kind::False => wire::Expression::Bool(false),
            Kind::Null => wire::Expression::Null,
            Kind::Undefined => wire::Expression::Undefined,
            _ => return self.expected("a name, a literal or a sub-expression"),
        };
        self.advance()?;
        Ok(Expression::Literal(literal))
    }

    fn sub_expression(&mut self) -> Result<Expression<'a>> {
        let start = self.advance()?.span;
        check_nesting(self.depth, "sub-expressions", start)?;
        self.depth += 1;
        let head = self.head()?;
        let mut call = self.arguments(head, start)?;
        self.depth -= 1;
        if self.token.kind != Kind::CloseParen {
            return self.expected("`)`");
        }
        call.span = start.to(self.advance()?.span);
        self.require_callable(&call);
        if self.token.kind == Kind::Separator {
            self.advance()?;
            self.path()?;
            return Ok(self.note_flaw(
                call.span,
                "a path cannot start with a sub-expression; use `(get ...)`",
            ));
        }
        Ok(Expression::Call(Box::new(call)))
    }

    /// A path, and its spelling without brackets and spaces.
    fn path(&mut self) -> Result<(Expression<'a>, Name<'a>)> {
        let start = self.token.span.start;
        let is_argument = self.token.kind == Kind::At;
        let mut spelling = Name::Borrowed(&self.source[start..start]);
        let source = self.source;
        // The spelling stays a slice of the source for as long as the two are the same.
        let spell = |spelling: &mut Name<'a>, piece: &str| match spelling {
            Name::Borrowed(text) if source[start + text.len()..].starts_with(piece) => {
                *text = &source[start..start + text.len() + piece.len()];
            }
            _ => spelling.to_mut().push_str(piece),
        };
        if is_argument {
            spell(&mut spelling, self.advance()?.text);
        }
        let mut segments = SmallVec::<Name<'a>, 4>::new();
        let mut is_private = false;
        loop {
            if !self.token.is_name() {
                return self
                    .expected("a name (write a number or keyword in brackets, as in `list.[0]`)");
            }
            let token = self.advance()?;
            let name = token.name();
            spell(&mut spelling, &name);
            match token.text {
                "this" | "." | ".." if segments.is_empty() => {}
                "this" | "." | ".." => {
                    return token.span.refuse(format!("`{name}` can only start a path"));
                }
                _ if is_private => segments.push(format!("#{name}").into()),
                _ => segments.push(name),
            }
            if self.token.kind != Kind::Separator {
                break;
            }
            is_private = self.token.text == ".#";
            spell(&mut spelling, self.advance()?.text);
        }
        let span = Span::new(start, self.end);
        let path = match glimmer_path(&spelling, segments, is_argument, span) {
            Ok(path) => Expression::Path(path),
            Err(message) => self.note_flaw(span, message),
        };
        Ok((path, spelling))
    }
}

/// Glimmer's reading of a Handlebars path, whose `segments` lack any leading `this`, `.` or `..`.
fn glimmer_path<'a>(
    spelling: &str,
    mut segments: SmallVec<Name<'a>, 4>,
    is_argument: bool,
    span: Span,
) -> std::result::Result<Path<'a>, &'static str> {
    if segments.first().is_some_and(|first| first.is_empty()) {
        segments.remove(0);
    }
    if spelling.contains('/') {
        if spelling.starts_with("./") || spelling.starts_with("../") {
            return Err(
                "a path cannot start with `./` or `../`; use `this`, an @argument or a block parameter",
            );
        }
        if spelling.contains('.') {
            return Err("a path cannot mix `.` and `/`; separate properties with `.` alone");
        }
        segments = SmallVec::from([Name::from(segments.join("/"))]);
    }
    let is_this = spelling == "this"
        || spelling
            .strip_prefix("this.")
            .is_some_and(|rest| !rest.is_empty() && !rest.contains(lexer::is_line_break));
    let mut segments = segments.into_iter();
    let head = if is_this {
        Head::This
    } else {
        match segments.next().filter(|_| spelling != ".") {
            None => {
                return Err(
                    "this path names nothing; start it with `this`, an @argument or a name",
                );
            }
            Some(name) if is_argument => Head::Argument(["@", &name].concat().into()),
            Some(name) => Head::Variable(name),
        }
    };
    Ok(Path::new(
        head,
        segments.map(Name::into_owned).collect(),
        span,
    ))
}
