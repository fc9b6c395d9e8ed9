//! Tables with named columns as archetypes, and `prefix`.

use spellwire::{ActorSpec, LoadError, Rules};

use super::value_for;

const RULES: &str = r#"
    attributes = { MaxHealth = 10, Speed = 1 }
    archetypes.Monster = { abstract = true, attributes.Speed = 4 }
    import.archetypes = [{ file = "foes", extends = "Monster", ignore = ["Gold"], prefix = "Foe." }]
"#;
const CLEAN: &str = "---,MaxHealth,Speed,Gold,Title\nWolf,30,5.5,77,Grey\nBear,90,,77,\n";

fn load(table: &str) -> Result<Rules, LoadError> {
    Rules::builder()
        .text("rules.toml", RULES)
        .import("foes", table)
        .build()
}

#[test]
fn each_row_is_an_archetype() {
    let rules = load(CLEAN).unwrap();
    let of = |name| value_for(&rules, rules.archetype(name).unwrap(), "MaxHealth + Speed");
    assert_eq!([of("Foe.Wolf"), of("Foe.Bear")], [35.5, 94.0]);
    assert_ne!(
        load(&CLEAN.replace("30", "31")).unwrap().hash(),
        rules.hash()
    );
}

#[test]
fn a_table_means_the_same_however_it_is_saved() {
    for table in [
        "Enemies;v2\r\n;;\r\n;Name;max health;SPEED;gold;Title\r\n;Wolf;30;5,5;1.250;Blue\r\n\r\n;Bear;90",
        "Title\tSpeed\tMaxHealth\tName\nGrey\t5.5\t30\tWolf\n\t\t90\tBear",
        "Monster,MaxHealth,Speed\nWolf,30,5.5\nBear,90,",
        r#"[{"Name": "Wolf", "MaxHealth": 30, "Speed": 5.5, "Tag": "A"}, {"Name": "Bear", "MaxHealth": 90, "Speed": null}]"#,
    ] {
        assert_eq!(
            load(table).unwrap().hash(),
            load(CLEAN).unwrap().hash(),
            "{table}"
        );
    }
}

#[test]
fn a_mistake_names_its_cell_or_column() {
    for (table, words) in [
        ("---,Sped\nWolf,1", "did you mean `Speed`"),
        (
            "---,Speed\nWolf,1\nBear,fast",
            "cell B3: `fast` is not a number",
        ),
        ("---,Speed,speed\nWolf,1,2", "is repeated"),
        (
            "---,MaxHealth,Max Health\nWolf,1,2",
            "both name `MaxHealth`",
        ),
        (
            "---,Speed\nWolf,1\n\n---,MaxHealth\nBear,2",
            "a second table",
        ),
        ("---,Speed\nWolf,1,5", "has no heading"),
        ("Wolf,1,5\nBear,2,3", "no header"),
    ] {
        let error = load(table).unwrap_err().to_string();
        assert!(error.contains(words), "{table}\n{error}");
    }
}

#[test]
fn clients_get_the_table_without_what_is_ignored() {
    let rules = load(CLEAN).unwrap();
    let shared = rules.relative_sources();
    let table = String::from_utf8(shared.imports().next().unwrap().1.into()).unwrap();
    assert!(table.contains("Grey") && !table.contains("77"), "{table}");
    assert_eq!(rules.recompile(shared).unwrap().hash(), rules.hash());
}

#[test]
fn any_table_takes_a_prefix() {
    let text = r#"
        [import]
        curves = [{ file = "c.csv", prefix = "Bow." }, { file = "c.csv", prefix = "Axe." }]
        attributes = [{ file = "a.csv", prefix = "Pet" }]
        tags = [{ file = "t.csv", prefix = "Mod." }]
    "#;
    let rules = (Rules::builder().text("rules.toml", text))
        .import("c.csv", "---,1\nDamage,5")
        .import("a.csv", "---,BaseValue\nSet.Speed,2")
        .import("t.csv", "---,Tag\n0,Rare")
        .build()
        .unwrap();
    let formula = "curve(Bow.Damage, 1) + curve(Axe.Damage, 1) + PetSpeed + has(Mod.Rare)";
    assert_eq!(value_for(&rules, ActorSpec::new(), formula), 12.0);
}
