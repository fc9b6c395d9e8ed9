//! The schema and the loader agree, as an independent validator sees it.

use serde_json::{Value, json};
use spellwire::Rules;

const EVERYTHING: &str = include_str!("everything.toml");

fn schema() -> Value {
    serde_json::from_str(&Rules::json_schema()).unwrap()
}

fn validator() -> impl Fn(&Value) -> bool {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:rules", schema()).unwrap();
    let index = compiler.compile("urn:rules", &mut schemas).unwrap();
    move |document| schemas.validate(document, index).is_ok()
}

pub fn loads(text: &str) -> Result<Rules, spellwire::LoadError> {
    let extensions = spellwire::Extensions::new()
        .with_step("knock", |_, _| {})
        .with_target_check("sight", |_, _| true);
    Rules::builder()
        .text("everything.toml", text)
        .import("curves.csv", "Name,1\nPlate,30")
        .import("tags.csv", "Name,Tag,DevComment\n0,Cue,")
        .import("stats.csv", "Name,BaseValue\nLuck,3")
        .import("foes.csv", "Name,Luck,Gold\nWolf,3,1")
        .extensions(extensions)
        .build()
}

/// The JSON pointer of every value.
fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
    match value {
        Value::Object(entries) => entries
            .iter()
            .for_each(|(key, value)| pointers(value, format!("{at}/{key}"), all)),
        Value::Array(items) => (0..)
            .zip(items)
            .for_each(|(i, value)| pointers(value, format!("{at}/{i}"), all)),
        _ => {}
    }
    all.push(at);
}

fn all_pointers(value: &Value) -> Vec<String> {
    let mut all = Vec::new();
    pointers(value, String::new(), &mut all);
    all
}

#[test]
fn a_ruleset_with_every_key_of_the_schema_loads_and_validates() {
    loads(EVERYTHING).unwrap();
    let (document, schema): (Value, _) = (toml::from_str(EVERYTHING).unwrap(), schema());
    assert!(validator()(&document));
    let used = all_pointers(&document);
    for pointer in all_pointers(&schema)
        .iter()
        .filter(|pointer| pointer.ends_with("/properties"))
    {
        for (key, property) in schema.pointer(pointer).unwrap().as_object().unwrap() {
            assert!(
                used.iter().any(|used| used.ends_with(&format!("/{key}"))),
                "`{key}` is not tried"
            );
            assert!(
                property["description"]
                    .as_str()
                    .is_some_and(|help| help.len() > 5),
                "`{key}` has no help"
            );
        }
    }
}

#[test]
fn whatever_the_schema_refuses_the_loader_refuses() {
    let (document, is_valid): (Value, _) = (toml::from_str(EVERYTHING).unwrap(), validator());
    // A `display` takes anything.
    for pointer in all_pointers(&document)
        .into_iter()
        .filter(|it| !it.contains("/display"))
    {
        let mut changed = document.clone();
        match changed.pointer_mut(&pointer).unwrap() {
            Value::Object(entries) => drop(entries.insert("surplus".into(), json!([[]]))),
            list @ Value::Array(_) => *list = json!({ "surplus": 1 }),
            other => *other = json!([[]]),
        }
        assert!(!is_valid(&changed), "the schema takes a wrong {pointer}");
        assert!(
            loads(&toml::to_string(&changed).unwrap()).is_err(),
            "the loader takes a wrong {pointer}"
        );
    }
}
