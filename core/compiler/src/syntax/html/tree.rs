//! The stack of open elements and blocks. An element must close in the block that opened it.

use crate::syntax::ast::{Element, Node};
use crate::syntax::{Result, Span, check_nesting};

pub struct Tree<'a> {
    source: &'a str,
    /// The template itself is the first.
    open: Vec<Open<'a>>,
}

struct Open<'a> {
    /// None for a block.
    element: Option<Box<Element<'a>>>,
    nodes: Vec<Node<'a>>,
}

fn is_void(tag: &str) -> bool {
    matches!(
        tag,
        "area"
            | "base"
            | "br"
            | "col"
            | "command"
            | "embed"
            | "hr"
            | "img"
            | "input"
            | "keygen"
            | "link"
            | "meta"
            | "param"
            | "source"
            | "track"
            | "wbr"
    )
}

impl<'a> Tree<'a> {
    pub fn new(source: &'a str) -> Self {
        Self {
            source,
            open: Vec::new(),
        }
    }

    pub fn append(&mut self, node: Node<'a>) {
        self.open
            .last_mut()
            .expect("the template is open")
            .nodes
            .push(node);
    }

    fn push(&mut self, element: Option<Box<Element<'a>>>, span: Span) -> Result<()> {
        check_nesting(
            self.open.len().saturating_sub(1),
            "blocks and elements",
            span,
        )?;
        self.open.push(Open {
            element,
            nodes: Vec::new(),
        });
        Ok(())
    }

    fn pop(&mut self) -> Open<'a> {
        self.open.pop().expect("the template is open")
    }

    pub fn open_block(&mut self, span: Span) -> Result<()> {
        self.push(None, span)
    }

    pub fn close_block(&mut self) -> Result<Vec<Node<'a>>> {
        let Open { element, nodes } = self.pop();
        let Some(element) = element else {
            return Ok(nodes);
        };
        let in_block = self.open.iter().skip(1).any(|open| open.element.is_none());
        let place = if in_block {
            " before its block ends"
        } else {
            ""
        };
        element.span.refuse(format!(
            "`<{0}>` is never closed; add `</{0}>`{place}",
            element.tag
        ))
    }

    pub fn start_tag(&mut self, element: Box<Element<'a>>) -> Result<()> {
        let (span, is_empty) = (element.span, element.self_closing || is_void(&element.tag));
        self.push(Some(element), span)?;
        if is_empty && let Some(element) = self.pop().element {
            self.append(Node::Element(element));
        }
        Ok(())
    }

    pub fn end_tag(&mut self, tag: &str, span: Span) -> Result<()> {
        if is_void(tag) {
            return span.refuse(format!("`<{tag}>` takes no end tag; remove `</{tag}>`"));
        }
        let Open { element, nodes } = self.pop();
        let Some(mut element) = element else {
            let place = if self.open.is_empty() {
                ""
            } else {
                " in this block"
            };
            return span.refuse(format!(
                "no `<{tag}>` is open{place} for `</{tag}>` to close"
            ));
        };
        if element.tag != tag {
            let (open, line) = (&element.tag, element.span.line(self.source));
            return span.refuse(format!(
                "`</{tag}>` does not close the `<{open}>` opened on line {line}"
            ));
        }
        element.block.nodes = nodes;
        self.append(Node::Element(element));
        Ok(())
    }
}
