//! The fields that a ruleset's `[context]` table adds to every context.

use super::Context;
use crate::{FieldId, FieldKind, Rules, TagId, Vec3};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The value of a `[context]` field.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FieldValue {
    /// A flag that is set.
    Flag,
    /// A number.
    Number(f64),
    /// A vector.
    Vector(Vec3),
    /// A tag.
    Tag(TagId),
}

/// A value that a context field cannot hold.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the context field {field:?} cannot hold {value:?}")]
pub struct FieldError {
    field: String,
    value: FieldValue,
}

impl FieldValue {
    pub(crate) fn fits(self, rules: &Rules, field: FieldId) -> bool {
        match (self, rules.field_kind(field)) {
            (Self::Flag, Some(FieldKind::Flag)) => true,
            (Self::Number(number), Some(FieldKind::Number)) => number.is_finite(),
            (Self::Vector(vector), Some(FieldKind::Vector)) => vector.is_finite(),
            (Self::Tag(tag), Some(FieldKind::Tag)) => rules.contains(tag),
            _ => false,
        }
    }
}

impl Context {
    /// Whether a flag is set.
    #[inline]
    pub fn flag(&self, rules: &Rules, field: FieldId) -> bool {
        let def = rules.defs().fields.get(field.index());
        def.is_some_and(|def| def.kind == FieldKind::Flag && self.has_bit(def.bit))
    }

    /// A field's value, if it is set.
    pub fn get(&self, rules: &Rules, field: FieldId) -> Option<FieldValue> {
        let def = rules.defs().fields.get(field.index())?;
        match def.kind {
            FieldKind::Flag => self.has_bit(def.bit).then_some(FieldValue::Flag),
            FieldKind::Number | FieldKind::Vector | FieldKind::Tag => self.value(field),
        }
    }

    /// Sets a field.
    ///
    /// # Errors
    /// If the value is not of the field's type, or not finite.
    pub fn set(
        &mut self,
        rules: &Rules,
        field: FieldId,
        value: FieldValue,
    ) -> Result<(), FieldError> {
        if !value.fits(rules, field) {
            return Err(FieldError {
                field: rules.name(field).to_owned(),
                value,
            });
        }
        match value {
            FieldValue::Flag => self.set_bit(rules.defs().fields[field.index()].bit, true),
            FieldValue::Number(_) | FieldValue::Vector(_) | FieldValue::Tag(_) => {
                self.store(field, value)
            }
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn has_bit(&self, bit: u8) -> bool {
        self.flags >> bit & 1 == 1
    }

    #[inline]
    pub(crate) fn set_bit(&mut self, bit: u8, on: bool) {
        self.flags = self.flags & !(1 << bit) | u64::from(on) << bit;
    }

    pub(crate) fn value(&self, field: FieldId) -> Option<FieldValue> {
        let fields = &self.rare.as_ref()?.fields;
        fields
            .iter()
            .find(|(id, _)| *id == field)
            .map(|&(_, value)| value)
    }

    pub(crate) fn store(&mut self, field: FieldId, value: FieldValue) {
        let fields = &mut Arc::make_mut(self.rare.get_or_insert_default()).fields;
        match fields.binary_search_by_key(&field, |&(id, _)| id) {
            Ok(at) => fields[at].1 = value,
            Err(at) => fields.insert(at, (field, value)),
        }
    }
}
