use serde_json::{Value, json};

use crate::spellwire;

fn encode(kind: &str, message: &Value) -> String {
    let run = spellwire(&["wire", "encode", kind, &message.to_string()]);
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    run.stdout.trim_end().to_owned()
}

fn decode(kind: &str, hex: &str) -> Value {
    serde_json::from_str(&spellwire(&["wire", "decode", kind, hex]).stdout).unwrap()
}

fn whole_context() -> Value {
    json!({
        "instigator": 127, "causer": 126, "ability": 125, "blocked": true, "critical": true,
        "hit": {"actor": 124, "point": [-999.5, 999.25, 999.0], "normal": [0.0, -1.0, 0.0]},
        "origin": [999.0, -999.0, 0.5],
    })
}

#[test]
fn a_cast_keeps_every_bit_of_its_reference() {
    let cast = json!({"started": true, "caster": -2, "reference": i64::MAX, "tick": 1, "consumable": true});
    assert_eq!(encode("cast", &cast), "0303feffffffffffffffff0101");
    assert_eq!(
        decode("cast", "03 03 FE FF FF FF FF FF FF FF FF 01 01"),
        cast
    );
}

#[test]
fn a_context_is_small_and_comes_back_whole() {
    let usual = json!({"instigator": 127, "causer": 126, "ability": 125, "blocked": true, "critical": true});
    for (context, most_bytes) in [(json!({}), 2), (usual, 5), (whole_context(), 26)] {
        let hex = encode("context", &context);
        assert!(hex.len() / 2 <= most_bytes, "{hex}");
        assert_eq!(decode("context", &hex), context);
    }
}

#[test]
fn target_data_comes_back_whole() {
    let target = json!({"actors": [4, 900], "point": [1.5, -2.0, 0.0]});
    assert_eq!(decode("target", &encode("target", &target)), target);
}

#[test]
fn a_message_that_is_cut_or_too_long_is_refused() {
    let hex = encode("context", &whole_context());
    for wrong in [
        "",
        &hex[..4],
        &hex[..hex.len() - 2],
        &hex[1..],
        &format!("{hex}00"),
        "zz",
    ] {
        let run = spellwire(&["wire", "decode", "context", wrong]);
        assert_eq!((run.status, &*run.stdout), (Some(2), ""), "{wrong}");
    }
}

#[test]
fn a_wrong_key_or_value_is_named() {
    for (kind, json, word) in [
        ("context", r#"{"critcal": true}"#, "\"critical\""),
        ("context", r#"{"blocked": 3}"#, "blocked"),
        ("context", r#"{"causer": -1}"#, "causer"),
        ("cast", r#"{"tick": 4294967296}"#, "tick"),
        ("target", r#"{"pont": [0, 0, 0]}"#, "pont"),
        ("cast", "[true]", "object"),
    ] {
        let run = spellwire(&["wire", "encode", kind, json]);
        assert_eq!(run.status, Some(2), "{json}");
        assert!(run.stderr.contains(word), "{}", run.stderr);
    }
}
