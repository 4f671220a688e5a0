//! Expressions. Each leaves one reference on the stack.

use std::rc::Rc;

use planlab_runtime::program::{CurryKind, Literal, NONE, Op, Root};
use planlab_runtime::program::{Names, Operator};
use rustc_hash::FxHashSet;

use super::{Compiler, Result};
use crate::wire::{self, Expression, FreePosition, Symbol, descend};

/// Ember's helpers that hand their first argument on unchanged, in a production build.
const IDENTITIES: [&str; 4] = [
    "-track-array",
    "-each-in",
    "-in-el-null",
    "-disallow-dynamic-resolution",
];
const KEYWORDS: [&str; 8] = [
    "fn",
    "hash",
    "-hash",
    "mut",
    "unbound",
    "unique-id",
    "-resolve",
    "-outlet",
];

pub(super) fn is_builtin(name: &str) -> bool {
    Operator::named(name).is_some() || IDENTITIES.contains(&name) || KEYWORDS.contains(&name)
}

pub(super) fn literal_of(expression: &Expression) -> Option<Literal> {
    Some(match expression {
        Expression::Undefined => Literal::Undefined,
        Expression::Null => Literal::Null,
        Expression::Bool(flag) => Literal::Bool(*flag),
        Expression::Number(number) => Literal::Number(number.to_bits()),
        Expression::String(text) => Literal::String(text.as_str().into()),
        _ => return None,
    })
}

impl<'a> Compiler<'a> {
    pub(super) fn expression(&mut self, expression: &'a Expression) -> Result {
        descend(|| self.emit_expression(expression))
    }

    fn emit_expression(&mut self, expression: &'a Expression) -> Result {
        if let Some((operator, operands)) = self.as_operator(expression) {
            operands
                .iter()
                .try_for_each(|operand| self.expression(operand))?;
            self.emit(Op::Operator, [operator as u32, operands.len() as u32]);
            return Ok(());
        }
        match expression {
            Expression::Symbol { symbol, path } => {
                match self.root(*symbol) {
                    Root::Variable(symbol) => self.emit(Op::GetVariable, [symbol]),
                    Root::Argument(name) => self.emit(Op::GetArgument, [name.0]),
                }
                self.path(path)?;
            }
            Expression::Free { upvar, path, .. } => {
                self.helper_call(self.upvar_name(*upvar), &[], &[])?;
                self.path(path)?;
            }
            Expression::Call(call) => match self.helper_name(&call.head) {
                Some(name) => self.helper_call(name, &call.params, &call.hash)?,
                None => {
                    self.expression(&call.head)?;
                    self.arguments(&call.params, &call.hash, NONE)?;
                    self.emit(Op::DynamicHelper, []);
                }
            },
            Expression::Curry { kind, call } => {
                self.expression(&call.head)?;
                self.arguments(&call.params, &call.hash, NONE)?;
                let kind = match kind {
                    wire::CurryKind::Component => CurryKind::Component,
                    wire::CurryKind::Helper => CurryKind::Helper,
                    wire::CurryKind::Modifier => CurryKind::Modifier,
                };
                self.emit(Op::Curry, [kind as u32]);
            }
            Expression::HasBlock(symbol) | Expression::HasBlockParams(symbol) => {
                let op = if matches!(expression, Expression::HasBlock(_)) {
                    Op::HasBlock
                } else {
                    Op::HasBlockParams
                };
                let name = self.name(self.block_name(*symbol));
                self.emit(op, [name.0]);
            }
            // A dynamic variable is always undefined: only Ember's router sets any.
            _ => self.primitive(literal_of(expression).unwrap_or(Literal::Undefined)),
        }
        Ok(())
    }

    /// The keywords and built-in helpers that are operators, with their operands.
    pub(super) fn as_operator(
        &self,
        expression: &'a Expression,
    ) -> Option<(Operator, Vec<&'a Expression>)> {
        Some(match expression {
            Expression::Not(operand) => (Operator::Falsy, vec![operand]),
            Expression::If {
                condition,
                truthy,
                falsy,
            } => (
                Operator::If,
                [condition, truthy]
                    .into_iter()
                    .chain(falsy)
                    .map(Box::as_ref)
                    .collect(),
            ),
            Expression::Concat(parts) => (Operator::Interpolate, parts.iter().collect()),
            Expression::Log(operands) => (Operator::Log, operands.iter().collect()),
            Expression::Call(call) => {
                let operator = Operator::named(self.helper_name(&call.head)?)?;
                // An app's own helper would take the named arguments, which an operator has not.
                if operator.can_be_shadowed() && !call.hash.is_empty() {
                    return None;
                }
                (operator, call.params.iter().collect())
            }
            Expression::Free { .. } => {
                (Operator::named(self.helper_name(expression)?)?, Vec::new())
            }
            _ => return None,
        })
    }

    fn helper_call(
        &mut self,
        name: &str,
        params: &'a [Expression],
        hash: &'a [(String, Expression)],
    ) -> Result {
        let first = params.first().unwrap_or(&Expression::Undefined);
        match name {
            "fn" => {
                params.iter().try_for_each(|param| self.expression(param))?;
                self.emit(Op::Bind, [params.len() as u32]);
            }
            "hash" | "-hash" => {
                self.arguments(&[], hash, NONE)?;
                self.emit(Op::Hash, []);
            }
            "mut" => self.unary(Op::Mut, first)?,
            "unbound" => self.unary(Op::Unbound, first)?,
            "-resolve" => self.unary(Op::Resolve, first)?,
            "unique-id" => self.emit(Op::UniqueId, []),
            // There is no router, so no route ever renders into an outlet.
            "-outlet" => self.primitive(Literal::Null),
            _ if IDENTITIES.contains(&name) => self.expression(first)?,
            _ => {
                self.arguments(params, hash, NONE)?;
                let import = self.import(name);
                self.emit(Op::Helper, [import]);
            }
        }
        Ok(())
    }

    fn unary(&mut self, op: Op, operand: &'a Expression) -> Result {
        self.expression(operand)?;
        self.emit(op, []);
        Ok(())
    }

    fn primitive(&mut self, literal: Literal) {
        let literal = self.literal(literal);
        self.emit(Op::Primitive, [literal]);
        self.emit(Op::PrimitiveReference, []);
    }

    fn path(&mut self, keys: &[String]) -> Result {
        self.check_length("a path", keys.len())?;
        for key in keys {
            let key = self.name(key);
            self.emit(Op::GetProperty, [key.0]);
        }
        Ok(())
    }

    /// Of two arguments with one name, a component gets the first, and anything else the last.
    pub(super) fn component_arguments(
        &mut self,
        params: &'a [Expression],
        hash: &'a [(String, Expression)],
        blocks: u32,
    ) -> Result {
        let mut seen = FxHashSet::default();
        self.arguments(
            params,
            hash.iter().filter(|(name, _)| seen.insert(name)),
            blocks,
        )
    }

    /// Pushes the arguments, and ends with `PushArgs`.
    pub(super) fn arguments(
        &mut self,
        params: &'a [Expression],
        hash: impl IntoIterator<Item = &'a (String, Expression)>,
        blocks: u32,
    ) -> Result {
        let hash: Vec<_> = hash.into_iter().collect();
        let values = params.iter().chain(hash.iter().map(|(_, value)| value));
        values
            .into_iter()
            .try_for_each(|value| self.expression(value))?;
        let mut names = NONE;
        if !hash.is_empty() {
            let list = self.argument_names(hash);
            names = self.program.argument_names.len() as u32;
            self.program.argument_names.push(list);
        }
        self.emit(Op::PushArgs, [names, blocks, (params.len() as u32) << 4]);
        Ok(())
    }

    pub(super) fn argument_names(
        &mut self,
        hash: impl IntoIterator<Item = &'a (String, Expression)>,
    ) -> Names {
        let names = hash.into_iter().map(|(name, _)| {
            let name = self.name(name.strip_prefix('@').unwrap_or(name));
            self.program.string(name).clone()
        });
        Rc::new(names.collect())
    }

    pub(super) fn root(&mut self, symbol: Symbol) -> Root {
        match self.symbol_name(symbol).strip_prefix('@') {
            Some(argument) => Root::Argument(self.name(argument)),
            None => Root::Variable(symbol),
        }
    }

    pub(super) fn symbol_name(&self, symbol: Symbol) -> &'a str {
        let index = (symbol as usize).wrapping_sub(1);
        self.origin
            .template
            .symbols
            .get(index)
            .map_or("this", String::as_str)
    }

    fn upvar_name(&self, upvar: u32) -> &'a str {
        self.origin
            .template
            .upvars
            .get(upvar as usize)
            .map_or("", String::as_str)
    }

    /// The name, if this is a bare free name that may resolve in this position.
    pub(super) fn free_name(
        &self,
        expression: &Expression,
        wanted: FreePosition,
    ) -> Option<&'a str> {
        match expression {
            Expression::Free {
                position,
                upvar,
                path,
            } if path.is_empty() && [wanted, FreePosition::Argument].contains(position) => {
                Some(self.upvar_name(*upvar))
            }
            _ => None,
        }
    }

    pub(super) fn helper_name(&self, expression: &Expression) -> Option<&'a str> {
        self.free_name(expression, FreePosition::Helper)
            .or_else(|| self.free_name(expression, FreePosition::Content))
    }
}
