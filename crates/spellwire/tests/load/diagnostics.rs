use spellwire::Rules;

use crate::{load, pointed_at, refused};

#[test]
fn an_error_shows_the_line_a_mark_and_the_fix() {
    let error = "[attributes]\nMight = 1\nArmor = '2 * Mihgt'"
        .parse::<Rules>()
        .unwrap_err();
    let expected = "\
error: unknown name `Mihgt`
 --> rules.toml:3:14
  |
3 | Armor = '2 * Mihgt'
  |              ^^^^^
  |
  = help: did you mean `Might`?

found 1 error";
    assert_eq!(error.to_string(), expected);
    assert!(format!("{error:#}").contains('\x1b'));
}

#[test]
fn one_pass_finds_every_error_in_the_order_of_the_file() {
    let text = "\
abilities.A.steps = [{ apply = 'Nope', level = 'One + Two' }]
effects.E.duration = 5s
attributes.Loop.derive = 'Loop'
effects.F.duraton = 1";
    let error = load(text).unwrap_err();
    let lines: Vec<_> = error.errors().filter_map(|error| error.line()).collect();
    assert_eq!(lines, [1, 1, 1, 2, 3, 4], "{error}");
}

#[test]
fn a_mark_inside_a_formula_survives_escapes_and_line_breaks() {
    refused(
        r#"attributes."Größe" = "\u0031 +\t\x32 + Armr""#,
        "Armr",
        "`Armor`",
    );
    refused(
        "attributes.A = \"\"\"\n  1 + \\\n   2 +\n  Armr\"\"\"",
        "Armr",
        "`Armor`",
    );
    refused(
        "attributes.A = '''\r\n1 +\r\n2 +\r\n  Armr'''",
        "Armr",
        "`Armor`",
    );
}

#[test]
fn text_that_is_compiled_for_every_ability_is_reported_once() {
    refused(
        "abilities = { A = {}, B = {} }\nall_abilities.activate_if = 'Helth > 0'",
        "Helth",
        "`Health`",
    );
}

#[test]
fn broken_toml_is_reported_once_for_its_line() {
    refused("[effects.E]\nduration = 5s", "5s", "in quotes");
    refused("format =\u{a0}1", "\u{a0}", "unusual space");
    refused("[attributes]\nA = 1\nA = 2", "A = 2", "defined twice");
}

#[test]
fn characters_that_cannot_be_seen_are_named_as_the_cause() {
    for (text, cause) in [
        ("[attributes]\rA = 1\rB = 2\r", "carriage return alone"),
        ("# Stats\r[attributes]\rA = 1", "carriage return alone"),
        ("[attributes]\nA\u{a0}= 1", "unusual space"),
        ("[attributes]\n\u{a0}\u{a0}A = 1", "unusual space"),
        ("[attributes]\nA = {\u{a0}base = 1 }", "unusual space"),
        ("[attributes]\u{a0}\nA = 1", "unusual space"),
    ] {
        let error = load(text).expect_err(text);
        let first = crate::said(error.errors().next().unwrap());
        assert!(first.contains(cause), "{text:?}: {first}");
    }
}

#[test]
fn a_users_control_characters_never_reach_the_terminal() {
    let text =
        "attributes.\"A\\u001b[2J\" = \"\\u001b[31m\" # \u{9b}31m\nattributes.B = '\u{1b}[2J'";
    let error = Rules::builder()
        .text("\x1b]0;x\x07.toml", text)
        .build()
        .unwrap_err();
    assert!(
        !error
            .to_string()
            .contains(|c: char| c.is_control() && c != '\n'),
        "{error}"
    );
}

#[test]
fn a_mark_far_along_a_line_keeps_its_column() {
    let text = format!("attributes.A = '{}Armr'", " ".repeat(5000));
    let error = load(&text).unwrap_err();
    assert_eq!(pointed_at(error.errors().next().unwrap(), &text), "Armr'");
    assert!(
        error.to_string().contains("test.toml:1:5017") && error.to_string().len() < 1000,
        "{error}"
    );
}
