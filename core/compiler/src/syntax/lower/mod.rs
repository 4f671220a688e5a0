//! From the resolved tree to wire statements. Keywords get their meaning and their checks here.
//!
//! Blocks named by `yield` and `has-block` are numbered as this pass meets them, so the order in
//! which it lowers the parts of a statement shows in the output.

mod debugger;
mod element;
mod expression;
mod keyword;

use super::Result;
use super::ast::{Block, BlockCall, Call, Expression, Mustache, Node};
use super::resolve::Tables;
use crate::wire::{self, Statement, Symbol, descend};
use expression::{negate_if, unwrap_bare};
use keyword::{Keyword, Place, take_named};

pub fn lower(nodes: Vec<Node>, tables: Tables) -> Result<wire::Template> {
    let mut lowering = Lowering {
        tables,
        scopes: Vec::new(),
        cursors: 0,
        listed_bytes: 0,
    };
    let mut statements = Vec::with_capacity(nodes.len());
    lowering.nodes(nodes, &mut statements)?;
    let Tables {
        symbols, upvars, ..
    } = lowering.tables;
    Ok(wire::Template {
        statements,
        symbols,
        upvars: upvars.into_iter().collect(),
    })
}

struct Lowering {
    tables: Tables,
    /// The parameters of each enclosing block.
    scopes: Vec<Vec<Symbol>>,
    /// How many `in-element` blocks have ended.
    cursors: usize,
    /// What the `{{debugger}}` statements have cost so far.
    listed_bytes: usize,
}

fn append(value: wire::Expression) -> Statement {
    Statement::Append {
        value,
        trusting: false,
    }
}

impl Lowering {
    fn nodes(&mut self, nodes: Vec<Node>, out: &mut Vec<Statement>) -> Result<()> {
        for node in nodes {
            match node {
                Node::Text(text) => out.push(append(wire::Expression::String(text))),
                Node::Comment(text) => out.push(Statement::Comment(text)),
                Node::Mustache(mustache) => out.push(self.mustache(mustache)?),
                Node::Block(block) => out.push(self.block_call(*block)?),
                Node::Element(element) => self.element(*element, out)?,
            }
        }
        Ok(())
    }

    fn block(&mut self, block: Block) -> Result<wire::Block> {
        let mut statements = Vec::with_capacity(block.nodes.len());
        self.scopes.push(block.symbols);
        descend(|| self.nodes(block.nodes, &mut statements))?;
        Ok(wire::Block {
            statements,
            parameters: self.scopes.pop().unwrap_or_default(),
        })
    }

    fn inverse(&mut self, inverse: Option<Block>) -> Result<Option<wire::Block>> {
        inverse.map(|block| self.block(block)).transpose()
    }

    fn curly_blocks(&mut self, block: Block, inverse: Option<Block>) -> Result<wire::NamedBlocks> {
        let mut blocks = vec![("default".to_owned(), self.block(block)?)];
        blocks.extend(
            self.inverse(inverse)?
                .map(|block| ("else".to_owned(), block)),
        );
        Ok(blocks)
    }

    fn mustache(&mut self, Mustache { call, trusting }: Mustache) -> Result<Statement> {
        // `{{(yield)}}` is `{{yield}}`, but `{{(name)}}` is a call where `{{name}}` is not.
        let (mut call, is_call) = match call {
            Call {
                head: Expression::Call(inner),
                ..
            } if !call.has_arguments() => (*inner, true),
            call => (call, false),
        };
        let keyword = Keyword::heading(&call, Place::Append)?;
        match keyword {
            Some(keyword @ Keyword::Yield) => {
                keyword.check(&call, .., &["to"], "any positional arguments and one `to`")?;
                let to = take_named(&mut call, "to");
                if !call.hash.is_empty() {
                    return call.span.refuse("`yield` takes only one `to`");
                }
                let name = keyword.block_name(to.as_ref(), &call)?;
                let params = self.params(call.params)?;
                Ok(Statement::Yield {
                    to: self.tables.block(name),
                    params,
                })
            }
            Some(keyword @ Keyword::Debugger) => {
                keyword.check(&call, ..=0, &[], "no arguments")?;
                self.debugger(call.span)
            }
            Some(keyword @ Keyword::Component) => Ok(Statement::InvokeComponent {
                call: self.curried(keyword, call)?,
                blocks: Vec::new(),
            }),
            Some(keyword @ Keyword::Helper) => Ok(append(wire::Expression::Call(Box::new(
                self.curried(keyword, call)?,
            )))),
            // These are text even in triple curlies.
            Some(
                Keyword::If
                | Keyword::Unless
                | Keyword::HasBlock
                | Keyword::HasBlockParams
                | Keyword::Log
                | Keyword::GetDynamicVar,
            ) => Ok(append(self.call_expression(call)?)),
            _ if is_call => Ok(Statement::Append {
                value: self.call_expression(call)?,
                trusting,
            }),
            _ => Ok(Statement::Append {
                value: self.expression(unwrap_bare(call))?,
                trusting,
            }),
        }
    }

    fn block_call(
        &mut self,
        BlockCall {
            mut call,
            block,
            inverse,
        }: BlockCall,
    ) -> Result<Statement> {
        Ok(match Keyword::heading(&call, Place::Block)? {
            Some(keyword @ (Keyword::If | Keyword::Unless)) => {
                keyword.check(&call, 1..=1, &[], "one argument as a block, the condition")?;
                let condition = negate_if(
                    keyword == Keyword::Unless,
                    self.expression(call.params.remove(0))?,
                );
                Statement::If {
                    condition,
                    block: self.block(block)?,
                    inverse: self.inverse(inverse)?,
                }
            }
            Some(keyword @ Keyword::Each) => {
                keyword.check(&call, 1..=1, &["key"], "one list and an optional `key`")?;
                let list = self.expression(call.params.remove(0))?;
                let key = take_named(&mut call, "key")
                    .map(|key| self.expression(key))
                    .transpose()?;
                // The JSON form has one null for both no key and `key=null`.
                let key = key.filter(|key| *key != wire::Expression::Null);
                Statement::Each {
                    list,
                    key,
                    block: self.block(block)?,
                    inverse: self.inverse(inverse)?,
                }
            }
            Some(keyword @ Keyword::Let) => {
                keyword.check(&call, 1.., &[], "one or more positional arguments")?;
                if inverse.is_some() {
                    return call.span.refuse("`let` cannot have an `{{else}}`");
                }
                Statement::Let {
                    params: self.params(call.params)?,
                    block: self.block(block)?,
                }
            }
            Some(Keyword::InElement) => self.in_element(call, block)?,
            Some(Keyword::WithDynamicVars) => Statement::WithDynamicVars {
                hash: self.hash(call.hash)?,
                block: self.block(block)?,
            },
            Some(keyword @ Keyword::Component) => Statement::InvokeComponent {
                call: self.curried(keyword, call)?,
                blocks: self.curly_blocks(block, inverse)?,
            },
            _ => Statement::Block {
                call: self.call(call)?,
                blocks: self.curly_blocks(block, inverse)?,
            },
        })
    }

    /// Ember ignores any other argument, and an `else`.
    fn in_element(&mut self, mut call: Call, block: Block) -> Result<Statement> {
        if take_named(&mut call, "guid").is_some() {
            return call
                .span
                .refuse("`in-element` makes its own `guid`; remove that argument");
        }
        let insert_before = take_named(&mut call, "insertBefore");
        let Some(destination) = call.params.into_iter().next() else {
            return call
                .span
                .refuse("`in-element` needs the element to render into as its first argument");
        };
        let block = self.block(block)?;
        let destination = self.expression(destination)?;
        let insert_before = insert_before
            .map(|value| self.expression(value))
            .transpose()?;
        let guid = format!("%cursor:{}%", self.cursors);
        self.cursors += 1;
        Ok(Statement::InElement {
            block,
            guid,
            destination,
            insert_before,
        })
    }
}
