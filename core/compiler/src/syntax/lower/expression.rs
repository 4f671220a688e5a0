//! Lowers expressions, and the keywords that give a value.

use super::Lowering;
use super::keyword::{Keyword, Place};
use crate::syntax::Result;
use crate::syntax::ast::{Binding, Call, Expression, Name, Path};
use crate::wire::{self, CurryKind, descend};

pub fn path(
    Path {
        binding,
        tail: path,
        ..
    }: Path,
) -> wire::Expression {
    match binding {
        Binding::Symbol(symbol) => wire::Expression::Symbol { symbol, path },
        Binding::Free(position, upvar) => wire::Expression::Free {
            position,
            upvar,
            path,
        },
    }
}

/// What a mustache stands for: a call if it has arguments, or else its head.
pub fn unwrap_bare(call: Call) -> Expression {
    if call.has_arguments() {
        Expression::Call(Box::new(call))
    } else {
        call.head
    }
}

pub fn negate_if(negate: bool, condition: wire::Expression) -> wire::Expression {
    if negate {
        wire::Expression::Not(Box::new(condition))
    } else {
        condition
    }
}

impl Lowering {
    pub(super) fn expression(&mut self, expression: Expression) -> Result<wire::Expression> {
        match expression {
            Expression::Literal(literal) => Ok(literal),
            Expression::Path(found) => Ok(path(found)),
            Expression::Call(call) => descend(|| self.call_expression(*call)),
        }
    }

    /// The value of an attribute or a named argument, where a bare keyword is called.
    pub(super) fn named_value(&mut self, value: Expression) -> Result<wire::Expression> {
        match &value {
            Expression::Path(path) if Keyword::of(path).is_some_and(Keyword::is_reserved) => {
                let span = path.span;
                self.call_expression(Call::new(value, Vec::new(), span))
            }
            _ => self.expression(value),
        }
    }

    pub(super) fn params(&mut self, params: Vec<Expression>) -> Result<Vec<wire::Expression>> {
        params
            .into_iter()
            .map(|param| self.expression(param))
            .collect()
    }

    pub(super) fn hash(&mut self, hash: Vec<(Name, Expression)>) -> Result<wire::Hash> {
        hash.into_iter()
            .map(|(name, value)| Ok((name.into_owned(), self.named_value(value)?)))
            .collect()
    }

    pub(super) fn call(&mut self, call: Call) -> Result<wire::Call> {
        Ok(wire::Call {
            head: self.expression(call.head)?,
            params: self.params(call.params)?,
            hash: self.hash(call.hash)?,
        })
    }

    /// The call that `component`, `helper` or `modifier` makes of its first argument.
    pub(super) fn curried(&mut self, keyword: Keyword, mut call: Call) -> Result<wire::Call> {
        keyword.check_head(&call)?;
        match call.params.first() {
            Some(Expression::Literal(_)) if keyword != Keyword::Component => {}
            Some(_) => {
                call.head = call.params.remove(0);
                return self.call(call);
            }
            None => {}
        }
        call.span.refuse(format!(
            "`{keyword}` needs a {keyword} or its name as its first argument"
        ))
    }

    pub(super) fn call_expression(&mut self, call: Call) -> Result<wire::Expression> {
        let mut curry = |kind, keyword, call| {
            Ok(wire::Expression::Curry {
                kind,
                call: Box::new(self.curried(keyword, call)?),
            })
        };
        match Keyword::heading(&call, Place::Call)? {
            Some(keyword @ Keyword::Component) => curry(CurryKind::Component, keyword, call),
            Some(keyword @ Keyword::Helper) => curry(CurryKind::Helper, keyword, call),
            Some(keyword @ Keyword::Modifier) => curry(CurryKind::Modifier, keyword, call),
            Some(keyword @ (Keyword::If | Keyword::Unless)) => self.inline_if(keyword, call),
            Some(keyword @ (Keyword::HasBlock | Keyword::HasBlockParams)) => {
                keyword.check(&call, ..=1, &[], "at most one argument, the block's name")?;
                let symbol = self
                    .tables
                    .block(keyword.block_name(call.params.first(), &call)?);
                Ok(match keyword {
                    Keyword::HasBlock => wire::Expression::HasBlock(symbol),
                    _ => wire::Expression::HasBlockParams(symbol),
                })
            }
            Some(keyword @ Keyword::GetDynamicVar) => {
                keyword.check(&call, 1..=1, &[], "one argument, the variable's name")?;
                Ok(wire::Expression::GetDynamicVar(Box::new(
                    self.params(call.params)?.remove(0),
                )))
            }
            Some(keyword @ Keyword::Log) => {
                keyword.check(&call, .., &[], "only positional arguments")?;
                Ok(wire::Expression::Log(self.params(call.params)?))
            }
            _ if matches!(call.head, Expression::Call(_)) => call.span.refuse(
                "the result of a sub-expression cannot be called; name it with `{{#let}}` first",
            ),
            _ => Ok(wire::Expression::Call(Box::new(self.call(call)?))),
        }
    }

    fn inline_if(&mut self, keyword: Keyword, call: Call) -> Result<wire::Expression> {
        keyword.check(
            &call,
            2..=3,
            &[],
            "two or three arguments when inline: a condition and one or two values",
        )?;
        let mut values = self.params(call.params)?;
        let condition = negate_if(keyword == Keyword::Unless, values.remove(0));
        Ok(wire::Expression::If {
            condition: Box::new(condition),
            truthy: Box::new(values.remove(0)),
            falsy: values.pop().map(Box::new),
        })
    }
}
