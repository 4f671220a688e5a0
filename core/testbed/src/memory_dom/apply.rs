//! What each edit does. `dom::EditOp` is the specification.

use planlab_runtime::dom::{
    CallbackId, CustomWrite, EditBuffer, EditOp, ListenerOptions, Namespace, NodeId,
};

use super::element::Element;
use super::events::Listener;
use super::parse::parse_fragment;
use super::reader::Reader;
use super::reflect::set_property;
use super::skeleton::Skeleton;
use super::tree::{Key, Kind};
use super::{DomError, MemoryDom};

type Result<T = ()> = std::result::Result<T, DomError>;

#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor {
    parent: Key,
    before: Option<Key>,
}

impl MemoryDom {
    pub(super) fn apply_all(&mut self, edits: &EditBuffer) -> Result {
        let mut reader = Reader::new(edits);
        while let Some(op) = reader.op()? {
            self.apply_one(op, &mut reader)?;
        }
        Ok(())
    }

    fn apply_one(&mut self, op: EditOp, reader: &mut Reader) -> Result {
        match op {
            EditOp::DefineName => {
                let (name, text) = (reader.word()?, reader.text(&self.names)?);
                *entry(&mut self.names, name) = Some(text.into());
            }
            EditOp::AppendToRoot => self.push_cursor(self.root, None),
            EditOp::AppendTo => self.push_cursor(self.container(reader.node()?)?, None),
            EditOp::InsertBefore | EditOp::InsertAfter => {
                let key = self.target(reader.node()?)?;
                let parent = self.tree[key].parent.ok_or(DomError::Displaced)?;
                let before = match op {
                    EditOp::InsertBefore => Some(key),
                    _ => self.tree[key].next,
                };
                self.push_cursor(parent, before);
            }
            EditOp::PopCursor => _ = self.cursors.pop().ok_or(DomError::NoCursor)?,
            EditOp::OpenElement => {
                let element = Element::new(&reader.name(&self.names)?, reader.namespace()?);
                let key = self.tree.create(Kind::element(element));
                self.push_cursor(key, None);
            }
            EditOp::Identify => self.identify(reader.node()?, self.target(NodeId::NONE)?),
            EditOp::CloseElement => {
                let element = self.cursors.pop().ok_or(DomError::NoCursor)?.parent;
                self.insert(element)?;
            }
            EditOp::Text | EditOp::Comment => {
                let (id, text) = (reader.node()?, reader.text(&self.names)?);
                let key = self.tree.create(match op {
                    EditOp::Text => Kind::Text(text),
                    _ => Kind::Comment(text),
                });
                self.identify(id, key);
                self.insert(key)?;
            }
            EditOp::Html => {
                let ids = [reader.node()?, reader.node()?];
                let context = self.tree[self.target(NodeId::NONE)?].element();
                let context = context.map_or_else(|| html_name("body"), |e| e.name.clone());
                let parsed = parse_fragment(&mut self.tree, context, &reader.text(&self.names)?)?;
                self.adopt(parsed, ids)?;
            }
            EditOp::ParseFragment | EditOp::ParseNode => {
                let (id, html) = (reader.node()?, reader.text(&self.names)?);
                let mut key = parse_fragment(&mut self.tree, html_name("template"), &html)?;
                if op == EditOp::ParseNode {
                    let first = self.tree[key].first_child;
                    key = first.unwrap_or_else(|| self.tree.create(Kind::Text(String::new())));
                    self.tree.detach(key);
                }
                self.identify(id, key);
            }
            EditOp::Adopt => {
                let ids = [reader.node()?, reader.node()?];
                let source = self.target(reader.node()?)?;
                self.refuse_cycle(source)?;
                self.adopt(source, ids)?;
            }
            EditOp::SetText => {
                let key = self.target(reader.node()?)?;
                let (Kind::Text(text) | Kind::Comment(text)) = &mut self.tree[key].kind else {
                    return Err(DomError::WrongKind("text"));
                };
                *text = reader.text(&self.names)?;
            }
            EditOp::SetAttribute | EditOp::RemoveAttribute => {
                let (id, name) = (reader.node()?, reader.name(&self.names)?);
                let value = (op == EditOp::SetAttribute).then(|| reader.text(&self.names));
                let element = self.element(id)?;
                element.write_attribute(element.normalize(name), value.transpose()?.as_deref());
            }
            EditOp::SetAttributeNs => {
                let (id, name) = (reader.node()?, reader.name(&self.names)?);
                // The prefix in the name already says which namespace it is.
                reader.name(&self.names)?;
                let value = reader.text(&self.names)?;
                self.element(id)?.write_attribute(name, Some(&value));
            }
            EditOp::SetProperty => {
                let (key, name) = (self.target(reader.node()?)?, reader.name(&self.names)?);
                set_property(&mut self.tree, key, &name, &reader.property(&self.names)?)?;
            }
            EditOp::SetCustom => {
                let (id, name) = (reader.node()?, reader.name(&self.names)?);
                let write = CustomWrite::from_word(reader.word()?);
                let value = reader.property(&self.names)?;
                self.element(id)?.set_custom(name, write, &value);
            }
            EditOp::MoveRange => {
                let range = self.range(reader.node()?, reader.node()?)?;
                let Cursor { parent, before } = self.cursor()?;
                if !before.is_some_and(|before| range.contains(&before)) {
                    for key in range {
                        if self.tree[key].parent != Some(parent) {
                            self.refuse_cycle(key)?;
                        }
                        self.insert(key)?;
                    }
                }
            }
            EditOp::RemoveRange => {
                for key in self.range(reader.node()?, reader.node()?)? {
                    self.tree.detach(key);
                }
            }
            EditOp::RemoveChildren => self.tree.remove_children(self.target(reader.node()?)?),
            EditOp::Listen | EditOp::Unlisten => {
                let listener = Listener {
                    through: reader.node()?,
                    event: reader.name(&self.names)?,
                    callback: CallbackId(reader.word()?),
                    options: ListenerOptions::from_word(reader.word()?),
                };
                let listeners = &mut self.element(listener.through)?.listeners;
                match listeners.iter().position(|other| other.is_same(&listener)) {
                    None if op == EditOp::Listen => listeners.push(listener),
                    Some(at) if op == EditOp::Unlisten => _ = listeners.remove(at),
                    _ => {}
                }
            }
            EditOp::Free => {
                let id = reader.node()?;
                let key = self.ids.get_mut(id.0 as usize).and_then(Option::take);
                let key = key.ok_or(DomError::UnknownNode(id.0))?;
                self.tree.unpin(key);
                if let Some(element) = self.tree[key].element_mut() {
                    element.listeners.retain(|listener| listener.through != id);
                }
            }
            EditOp::DefineSkeleton => {
                let walk = (0..reader.word()?).map(|_| reader.walk_step());
                let walk = walk.collect::<Result<_>>()?;
                let element = self.cursors.pop().ok_or(DomError::NoCursor)?.parent;
                self.skeletons
                    .push(Skeleton::new(&self.tree, element, walk));
            }
            EditOp::CloneSkeleton => {
                let skeleton = self.skeletons.get(reader.word()? as usize);
                let (element, bound) = skeleton
                    .ok_or(DomError::Malformed)?
                    .copy_into(&mut self.tree)?;
                if reader.word()? as usize != bound.len() {
                    return Err(DomError::Malformed);
                }
                for key in bound {
                    self.identify(reader.node()?, key);
                }
                self.push_cursor(element, None);
            }
            EditOp::Log => self.console.push(reader.text(&self.names)?),
        }
        Ok(())
    }

    fn push_cursor(&mut self, parent: Key, before: Option<Key>) {
        self.cursors.push(Cursor { parent, before });
    }

    fn cursor(&self) -> Result<Cursor> {
        let cursor = *self.cursors.last().ok_or(DomError::NoCursor)?;
        match cursor.before {
            Some(key) if self.tree[key].parent != Some(cursor.parent) => Err(DomError::Displaced),
            _ => Ok(cursor),
        }
    }

    fn target(&self, id: NodeId) -> Result<Key> {
        if id == NodeId::NONE {
            return Ok(self.cursors.last().ok_or(DomError::NoCursor)?.parent);
        }
        let key = self.ids.get(id.0 as usize).copied().flatten();
        key.ok_or(DomError::UnknownNode(id.0))
    }

    fn container(&self, id: NodeId) -> Result<Key> {
        let key = self.target(id)?;
        match self.tree[key].kind {
            Kind::Element(_) | Kind::Fragment => Ok(key),
            _ => Err(DomError::WrongKind("an element")),
        }
    }

    fn element(&mut self, id: NodeId) -> Result<&mut Element> {
        let key = self.target(id)?;
        let element = self.tree[key].element_mut();
        element.ok_or(DomError::WrongKind("an element"))
    }

    fn range(&self, first: NodeId, last: NodeId) -> Result<Vec<Key>> {
        let (mut key, last) = (self.target(first)?, self.target(last)?);
        let mut range = vec![key];
        while key != last {
            key = self.tree[key].next.ok_or(DomError::Displaced)?;
            range.push(key);
        }
        Ok(range)
    }

    fn identify(&mut self, id: NodeId, key: Key) {
        if id == NodeId::NONE {
            return;
        }
        self.tree[key].pins += 1;
        if let Some(old) = entry(&mut self.ids, id.0).replace(key) {
            self.tree.unpin(old);
        }
    }

    fn insert(&mut self, key: Key) -> Result {
        let Cursor { parent, before } = self.cursor()?;
        if before != Some(key) {
            self.tree.insert(key, parent, before);
        }
        Ok(())
    }

    fn refuse_cycle(&self, inserted: Key) -> Result {
        let mut lineage = self.tree.lineage(self.cursor()?.parent);
        match lineage.any(|ancestor| ancestor == inserted) {
            true => Err(DomError::Cycle),
            false => Ok(()),
        }
    }

    fn adopt(&mut self, source: Key, [first, last]: [NodeId; 2]) -> Result {
        let mut nodes: Vec<_> = match self.tree[source].kind {
            Kind::Fragment => self.tree.children(source).collect(),
            _ => vec![source],
        };
        if nodes.is_empty() {
            nodes.push(self.tree.create(Kind::Comment(String::new())));
        }
        self.identify(first, nodes[0]);
        self.identify(last, nodes[nodes.len() - 1]);
        nodes.into_iter().try_for_each(|key| self.insert(key))
    }
}

fn html_name(tag: &str) -> html5ever::QualName {
    Element::new(tag, Namespace::Html).name
}

fn entry<T>(table: &mut Vec<Option<T>>, index: u32) -> &mut Option<T> {
    let index = index as usize;
    if table.len() <= index {
        table.resize_with(index + 1, || None);
    }
    &mut table[index]
}
