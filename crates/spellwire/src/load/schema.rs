//! The JSON Schema of rulesets, scenarios and simulations.

use serde_json::{Map, Value, json};

use super::shape::ruleset::FILE;
use crate::source::shape::{Kind, Shape, Verbs};

pub(super) fn json_schema() -> String {
    let mut definitions = Definitions::default();
    let mut schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Spellwire rules",
    });
    let Value::Object(file) = definitions.table(&FILE, Value::Bool(false)) else {
        unreachable!("a table's schema is an object");
    };
    for (keyword, value) in file {
        schema[keyword] = value;
    }
    schema["definitions"] = Value::Object(definitions.0);
    format!("{schema:#}")
}

/// Steps hold steps, so they are defined once and referred to.
#[derive(Default)]
struct Definitions(Map<String, Value>);

impl Definitions {
    fn of(&mut self, kind: Kind) -> Value {
        match kind {
            Kind::Formula => json!({ "type": ["number", "boolean", "string"] }),
            Kind::Bool => json!({ "type": "boolean" }),
            Kind::True => json!({ "const": true }),
            Kind::Integer => json!({ "type": "integer" }),
            Kind::Text => json!({ "type": "string" }),
            Kind::Anything => json!({}),
            Kind::Choice(words) => json!({ "enum": words }),
            Kind::List(item) => json!({ "type": "array", "items": self.of(*item) }),
            Kind::Named(item) => {
                json!({ "type": "object", "additionalProperties": self.of(*item) })
            }
            Kind::Table(shape) => self.table(shape, Value::Bool(false)),
            Kind::TableAndNamed(shape, item) => {
                let others = self.of(*item);
                self.table(shape, others)
            }
            Kind::Verb(verbs) => self.verbs(verbs()),
            Kind::Either(kinds) => {
                json!({ "anyOf": kinds.iter().map(|kind| self.of(*kind)).collect::<Value>() })
            }
        }
    }

    fn table(&mut self, shape: &Shape, other_keys: Value) -> Value {
        let mut properties = Map::new();
        for key in shape.keys() {
            let mut property = self.of(key.kind);
            property["description"] = key.help.into();
            properties.insert(key.name.into(), property);
        }
        let required = shape
            .keys()
            .filter(|key| key.is_required)
            .map(|key| key.name);
        json!({
            "type": "object",
            "properties": properties,
            "required": required.collect::<Value>(),
            "additionalProperties": other_keys,
        })
    }

    fn verbs(&mut self, verbs: &Verbs) -> Value {
        let name = verbs.name.replace(' ', "_");
        if !self.0.contains_key(&name) {
            self.0.insert(name.clone(), Value::Null);
            let shapes = verbs
                .shapes()
                .map(|shape| self.table(shape, Value::Bool(false)));
            self.0[&name] = json!({ "anyOf": shapes.collect::<Value>() });
        }
        json!({ "$ref": format!("#/definitions/{name}") })
    }
}
