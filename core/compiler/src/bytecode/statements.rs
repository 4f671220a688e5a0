//! Content: elements, appends and the block keywords.

use planlab_runtime::Tracker;
use planlab_runtime::dom::Name;
use planlab_runtime::program::Operator;
use planlab_runtime::program::{AppendRoutine, ContentType, Literal, NONE, Op, SlotKind};

use super::assembler::Forward;
use super::expressions::{is_builtin, literal_of};
use super::nodes::{Element, Node, group};
use super::{Body, Compiler, Result};
use crate::wire::{Block, Call, Expression, FreePosition, Statement, descend};

/// What `{{...}}` turns out to be.
pub(super) enum Append<'a> {
    Text(Name),
    /// A value for one of the append routines.
    Value(&'a Expression, AppendRoutine),
    /// A bare name, which renders nothing unless a helper has it.
    MaybeHelper(&'a str, &'a Expression),
    Component(&'a str, Option<&'a Call>),
    /// `{{this.f argument}}`
    DynamicCall(&'a Call),
}

impl<'a> Compiler<'a> {
    pub(super) fn statements(&mut self, statements: &'a [Statement]) -> Result {
        let nodes =
            group(statements).ok_or_else(|| self.malformed("an element that is not closed"))?;
        nodes.iter().try_for_each(|node| self.node(node))
    }

    pub(super) fn node(&mut self, node: &Node<'a>) -> Result {
        descend(|| match node {
            Node::Element(element) if self.is_fused() && element.can_be_cloned() => {
                self.skeleton(element)
            }
            Node::Element(element) => self.element(element),
            Node::Other(statement) => self.statement(statement),
        })
    }

    fn element(&mut self, element: &Element<'a>) -> Result {
        let tag = self.name(element.tag);
        if element.defers {
            self.interned.deferring_tags.insert(tag);
            self.emit(Op::PutComponentOperations, []);
        }
        self.emit(Op::OpenElement, [tag.0]);
        self.attributes(element.attributes, (!element.defers).then_some(element.tag))?;
        self.emit_with_slot(
            Op::FlushElement,
            &[],
            element.defers.then_some(SlotKind::Multi),
        );
        element
            .children
            .iter()
            .try_for_each(|child| self.node(child))?;
        self.emit(Op::CloseElement, []);
        Ok(())
    }

    fn statement(&mut self, statement: &'a Statement) -> Result {
        match statement {
            Statement::Append { value, trusting } => {
                let append = self.classify_append(value, *trusting);
                self.append(append)
            }
            Statement::Comment(text) => {
                let text = self.name(text);
                self.emit(Op::Comment, [text.0]);
                Ok(())
            }
            Statement::Block { call, blocks } | Statement::InvokeComponent { call, blocks } => {
                self.component_call(&call.head, &call.params, &call.hash, blocks, &[])
            }
            Statement::Component {
                head,
                attributes,
                arguments,
                blocks,
            } => self.component_call(head, &[], arguments, blocks, attributes),
            Statement::Yield { to, params } => self.invoke_yield(*to, params),
            Statement::If {
                condition,
                block,
                inverse,
            } => self.conditional(condition, block, inverse.as_ref()),
            Statement::Each {
                list,
                key,
                block,
                inverse,
            } => self.each(list, key.as_ref(), block, inverse.as_ref()),
            Statement::Let { params, block } => {
                let count = params.len().min(block.parameters.len());
                params[..count]
                    .iter()
                    .try_for_each(|param| self.expression(param))?;
                self.block_with_parameters(block, count)
            }
            Statement::InElement {
                block,
                destination,
                insert_before,
                ..
            } => self.in_element(block, destination, insert_before.as_ref()),
            Statement::WithDynamicVars { block, .. } => self.block(block),
            Statement::Debugger { .. } => Ok(()),
            _ => Err(self.malformed("an attribute or modifier outside an open tag")),
        }
    }

    pub(super) fn classify_append(&mut self, value: &'a Expression, trusting: bool) -> Append<'a> {
        if let Some(literal) = literal_of(value).filter(|literal| *literal != Literal::Undefined) {
            return Append::Text(match value {
                Expression::String(text) => self.name(text),
                _ => self.name(&literal.to_value().to_text(&Tracker::default())),
            });
        }
        if trusting {
            return Append::Value(value, AppendRoutine::Trusting);
        }
        let (head, call) = match value {
            Expression::Call(call) => (&call.head, Some(&**call)),
            _ => (value, None),
        };
        match (self.free_name(head, FreePosition::Content), call) {
            (Some(name), _) if self.is_component(name) => Append::Component(name, call),
            (Some(name), None) if !is_builtin(name) => Append::MaybeHelper(name, value),
            (Some(_), _) => Append::Value(value, AppendRoutine::CautiousNonDynamic),
            (None, Some(call)) => Append::DynamicCall(call),
            (None, None) => Append::Value(value, AppendRoutine::Cautious),
        }
    }

    fn append(&mut self, append: Append<'a>) -> Result {
        match append {
            Append::Text(text) => self.emit(Op::Text, [text.0]),
            Append::Value(value, routine) if self.is_text_hole(routine) => {
                self.text_hole(None, value, routine)?
            }
            Append::Value(value, routine) => self.in_frame(|compiler| {
                compiler.expression(value)?;
                compiler.invoke_append(routine)
            })?,
            Append::MaybeHelper(name, value) => {
                let import = self.import(name);
                let missing = self.jump(Op::JumpUnlessHelper, [import]);
                self.append(Append::Value(value, AppendRoutine::CautiousNonDynamic))?;
                self.land(missing);
            }
            Append::Component(name, call) => {
                let (params, hash) =
                    call.map_or((&[][..], &[][..]), |call| (&call.params, &call.hash));
                self.component_arguments(params, hash, NONE)?;
                self.invoke_component(Some(name))?;
            }
            Append::DynamicCall(call) => {
                self.expression(&call.head)?;
                let cases = [ContentType::Component, ContentType::Helper];
                self.switch(Op::DynamicContentType, &cases, |compiler, case| {
                    compiler.dynamic_call_clause(call, case)
                })?;
            }
        }
        Ok(())
    }

    fn dynamic_call_clause(&mut self, call: &'a Call, case: ContentType) -> Result {
        if case == ContentType::Component {
            self.emit(Op::AssertSame, []);
            self.component_arguments(&call.params, &call.hash, NONE)?;
            return self.invoke_component(None);
        }
        self.arguments(&call.params, &call.hash, NONE)?;
        self.emit(Op::DynamicHelper, []);
        self.in_frame(|compiler| compiler.invoke_append(AppendRoutine::CautiousNonDynamic))
    }

    /// A block that can run again. `head` opens it and jumps when the second clause is to run.
    pub(super) fn two_clauses(
        &mut self,
        head: impl FnOnce(&mut Self) -> Result<Forward>,
        first: impl FnOnce(&mut Self) -> Result,
        second: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        // Glimmer's frame round the block. Fused code calls nothing for it, and needs none.
        let frame = (!self.is_fused()).then(|| {
            self.emit(Op::PushFrame, []);
            self.jump(Op::ReturnTo, [])
        });
        let otherwise = head(self)?;
        self.clause();
        first(self)?;
        let finally = self.jump(Op::Jump, []);
        self.land(otherwise);
        self.clause();
        second(self)?;
        self.land(finally);
        self.emit(Op::Exit, []);
        if let Some(end) = frame {
            self.emit(Op::Return, []);
            self.land(end);
            self.emit(Op::PopFrame, []);
        }
        Ok(())
    }

    /// A block that runs `body` on a value unless JavaScript finds it false. `body` pops the value.
    pub(super) fn unless_falsy(
        &mut self,
        value: &'a Expression,
        body: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let head = |compiler: &mut Self| {
            compiler.expression(value)?;
            compiler.emit(Op::Enter, [1]);
            compiler.emit(Op::Dup, []);
            Ok(compiler.jump(Op::JumpUnless, []))
        };
        self.two_clauses(head, body, |compiler| {
            compiler.emit(Op::Pop, []);
            Ok(())
        })
    }

    fn conditional(
        &mut self,
        condition: &'a Expression,
        block: &'a Block,
        inverse: Option<&'a Block>,
    ) -> Result {
        let head = |compiler: &mut Self| {
            if let Some(expression) = compiler.hole_expression(condition) {
                compiler.emit(Op::Enter, [0]);
                return Ok(compiler.jump(Op::ConditionHole, [expression]));
            }
            compiler.expression(condition)?;
            compiler.emit(Op::ToBoolean, []);
            compiler.emit(Op::Enter, [1]);
            Ok(compiler.jump(Op::JumpUnless, []))
        };
        self.two_clauses(
            head,
            |compiler| compiler.block(block),
            |compiler| compiler.inverse(inverse),
        )
    }

    fn each(
        &mut self,
        list: &'a Expression,
        key: Option<&'a Expression>,
        block: &'a Block,
        inverse: Option<&'a Block>,
    ) -> Result {
        let head = |compiler: &mut Self| {
            let (list, walk) = compiler.unwrap_list(list);
            compiler.expression(list)?;
            compiler.emit(Op::Enter, [1]);
            compiler.emit(Op::Operator, [walk as u32, 1]);
            Ok(compiler.jump(Op::JumpIfEmpty, []))
        };
        let items = |compiler: &mut Self| {
            let parameters = block.parameters.len().min(2);
            compiler.expression(key.unwrap_or(&Expression::Null))?;
            compiler.emit(Op::EnterList, [parameters as u32]);
            let next = compiler.here();
            let done = compiler.jump(Op::Iterate, []);
            compiler.block_with_parameters(block, parameters)?;
            compiler.emit(Op::EndItem, []);
            compiler.emit(Op::Jump, [next]);
            compiler.land(done);
            compiler.emit(Op::ExitList, []);
            Ok(())
        };
        self.two_clauses(head, items, |compiler| compiler.inverse(inverse))
    }

    /// Looks through `-track-array`, which a tracked array does not need, and `-each-in`.
    fn unwrap_list(&self, mut list: &'a Expression) -> (&'a Expression, Operator) {
        let mut walk = Operator::Items;
        while let Expression::Call(call) = list
            && let [inner] = &call.params[..]
        {
            match self.free_name(&call.head, FreePosition::Helper) {
                Some("-track-array") => {}
                Some("-each-in") => walk = Operator::Entries,
                _ => break,
            }
            list = inner;
        }
        (list, walk)
    }

    fn in_element(
        &mut self,
        block: &'a Block,
        destination: &'a Expression,
        before: Option<&'a Expression>,
    ) -> Result {
        self.unless_falsy(destination, |compiler| {
            compiler.expression(before.unwrap_or(&Expression::Undefined))?;
            let skip = compiler.jump(Op::PushRemoteElement, []);
            // Always a call, so that the remote content's instance knows its own block.
            compiler.call_block(block)?;
            compiler.emit(Op::PopRemoteElement, []);
            compiler.land(skip);
            Ok(())
        })
    }

    /// Binds the top `count` references to the block's first parameters, and runs it.
    fn block_with_parameters(&mut self, block: &'a Block, count: usize) -> Result {
        self.check_length("a block's list of parameters", count)?;
        self.emit(Op::ChildScope, []);
        for symbol in block.parameters[..count].iter().rev() {
            self.emit(Op::SetVariable, [*symbol]);
        }
        self.block(block)?;
        self.emit(Op::PopScope, []);
        Ok(())
    }

    fn inverse(&mut self, inverse: Option<&'a Block>) -> Result {
        inverse.map_or(Ok(()), |block| self.block(block))
    }

    fn block(&mut self, block: &'a Block) -> Result {
        if self.is_fused() {
            self.statements(&block.statements)
        } else {
            self.call_block(block)
        }
    }

    fn call_block(&mut self, block: &'a Block) -> Result {
        let handle = self.defer(Body::Content(&block.statements), &[])?;
        self.in_frame(|compiler| {
            compiler.emit(Op::Constant, [handle]);
            compiler.emit(Op::InvokeVirtual, []);
            Ok(())
        })
    }
}
