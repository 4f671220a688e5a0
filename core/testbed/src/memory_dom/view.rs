//! Reading the DOM: the few queries that scenarios and the checks of benchmarks need.

use super::element::Element;
use super::form::normalize_newlines;
use super::serialize::inner_html;
use super::tree::{Key, Kind, Tree};

/// One node, wherever it is moved. No other node ever has the same identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    key: Key,
    serial: u64,
}

impl Identity {
    pub(super) fn find_in(self, tree: &Tree) -> Option<Key> {
        (tree.get(self.key)?.serial == self.serial).then_some(self.key)
    }
}

/// An element of a `MemoryDom`.
#[derive(Clone, Copy)]
pub struct ElementRef<'a> {
    tree: &'a Tree,
    key: Key,
    element: &'a Element,
}

impl<'a> ElementRef<'a> {
    /// Nothing unless `key` is an element's.
    pub(super) fn new(tree: &'a Tree, key: Key) -> Option<Self> {
        let element = tree[key].element()?;
        Some(Self { tree, key, element })
    }

    pub fn identity(self) -> Identity {
        Identity {
            key: self.key,
            serial: self.tree[self.key].serial,
        }
    }

    pub fn tag(self) -> &'a str {
        &self.element.name.local
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.element.attribute(name)
    }

    pub fn has_class(self, class: &str) -> bool {
        let classes = self.attribute("class").unwrap_or("");
        classes.split_ascii_whitespace().any(|name| name == class)
    }

    /// Its child elements.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let children = self.tree.children(self.key);
        children.filter_map(move |key| Self::new(self.tree, key))
    }

    /// The elements below it, in document order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.nodes_below()
            .filter_map(move |key| Self::new(self.tree, key))
    }

    pub fn inner_html(self) -> String {
        inner_html(self.tree, self.key)
    }

    pub fn text_content(self) -> String {
        self.text_of(self.nodes_below())
    }

    /// The `value` property of an `<input>` or `<textarea>`.
    pub fn value(self) -> Option<String> {
        match (self.element.html_tag()?, &self.element.dirty_value) {
            ("input", _) => Some(self.element.input_value()),
            ("textarea", Some(value)) => Some(value.clone()),
            ("textarea", None) => Some(normalize_newlines(
                &self.text_of(self.tree.children(self.key)),
            )),
            _ => None,
        }
    }

    /// The `checked` property of a checkbox.
    pub fn checked(self) -> Option<bool> {
        let is_checkbox =
            self.element.html_tag() == Some("input") && self.element.input_type() == "checkbox";
        let by_markup = self.attribute("checked").is_some();
        is_checkbox.then(|| self.element.dirty_checked.unwrap_or(by_markup))
    }

    fn nodes_below(self) -> impl Iterator<Item = Key> {
        self.tree.walk(self.key, |node| !node.is_fragment()).skip(1)
    }

    fn text_of(self, nodes: impl Iterator<Item = Key>) -> String {
        let text = |key| match &self.tree[key].kind {
            Kind::Text(text) => text.as_str(),
            _ => "",
        };
        nodes.map(text).collect()
    }
}
