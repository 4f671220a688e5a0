//! A DOM in memory, which applies the engine's edits natively and answers as Chromium would.
//!
//! No walk recurses, so depth costs no stack. A detached tree is freed once no id names a node in it.

mod apply;
mod custom;
mod element;
mod events;
mod form;
mod parse;
mod reader;
mod reflect;
mod serialize;
mod skeleton;
mod tree;
mod view;

use std::rc::Rc;

use planlab_runtime::dom::{EditBuffer, Host};

use apply::Cursor;
use element::Element;
use tree::{Key, Kind, Tree};

pub use view::{ElementRef, Identity};

/// How deeply parsed HTML may nest. Chromium's parser flattens what is deeper, and
/// html5ever's time would grow with the square of the depth.
pub const MAX_HTML_NESTING: usize = 512;

/// A host whose root is an empty `<div>`.
///
/// ```
/// use planlab_runtime::dom::{EditBuffer, EditOp, Host, Text};
/// use planlab_testbed::memory_dom::MemoryDom;
///
/// let mut edits = EditBuffer::default();
/// edits.push(EditOp::AppendToRoot, []);
/// edits.push(EditOp::Html, [0, 0]).push_text(Text::Inline("<p class=a>1 &lt; 2"));
/// edits.push(EditOp::PopCursor, []);
///
/// let mut dom = MemoryDom::new();
/// dom.apply(&mut edits);
/// assert_eq!(dom.html(), r#"<p class="a">1 &lt; 2</p>"#);
/// assert_eq!(dom.elements().find(|e| e.has_class("a")).unwrap().text_content(), "1 < 2");
/// ```
#[derive(Debug)]
pub struct MemoryDom {
    tree: Tree,
    root: Key,
    /// Indexed by `NodeId`.
    ids: Vec<Option<Key>>,
    /// Indexed by `Name`.
    names: Vec<Option<Rc<str>>>,
    cursors: Vec<Cursor>,
    skeletons: Vec<skeleton::Skeleton>,
    console: Vec<String>,
    error: Option<DomError>,
}

/// An edit that cannot be applied.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DomError {
    #[error("the edit buffer is malformed")]
    Malformed,
    #[error("name {0} was never defined")]
    UnknownName(u32),
    #[error("no node has the id {0}")]
    UnknownNode(u32),
    #[error("an edit needs a cursor, and there is none")]
    NoCursor,
    #[error("an edit needs {0}, and was given another kind of node")]
    WrongKind(&'static str),
    #[error("a node is no longer where it was rendered; is one DOM node rendered in two places?")]
    Displaced,
    #[error("a node cannot be rendered inside itself")]
    Cycle,
    #[error("inserted HTML nests deeper than the limit of {MAX_HTML_NESTING}")]
    TooDeep,
}

/// What is alive in a [`MemoryDom`]. All are zero after an engine's teardown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    /// Attached or not, without the root.
    pub nodes: usize,
    pub ids: usize,
    pub listeners: usize,
}

impl MemoryDom {
    pub fn new() -> Self {
        let mut tree = Tree::default();
        let root = tree.create(Kind::element(Element::new("div", Default::default())));
        tree[root].pins = 1;
        Self {
            tree,
            root,
            ids: Vec::new(),
            names: Vec::new(),
            cursors: Vec::new(),
            skeletons: Vec::new(),
            console: Vec::new(),
            error: None,
        }
    }

    pub fn root(&self) -> ElementRef<'_> {
        ElementRef::new(&self.tree, self.root).expect("the root is an element")
    }

    /// The root's `innerHTML`.
    pub fn html(&self) -> String {
        self.root().inner_html()
    }

    /// The root's `textContent`.
    pub fn text_content(&self) -> String {
        self.root().text_content()
    }

    /// The elements below the root, in document order.
    pub fn elements(&self) -> impl Iterator<Item = ElementRef<'_>> {
        self.root().descendants()
    }

    /// What `{{log}}` has printed.
    pub fn console(&self) -> &[String] {
        &self.console
    }

    /// Fails if an edit could not be applied. No edit after that one was.
    pub fn check(&self) -> Result<(), DomError> {
        self.error.clone().map_or(Ok(()), Err)
    }

    pub fn census(&self) -> Census {
        Census {
            nodes: self.tree.len() - 1,
            ids: self.ids.iter().flatten().count(),
            listeners: self.tree.elements().map(|e| e.listeners.len()).sum(),
        }
    }
}

impl Default for MemoryDom {
    fn default() -> Self {
        Self::new()
    }
}

impl Host for MemoryDom {
    fn apply(&mut self, edits: &mut EditBuffer) {
        if self.error.is_none() {
            self.error = self.apply_all(edits).err();
        }
        edits.clear();
        // A cursor may be all that holds an element which is still open.
        if self.cursors.is_empty() {
            self.tree.free_unreachable();
        }
    }
}
