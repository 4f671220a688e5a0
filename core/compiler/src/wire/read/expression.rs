//! Reads expressions, and checks their symbols and upvars against the tables.

use serde_json::Value;

use super::{Cursor, Reader, Result};
use crate::wire::{Call, Expression, MAX_EXPRESSION_NESTING, Symbol, code, descend};

impl Reader {
    /// `lowest` is 1 where `this` makes no sense.
    pub(super) fn symbol(self, json: Cursor, lowest: Symbol) -> Result<Symbol> {
        match json.number("a symbol")? {
            symbol if symbol < lowest => json.refuse("symbol 0 is `this`, which cannot stand here"),
            symbol if symbol as usize > self.symbols => json.refuse(format!(
                "symbol {symbol} is not in the table, which has {}",
                self.symbols
            )),
            symbol => Ok(symbol),
        }
    }

    /// The head is item 1. The hash follows the params.
    pub(super) fn call(self, json: Cursor, params: usize) -> Result<Call> {
        Ok(Call {
            head: self.expression(json.at(1))?,
            params: self.params(json.at(params))?,
            hash: json.at(params + 1).columns(|json| self.expression(json))?,
        })
    }

    pub(super) fn params(self, json: Cursor) -> Result<Vec<Expression>> {
        let Some(json) = json.non_null() else {
            return Ok(Vec::new());
        };
        json.items("an array of expressions")?
            .map(|item| self.expression(item))
            .collect()
    }

    pub(super) fn some_expressions(self, json: Cursor) -> Result<Vec<Expression>> {
        let expressions = self.params(json)?;
        if expressions.is_empty() {
            json.expected("at least one expression")
        } else {
            Ok(expressions)
        }
    }

    pub(super) fn expression(mut self, json: Cursor) -> Result<Expression> {
        match json.value {
            Value::Null => Ok(Expression::Null),
            Value::Bool(value) => Ok(Expression::Bool(*value)),
            Value::Number(number) => {
                Ok(number.as_f64().map_or(Expression::Null, Expression::Number))
            }
            Value::String(text) => Ok(Expression::String(text.clone())),
            Value::Object(_) => json.expected("an expression"),
            Value::Array(_) if self.expression_nesting == MAX_EXPRESSION_NESTING => json.refuse(
                format!("the expression nests deeper than the limit of {MAX_EXPRESSION_NESTING}"),
            ),
            Value::Array(_) => {
                self.expression_nesting += 1;
                descend(|| self.compound_expression(json))
            }
        }
    }

    fn compound_expression(self, json: Cursor) -> Result<Expression> {
        let opcode = json.at(0).number("an opcode")?;
        let free = code::FREE_POSITIONS
            .into_iter()
            .find(|position| code::free(*position) == opcode);
        json.shape(match opcode {
            code::UNDEFINED => "[27]",
            code::CALL => "[28, head, params, hash]",
            code::CONCAT => "[29, parts]",
            code::GET_SYMBOL => "[30, symbol, path?]",
            code::HAS_BLOCK | code::HAS_BLOCK_PARAMS | code::NOT | code::GET_DYNAMIC_VAR => {
                "[opcode, expression]"
            }
            code::CURRY => "[50, head, kind, params, hash]",
            code::IF_INLINE => "[52, condition, then, else?]",
            code::LOG => "[54, params]",
            code::GET_LEXICAL_SYMBOL => {
                return json.refuse(
                    "lexical variables belong to strict mode; compile the template in loose mode",
                );
            }
            _ if free.is_some() => "[opcode, upvar, path?]",
            _ => return json.at(0).expected("the opcode of an expression"),
        })?;
        let (first, second) = (json.at(1), json.at(2));
        let boxed = |json: Cursor| self.expression(json).map(Box::new);
        let path = || {
            json.trailing(2)
                .map_or(Ok(Vec::new()), |path| path.strings())
        };
        if let Some(position) = free {
            let upvar = first.number("an upvar")?;
            if upvar as usize >= self.upvars {
                return first.refuse(format!(
                    "upvar {upvar} is not in the table, which has {}",
                    self.upvars
                ));
            }
            return Ok(Expression::Free {
                position,
                upvar,
                path: path()?,
            });
        }
        Ok(match opcode {
            code::UNDEFINED => Expression::Undefined,
            code::CALL => Expression::Call(Box::new(self.call(json, 2)?)),
            code::CONCAT => Expression::Concat(self.some_expressions(first)?),
            code::GET_SYMBOL => Expression::Symbol {
                symbol: self.symbol(first, 0)?,
                path: path()?,
            },
            code::HAS_BLOCK => Expression::HasBlock(self.block_symbol(first)?),
            code::HAS_BLOCK_PARAMS => Expression::HasBlockParams(self.block_symbol(first)?),
            code::CURRY => match code::CURRY_KINDS
                .into_iter()
                .find(|kind| *second.value == code::curry(*kind))
            {
                Some(kind) => Expression::Curry {
                    kind,
                    call: Box::new(self.call(json, 3)?),
                },
                None => return second.expected("0 (component), 1 (helper) or 2 (modifier)"),
            },
            code::NOT => Expression::Not(boxed(first)?),
            code::IF_INLINE => Expression::If {
                condition: boxed(first)?,
                truthy: boxed(second)?,
                falsy: json.trailing(3).map(boxed).transpose()?,
            },
            code::GET_DYNAMIC_VAR => Expression::GetDynamicVar(boxed(first)?),
            _ => Expression::Log(self.params(first)?),
        })
    }

    fn block_symbol(self, json: Cursor) -> Result<Symbol> {
        json.shape("[30, symbol]")?;
        if json.value[0] != code::GET_SYMBOL {
            return json.at(0).expected("30");
        }
        self.symbol(json.at(1), 1)
    }
}
