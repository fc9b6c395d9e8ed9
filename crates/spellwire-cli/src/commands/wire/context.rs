//! An effect context as JSON.

use anyhow::{Context as _, bail};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, from_value, json};
use spellwire::{AbilityId, Context, FieldId, FieldKind, FieldValue, Rules, Vec3};

use super::target::{HitJson, actor, index};

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct ContextJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    instigator: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    causer: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ability: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source_object: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    actors: Vec<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hit: Option<HitJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<[f64; 3]>,
    /// The ruleset's own `[context]` fields.
    #[serde(flatten)]
    fields: Map<String, Value>,
}

impl ContextJson {
    pub fn of(context: &Context, rules: &Rules) -> Self {
        let field = |field: FieldId| {
            let value = match context.get(rules, field)? {
                FieldValue::Number(number) => json!(number),
                FieldValue::Vector(vector) => json!(<[f64; 3]>::from(vector)),
                FieldValue::Tag(tag) => json!(rules.name(tag)),
                _ => json!(true),
            };
            Some((rules.name(field).to_owned(), value))
        };
        Self {
            instigator: context.instigator().map(index),
            causer: context.causer().map(index),
            ability: context.ability().map(|ability| ability.index() as u32),
            source_object: context.source_object(),
            actors: context.actors().iter().copied().map(index).collect(),
            hit: context.hit().map(Into::into),
            origin: context.origin().map(Into::into),
            fields: rules.all().filter_map(field).collect(),
        }
    }

    pub fn into_context(self, rules: &Rules) -> anyhow::Result<Context> {
        let mut context = Context::new()
            .with_instigator(self.instigator.map(actor))
            .with_causer(self.causer.map(actor))
            .with_ability(self.ability.map(|id| AbilityId::from_index(id as usize)))
            .with_source_object(self.source_object)
            .with_actors(self.actors.into_iter().map(actor))
            .with_hit(self.hit.map(Into::into))
            .with_origin(self.origin.map(Vec3::from));
        for (name, value) in self.fields {
            let field = rules.field(&name)?;
            if let Some(value) = field_value(rules, field, value).context(name)? {
                context.set(rules, field, value)?;
            }
        }
        Ok(context)
    }
}

fn field_value(rules: &Rules, field: FieldId, json: Value) -> anyhow::Result<Option<FieldValue>> {
    Ok(match rules.field_kind(field) {
        _ if json.is_null() => None,
        Some(FieldKind::Flag) => from_value::<bool>(json)?.then_some(FieldValue::Flag),
        Some(FieldKind::Number) => Some(FieldValue::Number(from_value(json)?)),
        Some(FieldKind::Vector) => Some(FieldValue::Vector(from_value::<[f64; 3]>(json)?.into())),
        Some(FieldKind::Tag) => Some(FieldValue::Tag(rules.tag(&from_value::<String>(json)?)?)),
        _ => bail!("this kind of field has no JSON form"),
    })
}
