//! `extends` and `abstract`.

use super::{load, refused, value_for};

#[test]
fn tables_merge_and_anything_else_is_replaced() {
    let rules = load(
        r#"
        [archetypes]
        Beast = { abstract = true, attributes = { Health = 50, Armor = 1 }, tags = ["Wild"], abilities = ["Dash"] }
        Wolf = { extends = "Beast", attributes.Armor = 2 }
        Dog = { extends = "Wolf", tags = ["Tame"] }
        "#,
    )
    .unwrap();
    let of = |name| {
        value_for(
            &rules,
            rules.archetype(name).unwrap(),
            "Health + Armor + 100 * has(Wild) + 1000 * has(Tame)",
        )
    };
    assert_eq!([of("Wolf"), of("Dog")], [152.0, 1052.0]);
    assert!(rules.archetype("Beast").is_err());
}

#[test]
fn a_line_of_any_length_is_followed() {
    let line: String = (0..3000)
        .map(|n| format!("archetypes.A{n}.extends = 'A{}'\n", n + 1))
        .collect();
    let rules = load(&format!("{line}archetypes.A3000.attributes.Armor = 7")).unwrap();
    assert_eq!(
        value_for(&rules, rules.archetype("A0").unwrap(), "Armor"),
        7.0
    );
}

#[test]
fn misuse_is_refused() {
    refused(
        "effects = { A.extends = 'B', B.extends = 'A', C.extends = 'A' }",
        "A', C",
        "A → B → A",
    );
    refused(
        "effects.A.extends = 'Bufff'",
        "Bufff",
        "did you mean `Buff`",
    );
    refused(
        "effects.A.abstract = true\nabilities.B.steps = [{ apply = 'A' }]",
        "A' }",
        "is abstract",
    );
    refused(
        "effects = { A = { abstract = true, durration = 1 }, B.extends = 'A', C.extends = 'A' }",
        "durration",
        "did you mean",
    );
}

#[test]
fn what_is_inherited_has_a_limit() {
    let heirs: String = (0..300)
        .map(|n| format!("effects.E{n}.extends = 'Big'\n"))
        .collect();
    let text = format!(
        "effects.Big = {{ abstract = true, display.lore = '{}' }}\n{heirs}",
        "x".repeat(500_000)
    );
    assert!(
        load(&text)
            .unwrap_err()
            .to_string()
            .contains("limit of 2000000")
    );
}
