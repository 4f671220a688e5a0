//! Binds every path to a symbol or a free name, and tells components from elements.
//!
//! The walk's order is the order of both tables. It covers parts that `lower` then drops, such as
//! the `else` of `in-element`, because Ember numbers those too.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::ast::{
    Attribute, Binding, Block, Call, Element, Expression, Head, Name, Node, Part, Path, Value,
};
use super::{Result, named_blocks};
use crate::wire::{FreePosition, Symbol, Upvar, descend};

#[derive(Default)]
pub struct Tables {
    pub symbols: Vec<String>,
    pub upvars: IndexSet<String, FxBuildHasher>,
    /// `@arguments`, in order of first use.
    pub arguments: IndexMap<String, Symbol, FxBuildHasher>,
    blocks: FxHashMap<String, Symbol>,
}

impl Tables {
    fn symbol(&mut self, name: String) -> Symbol {
        self.symbols.push(name);
        self.symbols.len() as Symbol
    }

    fn argument(&mut self, name: &str) -> Symbol {
        self.arguments.get(name).copied().unwrap_or_else(|| {
            let symbol = self.symbol(name.to_owned());
            self.arguments.insert(name.to_owned(), symbol);
            symbol
        })
    }

    /// The symbol of a block that the template is given. `...attributes` is the block `attrs`.
    pub fn block(&mut self, name: &str) -> Symbol {
        let name = named_blocks::canonical(name);
        self.blocks.get(name).copied().unwrap_or_else(|| {
            let symbol = self.symbol(format!("&{name}"));
            self.blocks.insert(name.to_owned(), symbol);
            symbol
        })
    }

    fn upvar(&mut self, name: &str) -> Upvar {
        self.upvars
            .get_index_of(name)
            .unwrap_or_else(|| self.upvars.insert_full(name.to_owned()).0) as Upvar
    }
}

/// The name that a component's tag is looked up by: `UserCard` is `user-card`, `A::B` is `a/b`.
pub fn dasherize(tag: &str) -> String {
    let mut name = String::with_capacity(tag.len() + 4);
    for c in tag.replace("::", "/").chars() {
        if c.is_ascii_uppercase()
            && name.ends_with(|previous: char| previous.is_ascii_alphanumeric())
        {
            name.push('-');
        }
        name.push(c.to_ascii_lowercase());
    }
    name
}

pub fn resolve(nodes: &mut [Node]) -> Result<Tables> {
    let mut resolver = Resolver::default();
    resolver.nodes(nodes)?;
    named_blocks::check_none(nodes)?;
    Ok(resolver.tables)
}

#[derive(Default)]
struct Resolver<'a> {
    tables: Tables,
    /// The block parameters in scope under each name, innermost last.
    locals: FxHashMap<Name<'a>, Vec<Symbol>>,
}

impl<'a> Resolver<'a> {
    fn local(&self, name: &str) -> Option<Symbol> {
        self.locals.get(name)?.last().copied()
    }

    fn nodes(&mut self, nodes: &mut [Node<'a>]) -> Result<()> {
        nodes.iter_mut().try_for_each(|node| match node {
            Node::Text(_) | Node::Comment(_) => Ok(()),
            Node::Mustache(mustache) if mustache.trusting => {
                self.call(&mut mustache.call, FreePosition::Helper)
            }
            Node::Mustache(mustache) => self.call(&mut mustache.call, FreePosition::Content),
            Node::Block(node) => {
                self.call(&mut node.call, FreePosition::Component)?;
                std::iter::once(&mut node.block)
                    .chain(&mut node.inverse)
                    .try_for_each(|block| {
                        self.block(block)?;
                        named_blocks::check_none(&block.nodes)
                    })
            }
            Node::Element(element) => self.element(element),
        })
    }

    fn block(&mut self, block: &mut Block<'a>) -> Result<()> {
        block.symbols = block
            .parameters
            .iter()
            .map(|name| self.tables.symbol(name.to_string()))
            .collect();
        // In reverse, since the first of two parameters of one name wins.
        for (name, symbol) in block.parameters.iter().zip(&block.symbols).rev() {
            self.locals.entry(name.clone()).or_default().push(*symbol);
        }
        descend(|| self.nodes(&mut block.nodes))?;
        for name in &block.parameters {
            self.locals.get_mut(name).and_then(Vec::pop);
        }
        Ok(())
    }

    fn element(&mut self, element: &mut Element<'a>) -> Result<()> {
        element.component = self.tag(element)?;
        for attribute in element
            .attributes
            .iter_mut()
            .filter(|attribute| !attribute.is_argument())
        {
            if attribute.is_splat() {
                self.tables.block("attrs");
            } else {
                self.value(&mut attribute.value)?;
            }
        }
        for argument in element
            .attributes
            .iter_mut()
            .filter(|attribute| attribute.is_argument())
        {
            self.check_argument(argument)?;
            self.value(&mut argument.value)?;
        }
        for modifier in &mut element.modifiers {
            self.call(modifier, FreePosition::Modifier)?;
        }
        self.block(&mut element.block)?;
        named_blocks::check_element(element)
    }

    /// The component that a tag invokes, if it does.
    fn tag(&mut self, Element { tag, span, .. }: &Element<'a>) -> Result<Option<Path<'a>>> {
        let head = tag.split('.').next().unwrap_or_default();
        if head.starts_with('@') || head == "this" || self.local(head).is_some() {
            let mut path = Path::from_dotted(tag, *span);
            self.path(&mut path, FreePosition::Component)?;
            return Ok(Some(path));
        }
        if head.len() < tag.len() {
            return span.refuse(not_in_scope(head));
        }
        if !tag.starts_with(is_upper_case) {
            self.tables.upvar(tag);
            return Ok(None);
        }
        let binding = Binding::Free(FreePosition::Component, self.tables.upvar(&dasherize(tag)));
        Ok(Some(Path {
            binding,
            ..Path::from_dotted(tag, *span)
        }))
    }

    /// `@value={{name}}` could mean a helper or its result, so Ember wants it spelt out.
    fn check_argument(&self, argument: &Attribute) -> Result<()> {
        if let Value::Single(Part::Mustache(mustache)) = &argument.value
            && !mustache.call.has_arguments()
            && let Some(name) = mustache.call.name()
            && name != "has-block"
            && self.local(name).is_none()
        {
            return mustache.call.span.refuse(format!(
                "`{name}` is not in scope; write `this.{name}` for a property, `({name})` to call a helper, \
                 or `helper \"{name}\"` to pass one"
            ));
        }
        Ok(())
    }

    fn value(&mut self, value: &mut Value) -> Result<()> {
        value
            .mustaches()
            .try_for_each(|mustache| self.call(&mut mustache.call, FreePosition::Helper))
    }

    fn call(&mut self, call: &mut Call, position: FreePosition) -> Result<()> {
        self.expression(&mut call.head, position)?;
        call.arguments()
            .try_for_each(|argument| self.expression(argument, FreePosition::Argument))
    }

    fn expression(&mut self, expression: &mut Expression, position: FreePosition) -> Result<()> {
        match expression {
            Expression::Literal(_) => Ok(()),
            Expression::Path(path) => self.path(path, position),
            Expression::Call(call) => descend(|| self.call(call, FreePosition::Helper)),
        }
    }

    fn path(&mut self, path: &mut Path, position: FreePosition) -> Result<()> {
        path.binding = match &path.head {
            Head::This => Binding::Symbol(self.local("this").unwrap_or(0)),
            Head::Argument(name) => Binding::Symbol(self.tables.argument(name)),
            Head::Variable(name) => match self.local(name) {
                Some(symbol) => Binding::Symbol(symbol),
                None if path.tail.is_empty() || position == FreePosition::Argument => {
                    Binding::Free(position, self.tables.upvar(name))
                }
                None => return path.span.refuse(not_in_scope(name)),
            },
        };
        Ok(())
    }
}

/// As Ember tests the first UTF-16 unit of a tag.
fn is_upper_case(c: char) -> bool {
    c.len_utf16() == 1 && c.to_uppercase().eq([c]) && !c.to_lowercase().eq([c])
}

fn not_in_scope(name: &str) -> String {
    format!(
        "`{name}` is not in scope; write `this.{name}` for a property or `@{name}` for an argument"
    )
}
