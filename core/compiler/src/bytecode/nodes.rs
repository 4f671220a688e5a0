//! The wire format lists an element as separate statements. This regroups them as a tree.

use crate::wire::Statement;

pub(super) enum Node<'a> {
    Element(Element<'a>),
    Other(&'a Statement),
}

pub(super) struct Element<'a> {
    pub tag: &'a str,
    /// Its attributes wait for `FlushElement`.
    pub defers: bool,
    /// With its modifiers and splats.
    pub attributes: &'a [Statement],
    pub children: Vec<Node<'a>>,
}

/// `None` if the elements are not balanced.
pub(super) fn group(mut statements: &[Statement]) -> Option<Vec<Node<'_>>> {
    let mut open = Vec::new();
    let mut nodes = Vec::new();
    while let Some((statement, rest)) = statements.split_first() {
        statements = rest;
        match statement {
            Statement::OpenElement { tag, with_splat } => {
                let flush = rest
                    .iter()
                    .position(|next| matches!(next, Statement::FlushElement))?;
                let attributes = &rest[..flush];
                statements = &rest[flush + 1..];
                let defers = *with_splat
                    || attributes
                        .iter()
                        .any(|it| matches!(it, Statement::AttrSplat(_)));
                // Until it closes, it holds its earlier siblings in place of its children.
                open.push(Element {
                    tag,
                    defers,
                    attributes,
                    children: std::mem::take(&mut nodes),
                });
            }
            Statement::CloseElement => {
                let mut element = open.pop()?;
                std::mem::swap(&mut element.children, &mut nodes);
                nodes.push(Node::Element(element));
            }
            other => nodes.push(Node::Other(other)),
        }
    }
    open.is_empty().then_some(nodes)
}
