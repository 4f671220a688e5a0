//! An element's own data: its name, attributes, listeners and form state.

use std::rc::Rc;

use html5ever::{LocalName, QualName, ns};
use planlab_runtime::dom::Namespace;

use super::events::Listener;

#[derive(Clone, Debug)]
pub(super) struct Element {
    pub name: QualName,
    /// By qualified name, such as `xlink:href`, in the order added.
    pub attributes: Vec<(Rc<str>, String)>,
    pub listeners: Vec<Listener>,
    /// Once set, a form control's `value` no longer follows its markup.
    pub dirty_value: Option<String>,
    pub dirty_checked: Option<bool>,
}

impl Element {
    pub fn new(tag: &str, namespace: Namespace) -> Self {
        let tag = LocalName::from(tag);
        Self::named(match namespace {
            Namespace::Html => QualName::new(None, ns!(html), tag.to_ascii_lowercase()),
            Namespace::Svg => QualName::new(None, ns!(svg), tag),
            Namespace::MathMl => QualName::new(None, ns!(mathml), tag),
        })
    }

    pub fn named(name: QualName) -> Self {
        Self {
            name,
            attributes: Vec::new(),
            listeners: Vec::new(),
            dirty_value: None,
            dirty_checked: None,
        }
    }

    /// Its tag, or nothing if it is not in the HTML namespace.
    pub fn html_tag(&self) -> Option<&str> {
        (self.name.ns == ns!(html)).then_some(&self.name.local)
    }

    /// The name that `setAttribute` and `removeAttribute` would use.
    pub fn normalize(&self, name: Rc<str>) -> Rc<str> {
        if self.html_tag().is_some() && name.bytes().any(|byte| byte.is_ascii_uppercase()) {
            name.to_ascii_lowercase().into()
        } else {
            name
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        Some(&self.attributes[self.position(name)?].1)
    }

    /// Sets the attribute or, given nothing, removes it.
    pub fn write_attribute(&mut self, name: Rc<str>, value: Option<&str>) {
        let old_value = (&*name == "type" && self.html_tag() == Some("input"))
            .then(|| self.dirty_value.take())
            .flatten();
        match (self.position(&name), value) {
            (Some(at), Some(value)) => value.clone_into(&mut self.attributes[at].1),
            (Some(at), None) => _ = self.attributes.remove(at),
            (None, Some(value)) => self.attributes.push((name, value.to_owned())),
            (None, None) => {}
        }
        if let Some(value) = old_value {
            self.carry_value_to_new_type(&value);
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.attributes.iter().position(|(key, _)| &**key == name)
    }
}
