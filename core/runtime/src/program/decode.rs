//! Reads the postcard form of a program, in less wasm than postcard's own reader takes.
//!
//! With `postcard::from_bytes` in its place, the wasm of `fused`'s table app grows by 1,903 bytes
//! after brotli, or 3.3% (Rust 1.96, postcard 1.2). That wasm is most of the `load/size` row.
//!
//! The saving is in the error type, which has no values: serde's derived code then has no way out
//! to clean up after. Damage is noted instead, and reading goes on with harmless values.

use core::fmt;

use serde::de::value::U32Deserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

/// `None` if the bytes are damaged.
pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let mut reader = Reader {
        bytes,
        is_damaged: false,
    };
    let Ok(value) = T::deserialize(&mut reader);
    (!reader.is_damaged).then_some(value)
}

struct Reader<'de> {
    bytes: &'de [u8],
    is_damaged: bool,
}

#[derive(Debug, thiserror::Error)]
enum Never {}

type Read<T> = Result<T, Never>;

impl de::Error for Never {
    fn custom<T: fmt::Display>(_: T) -> Self {
        unreachable!("a visitor is only given what it asked for")
    }
}

impl Reader<'_> {
    fn or_damaged<T: Default>(&mut self, value: Option<T>) -> T {
        self.is_damaged |= value.is_none();
        value.unwrap_or_default()
    }

    #[inline(never)]
    fn take<T: DeserializeOwned + Default>(&mut self) -> T {
        let taken = postcard::take_from_bytes(self.bytes).ok();
        let (value, rest) = self.or_damaged(taken);
        self.bytes = rest;
        value
    }

    #[inline(never)]
    fn at_most(&mut self, limit: usize) -> usize {
        let number = self.take::<u32>() as usize;
        self.or_damaged((number <= limit).then_some(number))
    }

    /// Every element of a program takes a byte at least.
    fn length(&mut self) -> usize {
        self.at_most(self.bytes.len().saturating_sub(1))
    }
}

impl<'de> de::Deserializer<'de> for &mut Reader<'de> {
    type Error = Never;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Read<V::Value> {
        unreachable!("a program holds no value of this type")
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u16 f32 f64 char bytes byte_buf unit unit_struct map identifier ignored_any
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_bool(self.at_most(1) == 1)
    }

    fn deserialize_u8<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_u8(self.take())
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_u32(self.take())
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_u64(self.take())
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let length = self.length();
        let (text, rest) = self.or_damaged(self.bytes.split_at_checked(length));
        self.bytes = rest;
        visitor.visit_borrowed_str(self.or_damaged(str::from_utf8(text).ok()))
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.at_most(1) {
            0 => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Read<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let left = self.length();
        visitor.visit_seq(Elements { reader: self, left })
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Read<V::Value> {
        visitor.visit_seq(self)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Read<V::Value> {
        visitor.visit_seq(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Read<V::Value> {
        visitor.visit_seq(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &[&str],
        visitor: V,
    ) -> Read<V::Value> {
        let index = self.at_most(variants.len() - 1) as u32;
        visitor.visit_enum(Variant {
            reader: self,
            index,
        })
    }
}

/// Fields, of which the visitor knows the number.
impl<'de> de::SeqAccess<'de> for Reader<'de> {
    type Error = Never;

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        seed.deserialize(self).map(Some)
    }
}

struct Elements<'a, 'de> {
    reader: &'a mut Reader<'de>,
    left: usize,
}

impl<'de> de::SeqAccess<'de> for Elements<'_, 'de> {
    type Error = Never;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        if self.left == 0 {
            return Ok(None);
        }
        self.left -= 1;
        self.reader.next_element_seed(seed)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

struct Variant<'a, 'de> {
    reader: &'a mut Reader<'de>,
    index: u32,
}

impl<'a, 'de> de::EnumAccess<'de> for Variant<'a, 'de> {
    type Error = Never;
    type Variant = &'a mut Reader<'de>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<(S::Value, Self::Variant)> {
        Ok((
            seed.deserialize(U32Deserializer::new(self.index))?,
            self.reader,
        ))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Reader<'de> {
    type Error = Never;

    fn unit_variant(self) -> Read<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<S::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Read<V::Value> {
        visitor.visit_seq(self)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Read<V::Value> {
        visitor.visit_seq(self)
    }
}
