//! The JSON form of a value: itself, or an object whose only key starts with `$`.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::scenario::Data;

pub(super) struct JsonData(pub Data);

#[derive(Default, serde::Deserialize)]
#[serde(try_from = "JsonData")]
pub(super) struct JsonState(pub Vec<(String, Data)>);

impl TryFrom<JsonData> for JsonState {
    type Error = &'static str;

    fn try_from(state: JsonData) -> Result<Self, Self::Error> {
        match state.0 {
            Data::Object(properties) => Ok(Self(properties)),
            _ => Err("expected an object, whose keys the template reads as `this.key`"),
        }
    }
}

impl<'de> Deserialize<'de> for JsonData {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(DataVisitor).map(Self)
    }
}

struct DataVisitor;

impl<'de> Visitor<'de> for DataVisitor {
    type Value = Data;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Data, E> {
        Ok(Data::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Data, E> {
        Ok(Data::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Data, E> {
        Ok(Data::Number(value as f64))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Data, E> {
        Ok(Data::Number(value as f64))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Data, E> {
        Ok(Data::Number(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Data, E> {
        Ok(Data::String(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Data, A::Error> {
        let mut array = Vec::new();
        while let Some(JsonData(item)) = items.next_element()? {
            array.push(item);
        }
        Ok(Data::Array(array))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Data, A::Error> {
        let mut object: Vec<(String, Data)> = Vec::new();
        while let Some((key, JsonData(value))) = entries.next_entry()? {
            object.push((key, value));
        }
        match object.as_slice() {
            [(key, argument)] if key.starts_with('$') => {
                special(key, argument).map_err(A::Error::custom)
            }
            _ => Ok(Data::Object(object)),
        }
    }
}

fn special(key: &str, argument: &Data) -> Result<Data, String> {
    let from_text = match key {
        "$undefined" => return Ok(Data::Undefined),
        "$safe" => Data::Safe,
        "$node" => Data::Node,
        "$fragment" => Data::Fragment,
        "$component" => Data::Component,
        "$helper" => Data::Helper,
        "$increment" => Data::Increment,
        "$assign" => Data::Assign,
        _ => {
            return Err(format!(
                "unknown value `{key}`, expected one of `$undefined`, `$safe`, `$node`, \
                 `$fragment`, `$component`, `$helper`, `$increment`, `$assign`"
            ));
        }
    };
    match argument {
        Data::String(text) => Ok(from_text(text.clone())),
        _ => Err(format!("`{key}` takes a string")),
    }
}
