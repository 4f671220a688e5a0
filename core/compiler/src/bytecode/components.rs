//! Invoking a component, and yielding to a block that it was given.

use planlab_runtime::program::{NONE, Op};

use super::{Body, Compiler, Result};
use crate::wire::{Block, Expression, FreePosition, Statement, Symbol};

impl<'a> Compiler<'a> {
    pub(super) fn component_call(
        &mut self,
        head: &'a Expression,
        params: &'a [Expression],
        hash: &'a [(String, Expression)],
        blocks: &'a [(String, Block)],
        attributes: &'a [Statement],
    ) -> Result {
        let name = self.free_name(head, FreePosition::Component);
        let blocks = self.block_list(blocks, attributes)?;
        let invoke = |compiler: &mut Self| {
            compiler.component_arguments(params, hash, blocks)?;
            compiler.invoke_component(name)
        };
        if name.is_some() {
            invoke(self)
        } else {
            self.unless_falsy(head, invoke)
        }
    }

    fn block_list(
        &mut self,
        blocks: &'a [(String, Block)],
        attributes: &'a [Statement],
    ) -> Result<u32> {
        let mut list = Vec::new();
        for (name, block) in blocks {
            list.push((
                self.name(name),
                self.defer(Body::Content(&block.statements), &block.parameters)?,
            ));
        }
        if !attributes.is_empty() {
            list.push((
                self.name(ATTRIBUTES_BLOCK),
                self.defer(Body::Attributes(attributes), &[])?,
            ));
        }
        if list.is_empty() {
            return Ok(NONE);
        }
        self.program.block_lists.push(list);
        Ok(self.program.block_lists.len() as u32 - 1)
    }

    /// Follows `PushArgs`. With no name, the component is on the stack below the arguments.
    pub(super) fn invoke_component(&mut self, name: Option<&str>) -> Result {
        match name.map(|name| self.component(name)) {
            Some(component) => self.emit(Op::PushComponentDefinition, [component]),
            None => self.emit(Op::ResolveDynamicComponent, []),
        }
        self.emit(Op::BeginComponentTransaction, []);
        // Glimmer leaves this out where it knows that the component is template-only.
        if name.is_none() {
            self.emit(Op::CreateComponent, []);
        }
        self.emit(Op::GetComponentSelf, []);
        for op in [
            Op::PushFrame,
            Op::InvokeComponentLayout,
            Op::PopFrame,
            Op::DidRenderLayout,
            Op::PopScope,
        ] {
            self.emit(op, []);
        }
        self.emit(Op::CommitComponentTransaction, []);
        Ok(())
    }

    pub(super) fn invoke_yield(&mut self, to: Symbol, params: &'a [Expression]) -> Result {
        match self.block_name(to) {
            "attrs" => Ok(()),
            name => self.yield_to(name, params),
        }
    }

    pub(super) fn splat_attributes(&mut self) -> Result {
        self.yield_to(ATTRIBUTES_BLOCK, &[])
    }

    fn yield_to(&mut self, name: &str, params: &'a [Expression]) -> Result {
        let name = self.name(name);
        self.in_frame(|compiler| {
            params
                .iter()
                .try_for_each(|param| compiler.expression(param))?;
            compiler.emit(Op::InvokeYield, [name.0, params.len() as u32]);
            compiler.emit(Op::PopScope, []);
            Ok(())
        })
    }

    pub(super) fn block_name(&self, symbol: Symbol) -> &'a str {
        self.symbol_name(symbol).trim_start_matches('&')
    }
}

/// No named block can have this name, so attributes are never run as content, or content as attributes.
const ATTRIBUTES_BLOCK: &str = "...attributes";
