//! HTML parsing: html5ever, building straight into the tree.

use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell};

use html5ever::tendril::{StrTendril, TendrilSink};
use html5ever::tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::{Attribute, ParseOpts, QualName};

use super::element::Element;
use super::tree::{Key, Kind, Tree};
use super::{DomError, MAX_HTML_NESTING};

/// The parser cannot be stopped, so it is fed this many bytes at a time.
const PIECE: usize = 4096;

/// A detached fragment of `html`, parsed as the content of an element named `context`.
pub(super) fn parse_fragment(
    tree: &mut Tree,
    context: QualName,
    mut html: &str,
) -> Result<Key, DomError> {
    let (document, fragment) = (tree.create(Kind::Fragment), tree.create(Kind::Fragment));
    let is_too_deep = Cell::new(false);
    let sink = Sink {
        tree: RefCell::new(tree),
        is_too_deep: &is_too_deep,
        document,
    };
    let mut options = ParseOpts::default();
    options.tokenizer.discard_bom = false;
    let mut parser = html5ever::parse_fragment(sink, options, context, Vec::new(), true);
    while !html.is_empty() {
        let piece;
        (piece, html) = html.split_at(html.floor_char_boundary(PIECE));
        parser.process(piece.into());
        if is_too_deep.get() {
            return Err(DomError::TooDeep);
        }
    }
    parser.finish();
    // The parser puts a fragment's nodes in an `<html>` element.
    if let Some(wrapper) = tree[document].first_child {
        tree.move_children(wrapper, fragment, None);
    }
    Ok(fragment)
}

struct Sink<'a> {
    tree: RefCell<&'a mut Tree>,
    document: Key,
    is_too_deep: &'a Cell<bool>,
}

impl Sink<'_> {
    fn create(&self, kind: Kind) -> Key {
        self.tree.borrow_mut().create(kind)
    }

    fn insert(&self, child: NodeOrText<Key>, parent: Key, before: Option<Key>) {
        let mut tree = self.tree.borrow_mut();
        let node = match child {
            NodeOrText::AppendNode(node) => {
                // Above the fragment's own nodes stand the wrapper and the document.
                if tree.lineage(parent).nth(MAX_HTML_NESTING + 1).is_some() {
                    self.is_too_deep.set(true);
                }
                node
            }
            NodeOrText::AppendText(more) => {
                if let Some(previous) = tree.child_before(parent, before)
                    && let Kind::Text(text) = &mut tree[previous].kind
                {
                    return text.push_str(&more);
                }
                tree.create(Kind::Text(more.into()))
            }
        };
        tree.insert(node, parent, before);
    }
}

impl TreeSink for Sink<'_> {
    type Handle = Key;
    type Output = ();
    type ElemName<'a>
        = Ref<'a, QualName>
    where
        Self: 'a;

    fn finish(self) {}

    fn get_document(&self) -> Key {
        self.document
    }

    fn elem_name<'a>(&'a self, target: &'a Key) -> Ref<'a, QualName> {
        Ref::map(self.tree.borrow(), |tree| {
            let element = tree[*target].element();
            &element.expect("html5ever asks only elements").name
        })
    }

    fn create_element(&self, name: QualName, attrs: Vec<Attribute>, flags: ElementFlags) -> Key {
        let mut element = Element::named(name);
        for Attribute { name, value } in attrs {
            let qualified = match name.prefix.filter(|prefix| !prefix.is_empty()) {
                Some(prefix) => format!("{prefix}:{}", name.local).into(),
                None => (*name.local).into(),
            };
            element.attributes.push((qualified, value.into()));
        }
        let key = self.create(Kind::element(element));
        if flags.template {
            self.append(&key, NodeOrText::AppendNode(self.create(Kind::Fragment)));
        }
        key
    }

    fn create_comment(&self, text: StrTendril) -> Key {
        self.create(Kind::Comment(text.into()))
    }

    fn create_pi(&self, target: StrTendril, data: StrTendril) -> Key {
        self.create(Kind::Comment(format!("?{target} {data}?")))
    }

    fn append(&self, parent: &Key, child: NodeOrText<Key>) {
        self.insert(child, *parent, None);
    }

    fn append_before_sibling(&self, sibling: &Key, child: NodeOrText<Key>) {
        self.append_based_on_parent_node(sibling, &self.document, child);
    }

    fn append_based_on_parent_node(&self, sibling: &Key, fallback: &Key, child: NodeOrText<Key>) {
        let parent = self.tree.borrow()[*sibling].parent;
        match parent {
            Some(parent) => self.insert(child, parent, Some(*sibling)),
            None => self.append(fallback, child),
        }
    }

    fn get_template_contents(&self, template: &Key) -> Key {
        self.tree.borrow()[*template]
            .first_child
            .unwrap_or(*template)
    }

    fn same_node(&self, x: &Key, y: &Key) -> bool {
        x == y
    }

    fn remove_from_parent(&self, target: &Key) {
        self.tree.borrow_mut().detach(*target);
    }

    fn reparent_children(&self, node: &Key, parent: &Key) {
        self.tree.borrow_mut().move_children(*node, *parent, None);
    }

    fn allow_declarative_shadow_roots(&self, _: &Key) -> bool {
        false
    }

    // These concern the document, or `<html>` and `<body>`, none of which a fragment keeps.
    fn parse_error(&self, _: Cow<'static, str>) {}
    fn set_quirks_mode(&self, _: QuirksMode) {}
    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}
    fn add_attrs_if_missing(&self, _: &Key, _: Vec<Attribute>) {}
}
