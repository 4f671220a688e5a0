//! Reads an edit buffer's operands back, as the types that were written.

use std::rc::Rc;

use planlab_runtime::dom::{EditBuffer, EditOp, Namespace, NodeId, WalkStep};

use super::DomError;
use super::reflect::Primitive;

type Names = [Option<Rc<str>>];

pub(super) struct Reader<'a> {
    words: std::slice::Iter<'a, u32>,
    text: &'a str,
}

impl<'a> Reader<'a> {
    pub fn new(edits: &'a EditBuffer) -> Self {
        Self {
            words: edits.words().iter(),
            text: edits.text(),
        }
    }

    /// Nothing at the end of the buffer.
    pub fn op(&mut self) -> Result<Option<EditOp>, DomError> {
        let op = |&word| EditOp::from_repr(word).ok_or(DomError::Malformed);
        self.words.next().map(op).transpose()
    }

    pub fn word(&mut self) -> Result<u32, DomError> {
        self.words.next().copied().ok_or(DomError::Malformed)
    }

    pub fn node(&mut self) -> Result<NodeId, DomError> {
        self.word().map(NodeId)
    }

    pub fn namespace(&mut self) -> Result<Namespace, DomError> {
        Namespace::from_repr(self.word()?).ok_or(DomError::Malformed)
    }

    pub fn walk_step(&mut self) -> Result<WalkStep, DomError> {
        WalkStep::from_repr(self.word()? as u8).ok_or(DomError::Malformed)
    }

    pub fn name(&mut self, names: &Names) -> Result<Rc<str>, DomError> {
        look_up(names, self.word()?).cloned()
    }

    pub fn text(&mut self, names: &Names) -> Result<String, DomError> {
        let word = self.word()?;
        if word & 1 == 1 {
            return Ok(look_up(names, word >> 1)?.to_string());
        }
        let mut characters = self.text.chars();
        let mut units = 0;
        while units < (word >> 1) as usize {
            units += characters.next().ok_or(DomError::Malformed)?.len_utf16();
        }
        let text;
        (text, self.text) = (self.text).split_at(self.text.len() - characters.as_str().len());
        Ok(text.to_owned())
    }

    pub fn property(&mut self, names: &Names) -> Result<Primitive, DomError> {
        Ok(match self.word()? {
            0 => Primitive::Undefined,
            1 => Primitive::Null,
            2 => Primitive::Bool(false),
            3 => Primitive::Bool(true),
            4 => Primitive::Number(self.text(names)?),
            5 => Primitive::String(self.text(names)?),
            6 => Primitive::Object(self.text(names)?),
            _ => return Err(DomError::Malformed),
        })
    }
}

fn look_up(names: &Names, name: u32) -> Result<&Rc<str>, DomError> {
    let text = names.get(name as usize).and_then(Option::as_ref);
    text.ok_or(DomError::UnknownName(name))
}
