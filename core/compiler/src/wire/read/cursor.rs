//! A JSON value that knows where it stands, so that every refusal names its place.

use serde_json::Value;

/// Why a text or value is not a wire-format block.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed wire format at {place}: {problem}")]
pub struct WireError {
    /// Indexes from the top, such as `block[0][3][1]`, or a line and column of the text.
    pub place: String,
    pub problem: String,
}

pub type Result<T> = std::result::Result<T, WireError>;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub value: &'a Value,
    parent: Option<(&'a Cursor<'a>, usize)>,
}

impl<'a> Cursor<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self {
            value,
            parent: None,
        }
    }

    /// An item of this array. A missing one reads as null.
    pub fn at(&'a self, index: usize) -> Self {
        Self {
            value: &self.value[index],
            parent: Some((self, index)),
        }
    }

    /// An item that the format leaves out when there is none.
    pub fn trailing(&'a self, index: usize) -> Option<Self> {
        self.value.get(index).map(|_| self.at(index))
    }

    pub fn non_null(self) -> Option<Self> {
        (!self.value.is_null()).then_some(self)
    }

    pub fn refuse<T>(&self, problem: impl Into<String>) -> Result<T> {
        let steps = std::iter::successors(self.parent, |(parent, _)| parent.parent);
        let mut steps: Vec<_> = steps.map(|(_, index)| format!("[{index}]")).collect();
        steps.reverse();
        if steps.len() > 40 {
            steps.splice(20..steps.len() - 20, ["...".to_owned()]);
        }
        Err(WireError {
            place: format!("block{}", steps.concat()),
            problem: problem.into(),
        })
    }

    pub fn expected<T>(&self, what: &str) -> Result<T> {
        let found = match self.value {
            Value::String(_) => "a string".to_owned(),
            Value::Array(items) => format!("an array of length {}", items.len()),
            Value::Object(_) => "an object".to_owned(),
            scalar => scalar.to_string(),
        };
        self.refuse(format!("expected {what}, found {found}"))
    }

    /// Checks the length against a shape such as `[14, name, value, namespace?]`, which is also
    /// what the error shows.
    pub fn shape(&self, shape: &str) -> Result<()> {
        let count = |mark| shape.bytes().filter(|byte| *byte == mark).count();
        let most = count(b',') + 1;
        match self.value.as_array() {
            Some(items) if (most - count(b'?')..=most).contains(&items.len()) => Ok(()),
            _ => self.expected(shape),
        }
    }

    pub fn items(&'a self, what: &str) -> Result<impl ExactSizeIterator<Item = Self> + use<'a>> {
        match self.value.as_array() {
            Some(items) => Ok((0..items.len()).map(|index| self.at(index))),
            None => self.expected(what),
        }
    }

    pub fn number(&self, what: &str) -> Result<u32> {
        let number = self
            .value
            .as_u64()
            .and_then(|number| number.try_into().ok());
        number.map_or_else(|| self.expected(what), Ok)
    }

    pub fn string(&self) -> Result<String> {
        self.value
            .as_str()
            .map_or_else(|| self.expected("a string"), |text| Ok(text.to_owned()))
    }

    pub fn strings(&self) -> Result<Vec<String>> {
        self.items("an array of strings")?
            .map(|item| item.string())
            .collect()
    }

    /// `[names, values]`, or null for none.
    pub fn columns<T>(&self, read: impl Fn(Cursor) -> Result<T>) -> Result<Vec<(String, T)>> {
        if self.value.is_null() {
            return Ok(Vec::new());
        }
        self.shape("[names, values]")?;
        let (names, values) = (self.at(0).strings()?, self.at(1));
        let items = values.items("an array of values")?;
        if items.len() != names.len() {
            return values.expected(&format!("one value for each of {} names", names.len()));
        }
        names
            .into_iter()
            .zip(items)
            .map(|(name, item)| Ok((name, read(item)?)))
            .collect()
    }
}
