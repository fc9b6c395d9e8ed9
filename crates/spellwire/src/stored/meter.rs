//! A deserializer that counts the memory which its result takes, and stops at a budget.
//!
//! One stored byte can stand for a value of forty, so a limit on a file's size is not enough.
//! It also refuses a field that its type lacks, where serde would drop it without a word.

use std::fmt;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::budget::Budget;

/// What an allocator is taken to add to each block.
const BLOCK_BYTES: usize = 32;

/// The most items for which room is made on a file's word alone.
const TRUSTED_LEN: usize = 4096;

/// Wraps each of serde's parts in turn, so as to see every value that is made.
pub(super) struct Metered<'a, T> {
    inner: T,
    budget: &'a Budget,
    /// The size of the value that the next one is part of, or 0 in a collection. One that is
    /// larger cannot lie within it, and so takes memory of its own.
    room: usize,
}

impl<'a, T> Metered<'a, T> {
    pub fn new(inner: T, budget: &'a Budget) -> Self {
        Self {
            inner,
            budget,
            room: 0,
        }
    }

    fn wrap<U>(&self, inner: U, room: usize) -> Metered<'a, U> {
        Metered {
            room,
            ..Metered::new(inner, self.budget)
        }
    }

    fn pass<U>(&self, inner: U) -> Metered<'a, U> {
        self.wrap(inner, self.room)
    }

    fn spend<E: Error>(&self, bytes: usize) -> Result<(), E> {
        self.budget.spend(bytes).map_err(E::custom)
    }
}

/// Each method places its value, and then passes on the visitor that `$prepare` gives.
macro_rules! forward {
    ($prepare:ident: $($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(
            self,
            $($argument: $type,)*
            visitor: V,
        ) -> Result<V::Value, D::Error> {
            if size_of::<V::Value>() > self.room {
                self.spend(size_of::<V::Value>())?;
            }
            let visitor = self.$prepare(visitor)?;
            self.inner.$method($($argument,)* visitor)
        }
    )*};
}

impl<'a, 'de, D: Deserializer<'de>> Metered<'a, D> {
    fn scalar<V>(&self, visitor: V) -> Result<V, D::Error> {
        Ok(visitor)
    }

    fn compound<V: Visitor<'de>>(&self, visitor: V) -> Result<Metered<'a, V>, D::Error> {
        Ok(self.wrap(visitor, size_of::<V::Value>()))
    }

    fn collection<V>(&self, visitor: V) -> Result<Metered<'a, V>, D::Error> {
        Ok(self.wrap(visitor, 0))
    }
}

type Name = &'static str;

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Metered<'_, D> {
    type Error = D::Error;

    forward! { scalar:
        deserialize_identifier()
        deserialize_unit() deserialize_unit_struct(name: Name)
        deserialize_bool() deserialize_char() deserialize_f32() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
    }
    forward! { compound:
        deserialize_option() deserialize_newtype_struct(name: Name)
        deserialize_tuple(len: usize) deserialize_tuple_struct(name: Name, len: usize)
        deserialize_struct(name: Name, fields: &'static [Name])
        deserialize_enum(name: Name, variants: &'static [Name])
    }
    forward! { collection:
        deserialize_seq() deserialize_map()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf()
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, D::Error> {
        Err(Error::custom("a stored type must say what it holds"))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, D::Error> {
        Err(Error::custom("an unknown field"))
    }

    fn is_human_readable(&self) -> bool {
        self.inner.is_human_readable()
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Metered<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<V::Value, E> {
        self.spend(BLOCK_BYTES + text.len())?;
        self.inner.visit_str(text)
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<V::Value, E> {
        self.spend(BLOCK_BYTES + bytes.len())?;
        self.inner.visit_bytes(bytes)
    }

    fn visit_none<E: Error>(self) -> Result<V::Value, E> {
        self.inner.visit_none()
    }

    fn visit_some<D: Deserializer<'de>>(self, content: D) -> Result<V::Value, D::Error> {
        let content = self.pass(content);
        self.inner.visit_some(content)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, content: D) -> Result<V::Value, D::Error> {
        let content = self.pass(content);
        self.inner.visit_newtype_struct(content)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        if self.room == 0 && items.size_hint() != Some(0) {
            self.spend(BLOCK_BYTES)?;
        }
        let items = self.pass(items);
        self.inner.visit_seq(items)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<V::Value, A::Error> {
        let entries = self.pass(entries);
        self.inner.visit_map(entries)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, variant: A) -> Result<V::Value, A::Error> {
        let variant = self.pass(variant);
        self.inner.visit_enum(variant)
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Metered<'_, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, content: D) -> Result<S::Value, D::Error> {
        // A field's own size is the room: a box has none for its content.
        let content = self.wrap(content, self.room.min(size_of::<S::Value>()));
        self.inner.deserialize(content)
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Metered<'_, A> {
    type Error = A::Error;

    fn next_element_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error>
    where
        S: DeserializeSeed<'de>,
    {
        self.inner.next_element_seed(self.pass(seed))
    }

    fn size_hint(&self) -> Option<usize> {
        self.inner.size_hint().map(|len| len.min(TRUSTED_LEN))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Metered<'_, A> {
    type Error = A::Error;

    fn next_key_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error>
    where
        S: DeserializeSeed<'de>,
    {
        self.inner.next_key_seed(self.pass(seed))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        // A tree's nodes may be half empty, so each value counts twice. A struct's does not.
        if self.room == 0 {
            self.spend(size_of::<S::Value>())?;
        }
        self.inner.next_value_seed(self.pass(seed))
    }
}

impl<'a, 'de, A: EnumAccess<'de>> EnumAccess<'de> for Metered<'a, A> {
    type Error = A::Error;
    type Variant = Metered<'a, A::Variant>;

    fn variant_seed<S>(self, seed: S) -> Result<(S::Value, Self::Variant), A::Error>
    where
        S: DeserializeSeed<'de>,
    {
        let meter = self.pass(());
        let (name, content) = self.inner.variant_seed(seed)?;
        Ok((name, meter.pass(content)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Metered<'_, A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.inner.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        let seed = self.pass(seed);
        self.inner.newtype_variant_seed(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, A::Error> {
        let visitor = self.pass(visitor);
        self.inner.tuple_variant(len, visitor)
    }

    fn struct_variant<V>(self, fields: &'static [Name], visitor: V) -> Result<V::Value, A::Error>
    where
        V: Visitor<'de>,
    {
        let visitor = self.pass(visitor);
        self.inner.struct_variant(fields, visitor)
    }
}
