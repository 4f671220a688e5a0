//! Where named blocks and block parameters may stand.

use rustc_hash::FxHashSet;

use super::ast::{Element, Node};
use super::{Result, is_js_space};

pub fn canonical(name: &str) -> &str {
    if name == "inverse" { "else" } else { name }
}

/// The named blocks among `nodes`, with their names.
pub fn among<'n, 'a>(nodes: &'n [Node<'a>]) -> impl Iterator<Item = (&'n str, &'n Element<'a>)> {
    nodes.iter().filter_map(|node| match node {
        Node::Element(element) => Some((element.block_name()?, &**element)),
        _ => None,
    })
}

pub fn check_none(nodes: &[Node]) -> Result<()> {
    among(nodes).next().map_or(Ok(()), |(name, block)| {
        block.span.refuse(format!(
            "the named block `<:{name}>` must be a direct child of a component"
        ))
    })
}

pub fn check_element(element: &Element) -> Result<()> {
    let Element {
        tag, span, block, ..
    } = element;
    if element.component.is_some() {
        return check_component(element);
    }
    check_none(&block.nodes)?;
    let starts_in_lower_case =
        |c: char| c.len_utf16() == 1 && c.to_lowercase().eq([c]) && c.to_uppercase().ne([c]);
    let problem = match element.block_name() {
        None if block.parameters.is_empty() => return Ok(()),
        None => "is an HTML element, so it cannot have block parameters",
        Some(_) if element.self_closing => "is a named block, so it cannot be self-closing",
        Some(name) if !name.starts_with(starts_in_lower_case) => {
            "is a named block, so it must start with a lower-case letter"
        }
        Some(_) if element.attributes.is_empty() && element.modifiers.is_empty() => return Ok(()),
        Some(_) => "is a named block, so it cannot have attributes, arguments or modifiers",
    };
    span.refuse(format!("`<{tag}>` {problem}"))
}

fn check_component(
    Element {
        tag, span, block, ..
    }: &Element,
) -> Result<()> {
    let mut names = FxHashSet::default();
    for (name, named) in among(&block.nodes) {
        if !names.insert(canonical(name)) {
            return named.span.refuse(format!(
                "`<{tag}>` already has a block named `{}`",
                canonical(name)
            ));
        }
    }
    let is_content = |node: &Node| match node {
        Node::Text(text) => !text.chars().all(is_js_space),
        Node::Comment(_) => false,
        Node::Element(element) => element.block_name().is_none(),
        Node::Mustache(_) | Node::Block(_) => true,
    };
    if names.is_empty() {
        Ok(())
    } else if block.nodes.iter().any(is_content) {
        span.refuse(format!(
            "`<{tag}>` has named blocks, so its other content must go in `<:default>`"
        ))
    } else if !block.parameters.is_empty() {
        span.refuse(format!(
            "`<{tag}>` has named blocks, so its block parameters must go on them"
        ))
    } else {
        Ok(())
    }
}
