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
    schema["definitions"] = Value::Object(definitions.named);
    format!("{schema:#}")
}

/// Steps hold steps, so they are defined once and referred to.
#[derive(Default)]
struct Definitions {
    named: Map<String, Value>,
    /// Inside a table that `extends` merges, where a parent may give any key.
    is_merged: bool,
    /// The tables being written, the innermost last.
    open: Vec<&'static Shape>,
}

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
            Kind::List(item) => {
                let outer = std::mem::take(&mut self.is_merged);
                let items = self.of(*item);
                self.is_merged = outer;
                json!({ "type": "array", "items": items })
            }
            Kind::Named(item) => {
                json!({ "type": "object", "additionalProperties": self.of(*item) })
            }
            Kind::Table(shape) if self.open.iter().any(|open| std::ptr::eq(*open, shape)) => {
                self.defined(shape.name, |this| this.table(shape, Value::Bool(false)))
            }
            Kind::Table(shape) => {
                self.open.push(shape);
                let table = self.table(shape, Value::Bool(false));
                self.open.pop();
                table
            }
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
        let (mut properties, outer) = (Map::new(), self.is_merged);
        self.is_merged |= shape.key("extends").is_some() && shape.key("abstract").is_some();
        for key in shape.keys() {
            let mut property = self.of(key.kind);
            property["description"] = key.help.into();
            properties.insert(key.name.into(), property);
        }
        self.is_merged = outer;
        let required = shape
            .keys()
            .filter(|key| key.is_required && !outer)
            .map(|key| key.name);
        json!({
            "type": "object",
            "properties": properties,
            "required": required.collect::<Value>(),
            "additionalProperties": other_keys,
        })
    }

    fn verbs(&mut self, verbs: &Verbs) -> Value {
        self.defined(verbs.name, |this| {
            let shapes = verbs
                .shapes()
                .map(|shape| this.table(shape, Value::Bool(false)));
            json!({ "anyOf": shapes.collect::<Value>() })
        })
    }

    /// Refers by name to something that can hold itself, and writes it the first time.
    fn defined(&mut self, name: &str, write: impl FnOnce(&mut Self) -> Value) -> Value {
        let name = name.replace(' ', "_");
        if !self.named.contains_key(&name) {
            self.named.insert(name.clone(), Value::Null);
            let open = std::mem::take(&mut self.open);
            self.named[&name] = write(self);
            self.open = open;
        }
        json!({ "$ref": format!("#/definitions/{name}") })
    }
}
