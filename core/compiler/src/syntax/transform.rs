//! Ember's rewrites of the tree, as its production build applies them in loose mode.

use std::mem::{replace, take};

use super::ast::{
    Block, BlockCall, Call, Element, Expression, Head, Mustache, Node, Part, Path, Value,
};
use super::{Result, Span};
use crate::wire::{self, descend};

pub fn apply(nodes: &mut [Node]) -> Result<()> {
    Transform::default().nodes(nodes)
}

/// The names whose rewrite a block parameter turns off.
const SHADOWABLE: [&str; 3] = ["each", "mount", "outlet"];

/// What Ember's rewrites believe about a name. They do not count nested declarations: leaving the
/// inner one frees the name, and leaving the outer one then binds it until it is declared again.
#[derive(Clone, Copy, Default, PartialEq)]
enum Belief {
    #[default]
    Free,
    Local,
    StuckLocal,
}

#[derive(Default)]
struct Transform {
    beliefs: [Belief; SHADOWABLE.len()],
}

fn shadowable(name: &str) -> Option<usize> {
    SHADOWABLE.iter().position(|candidate| *candidate == name)
}

fn variable(name: &'static str, span: Span) -> Expression<'static> {
    Expression::Path(Path::new(Head::Variable(name.into()), Vec::new(), span))
}

/// Turns `value` into `(helper value)`.
fn wrap(value: &mut Expression, helper: &'static str, span: Span) {
    let inner = replace(value, Expression::Literal(wire::Expression::Null));
    *value = Expression::Call(Box::new(Call::new(
        variable(helper, span),
        vec![inner],
        span,
    )));
}

impl Transform {
    fn calls(&self, call: &Call, name: &str) -> bool {
        call.name() == Some(name)
            && shadowable(name).is_none_or(|index| self.beliefs[index] == Belief::Free)
    }

    fn declare(&mut self, block: &Block, update: fn(Belief) -> Belief) {
        for index in block.parameters.iter().filter_map(|name| shadowable(name)) {
            self.beliefs[index] = update(self.beliefs[index]);
        }
    }

    fn enter(&mut self, block: &Block) {
        self.declare(block, |_| Belief::Local);
    }

    fn finish(&mut self, block: &mut Block) -> Result<()> {
        descend(|| self.nodes(&mut block.nodes))?;
        self.declare(block, |belief| {
            if belief == Belief::Local {
                Belief::Free
            } else {
                Belief::StuckLocal
            }
        });
        Ok(())
    }

    fn nodes(&mut self, nodes: &mut [Node]) -> Result<()> {
        nodes.iter_mut().try_for_each(|node| match node {
            Node::Text(_) | Node::Comment(_) => Ok(()),
            Node::Mustache(mustache) => self.mustache(mustache),
            Node::Block(block) => self.block(block),
            Node::Element(element) => self.element(element),
        })
    }

    fn element(&mut self, element: &mut Element) -> Result<()> {
        // A quoted style that is one mustache loses its quotes, so that a safe string stays safe.
        if let Some(style) = element
            .attributes
            .iter_mut()
            .find(|attribute| attribute.name == "style")
            && let Value::Concat(parts) = &mut style.value
            && let [Part::Mustache(_)] = parts[..]
        {
            style.value = Value::Single(parts.remove(0));
        }
        // Ember's rewrites take the block parameters to be in scope in the tag itself.
        self.enter(&element.block);
        for attribute in &mut element.attributes {
            attribute
                .value
                .mustaches()
                .try_for_each(|mustache| self.mustache(mustache))?;
        }
        for modifier in &mut element.modifiers {
            self.inside(modifier)?;
        }
        self.finish(&mut element.block)
    }

    fn block(
        &mut self,
        BlockCall {
            call,
            block,
            inverse,
        }: &mut BlockCall,
    ) -> Result<()> {
        let (span, is_each_in) = (call.span, call.name() == Some("each-in"));
        if is_each_in || self.calls(call, "each") {
            let Some(list) = call.params.first_mut() else {
                return span.refuse(
                    "this block needs something to loop over, as in `{{#each @list as |item|}}`",
                );
            };
            if is_each_in {
                wrap(list, "-each-in", span);
                call.head = variable("each", span);
                match &mut block.parameters[..] {
                    [] => {}
                    [_key] => block.parameters.insert(0, "( unused value )".into()),
                    [key, value, ..] => std::mem::swap(key, value),
                }
            } else if !matches!(list, Expression::Call(inner) if inner.name() == Some("-each-in")) {
                // Ember visits the block that it has just rewritten once more.
                wrap(list, "-track-array", span);
                wrap(list, "-track-array", span);
            }
        }
        self.inside(call)?;
        for block in std::iter::once(block).chain(inverse) {
            self.enter(block);
            self.finish(block)?;
        }
        Ok(())
    }

    fn mustache(&self, Mustache { call, trusting }: &mut Mustache) -> Result<()> {
        for (name, helper) in [("mount", "-mount"), ("outlet", "-outlet")] {
            if self.calls(call, name) {
                let (span, hash) = (call.span, take(&mut call.hash));
                let params = match name {
                    "outlet" => vec![Expression::Path(Path::from_dotted("@outlet", span))],
                    _ => take(&mut call.params),
                };
                let inner = Call {
                    head: variable(helper, span),
                    params,
                    hash,
                    span,
                };
                *call = Call::new(
                    variable("component", span),
                    vec![Expression::Call(Box::new(inner))],
                    span,
                );
                *trusting = false;
            }
        }
        self.call(call)
    }

    fn call(&self, call: &mut Call) -> Result<()> {
        if let Some(kind) = ["helper", "modifier"]
            .into_iter()
            .find(|kind| self.calls(call, kind))
            && let Some(definition) = call.params.first_mut()
            && let Expression::Literal(wire::Expression::String(name)) = definition
        {
            *name = format!("{kind}:{name}");
            wrap(definition, "-resolve", call.span);
        }
        self.inside(call)
    }

    fn inside(&self, call: &mut Call) -> Result<()> {
        self.expression(&mut call.head)?;
        call.arguments()
            .try_for_each(|argument| self.expression(argument))
    }

    fn expression(&self, expression: &mut Expression) -> Result<()> {
        match expression {
            Expression::Call(call) => return descend(|| self.call(call)),
            Expression::Path(path) => {
                if let (Head::This, [first, rest @ ..]) = (&path.head, &path.tail[..])
                    && first == "attrs"
                {
                    *path = Path::from_dotted(&format!("@{}", rest.join(".")), path.span);
                }
            }
            Expression::Literal(_) => {}
        }
        Ok(())
    }
}
