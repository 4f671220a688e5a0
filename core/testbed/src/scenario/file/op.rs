//! The JSON form of an op: an object in which one key names the op and the others are its operands.

use serde::{Deserialize, Deserializer};

use super::JsonData;
use crate::scenario::{Data, Op};

#[derive(Deserialize)]
#[serde(try_from = "Keys")]
pub(super) struct JsonOp(pub Op);

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "an op, such as {\"set\": \"count\", \"to\": 1}"
)]
struct Keys {
    set: Option<String>,
    insert: Option<String>,
    remove: Option<String>,
    swap: Option<String>,
    r#move: Option<String>,
    click: Option<Whole>,
    #[serde(default, deserialize_with = "even_if_null")]
    to: Option<Data>,
    at: Option<Whole>,
    values: Option<Vec<JsonData>>,
    count: Option<Whole>,
    with: Option<Whole>,
    from: Option<Whole>,
}

/// An index or a count. As in JavaScript, `1.0` is 1.
#[derive(Deserialize)]
#[serde(try_from = "JsonData")]
struct Whole(usize);

impl TryFrom<JsonData> for Whole {
    type Error = &'static str;

    fn try_from(data: JsonData) -> Result<Self, Self::Error> {
        match data.0 {
            Data::Number(number) if number >= 0.0 && number.fract() == 0.0 => {
                Ok(Self(number as usize))
            }
            _ => Err("expected a whole number from 0"),
        }
    }
}

fn even_if_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Data>, D::Error> {
    JsonData::deserialize(deserializer).map(|data| Some(data.0))
}

impl TryFrom<Keys> for JsonOp {
    type Error = String;

    fn try_from(mut keys: Keys) -> Result<Self, String> {
        let op = keys.take_op()?;
        match keys.first_left() {
            Some(key) => Err(format!("`{key}` does not belong in this op")),
            None => Ok(Self(op)),
        }
    }
}

impl Keys {
    fn take_op(&mut self) -> Result<Op, String> {
        Ok(if let Some(path) = self.set.take() {
            let value = operand(&mut self.to, "set", "to")?;
            Op::Set { path, value }
        } else if let Some(path) = self.insert.take() {
            let Whole(at) = operand(&mut self.at, "insert", "at")?;
            let values = operand(&mut self.values, "insert", "values")?;
            let values = values.into_iter().map(|value| value.0).collect();
            Op::Insert { path, at, values }
        } else if let Some(path) = self.remove.take() {
            let Whole(at) = operand(&mut self.at, "remove", "at")?;
            let count = self.count.take().map_or(1, |count| count.0);
            Op::Remove { path, at, count }
        } else if let Some(path) = self.swap.take() {
            let Whole(at) = operand(&mut self.at, "swap", "at")?;
            let Whole(with) = operand(&mut self.with, "swap", "with")?;
            Op::Swap { path, at, with }
        } else if let Some(path) = self.r#move.take() {
            let Whole(from) = operand(&mut self.from, "move", "from")?;
            let to = JsonData(operand(&mut self.to, "move", "to")?);
            let Whole(to) = Whole::try_from(to).map_err(|problem| format!("`to`: {problem}"))?;
            Op::Move { path, from, to }
        } else if let Some(Whole(element)) = self.click.take() {
            Op::Click(element)
        } else {
            return Err(
                "an op needs one of `set`, `insert`, `remove`, `swap`, `move`, `click`".into(),
            );
        })
    }

    fn first_left(&self) -> Option<&'static str> {
        let keys = [
            ("insert", self.insert.is_some()),
            ("remove", self.remove.is_some()),
            ("swap", self.swap.is_some()),
            ("move", self.r#move.is_some()),
            ("click", self.click.is_some()),
            ("to", self.to.is_some()),
            ("at", self.at.is_some()),
            ("values", self.values.is_some()),
            ("count", self.count.is_some()),
            ("with", self.with.is_some()),
            ("from", self.from.is_some()),
        ];
        keys.into_iter().find_map(|(key, left)| left.then_some(key))
    }
}

fn operand<T>(value: &mut Option<T>, op: &str, key: &str) -> Result<T, String> {
    value.take().ok_or_else(|| format!("`{op}` needs `{key}`"))
}
