//! `spellwire describe`.

use std::fs;

use serde_json::{Value, json};

use super::spellwire;

const RULES: &str = r#"
    attributes.Mana = 50
    effects.Thrift = { duration = "infinite", modifiers = [{ ability = "Zap", of = "cost", multiply = 0.5 }] }
    effects."<b>Dazed" = { duration = [1, 2] }
    archetypes.Imp = {}
    abilities.Call.steps = [{ spawn = "Imp" }]
    archetypes.Mage = { abilities = [{ name = "Zap", level = 2 }], effects = ["Thrift"] }

    [abilities.Zap]
    display = { text = "<script>Deals {value.damage / 3}", slot = 3 }
    values.damage = [10, 20, 40]
    cost.Mana = 8
    steps = [{ target = "actor", range = 12 }, { apply = "<b>Dazed", on = "targets" }]
"#;

fn with_rules(check: impl FnOnce(&str, &str)) {
    let folder = tempfile::tempdir().unwrap();
    let [rules, page] = ["rules.toml", "page.html"].map(|name| folder.path().join(name));
    fs::write(&rules, RULES).unwrap();
    check(rules.to_str().unwrap(), page.to_str().unwrap());
}

#[test]
fn an_ability_is_described_for_a_fresh_actor() {
    with_rules(|rules, _| {
        let describe = |more: &[&str]| spellwire(&[&["describe", "--rules", rules], more].concat());
        let parsed = |more| serde_json::from_str::<Value>(&describe(more).stdout).unwrap();
        let expected = json!({
            "display": { "slot": 3, "text": "<script>Deals 6.67" },
            "level": 2.0,
            "values": { "damage": 20.0 },
            "cost": { "Mana": 4.0 },
            "cooldown": null,
            "charges": null,
            "cast": null,
            "range": 12.0,
        });
        assert_eq!(parsed(&["Zap", "--archetype", "Mage", "--json"]), expected);
        assert_eq!(parsed(&["--all", "--json"])["abilities"]["Zap"], expected);
        assert!(
            describe(&["Zap", "--level", "9"])
                .stdout
                .contains("Deals 13.33\n  damage     40\n  Mana cost  8\n")
        );
        let unknown = describe(&["Zapp"]);
        assert!(unknown.status == Some(2) && unknown.stderr.contains("did you mean \"Zap\""));
    });
}

#[test]
fn the_reference_has_levels_and_links_and_replaces_only_itself() {
    with_rules(|rules, path| {
        let write = || spellwire(&["describe", "--all", "--rules", rules, "--html", path]).status;
        assert_eq!([write(), write()], [Some(0); 2]);
        let page = fs::read_to_string(path).unwrap();
        for part in [
            "&lt;script&gt;Deals 13.33",
            "Applied by",
            "Summoned by",
            "href=\"#Effects-_3c_b_3e_Dazed\"",
            "id=\"Effects-_3c_b_3e_Dazed\"",
            "cost of Zap",
        ] {
            assert!(page.contains(part), "{part}");
        }
        assert!(!page.contains("<b>Dazed") && !page.contains("<th>4"));
        fs::write(path, "mine").unwrap();
        assert_eq!(
            (write(), fs::read_to_string(path).unwrap()),
            (Some(2), "mine".into())
        );
    });
}
