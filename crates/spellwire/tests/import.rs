//! Unreal's files, clean and as people really save them.

use proptest::prelude::*;
use spellwire::import::{self, TagList};

const CLEAN: &str = "---,1,2.5,10\nFlèche,5,0.125,1250.5\nIce Lance,-3,7,12000\n";

fn curves(name: &str, bytes: impl AsRef<[u8]>) -> Vec<(String, Vec<(f64, f64)>)> {
    let curves = import::curves(name, bytes.as_ref()).unwrap_or_else(|error| panic!("{error}"));
    curves.into_iter().map(|c| (c.name, c.keys)).collect()
}

fn only_value(table: &str) -> f64 {
    curves("t.csv", table)[0].1[0].1
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, words: &[&str]) {
    let message = import::read(name, bytes.as_ref()).unwrap_err().to_string();
    for word in words {
        assert!(message.contains(word), "no {word:?} in {message:?}");
    }
}

fn ini(lines: &str) -> TagList {
    let text = format!("[/Script/GameplayTags.GameplayTagsSettings]\n{lines}");
    import::tags("Tags.ini", text.as_bytes()).unwrap()
}

fn names(list: &TagList) -> Vec<&str> {
    list.tags.iter().map(|tag| tag.name.as_str()).collect()
}

#[test]
fn a_row_named_total_is_a_row_like_any_other() {
    let table = curves("t.csv", "---,1\nFire,5\nIce,7\nTotal,12\n");
    assert_eq!(table[2..], [("Total".into(), vec![(1.0, 12.0)])]);
}

#[test]
fn a_curve_table_has_a_curve_for_each_row() {
    let arrow = vec![(1.0, 5.0), (2.5, 0.125), (10.0, 1250.5)];
    let lance = vec![(1.0, -3.0), (2.5, 7.0), (10.0, 12000.0)];
    let expected = [("Flèche".into(), arrow), ("Ice Lance".into(), lance)];
    assert_eq!(curves("t.csv", CLEAN), expected);
}

#[test]
fn every_encoding_gives_the_same_curves() {
    let marked = format!("\u{feff}{CLEAN}");
    let files: [Vec<u8>; 4] = [
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        CLEAN.chars().map(|c| c as u8).collect(),
    ];
    for bytes in files {
        assert_eq!(curves("T.CSV", bytes), curves("t.csv", CLEAN));
    }
}

#[test]
fn every_layout_gives_the_same_curves() {
    let continental = "---;1;2,5;10\nFlèche;5;0,125;1.250,5\nIce Lance;-3;7;12.000\n";
    let layouts = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', ",,\n\n,,,\n"),
        CLEAN.replace("---", ""),
        CLEAN.replace("---", "Tag"),
        CLEAN.replace("12000", "\"12,000\""),
        CLEAN
            .replace("12000", "12\u{a0}000")
            .replace("0.125", "12.5%"),
        CLEAN
            .replace("1250.5", "1.2505E+03")
            .replace("-3", "\u{2212}3"),
        CLEAN.lines().map(|line| format!(",{line}\n")).collect(),
        format!("Damage, by level; draft\n\n{CLEAN}"),
        format!("Damage 2,,,\n{CLEAN}"),
        format!("sep=;\n{continental}"),
        continental.replace(';', "\t"),
    ];
    for layout in layouts {
        assert_eq!(curves("t.csv", &layout), curves("t.csv", CLEAN), "{layout}");
    }
}

#[test]
fn json_rows_may_differ_in_keys_and_come_out_sorted() {
    let json = r#"[{"9": 2, "Name": "A", "1.5": 1}, {"Name": "B", "0": "4"}]"#;
    let a = ("A".into(), vec![(1.5, 1.0), (9.0, 2.0)]);
    assert_eq!(curves("t.JSON", json), [a, ("B".into(), vec![(0.0, 4.0)])]);
}

#[test]
fn three_digits_after_a_mark_follow_the_rest_of_the_file() {
    assert_eq!(only_value("-,1\nA,1.250"), 1.25);
    assert_eq!(only_value("-,1\nA,\"1,250\""), 1250.0);
    assert_eq!(only_value("-,1\nA,\"1,250\"\nB,\"0,5\""), 1.25);
    assert_eq!(only_value("-;1\nA;1,250"), 1.25);
    assert_eq!(only_value("-;1\nA;1.250\nB;0,5"), 1250.0);
    assert_eq!(only_value("-;1\nA;1.250\nB;0.5"), 1.25);
}

#[test]
fn a_number_that_could_be_read_in_two_ways_is_refused() {
    assert_refused("t.csv", "-;1\nA;1.250", &["B2", "ambiguous", "1250"]);
    assert_refused("t.csv", "-\t1\nA\t1,250", &["B2", "ambiguous"]);
    assert_refused("t.csv", "-;1;2;3\nA;0.5;0,5;1,250", &["D2", "ambiguous"]);
}

#[test]
fn a_cell_that_is_no_number_is_named_and_never_becomes_zero() {
    for cell in ["n/a", "NaN", "inf", "1e999", "#REF!", "1.2.3", "-", "12 5"] {
        let table = format!("Title\r\n\r\n-,1,5\r\n\r\nFire,1,{cell}\r\n");
        assert_refused("t.csv", table, &["t.csv, line 5, cell C5", cell, "Fire"]);
    }
    assert_refused("t.csv", "-,1,5\nA,,2", &["B2", "missing"]);
    assert_refused("t.csv", "-,1,5\nA,1", &["C2", "missing"]);
    assert_refused("t.csv", "-,1\n\"A\nB\",1\nC,x", &["line 4, cell B3"]);
    assert_refused("t.json", r#"[{"Name":"A","5":null}]"#, &["`A`", "`5`"]);
}

#[test]
fn a_header_with_a_slip_is_not_mistaken_for_a_title() {
    let error = import::curves("t.csv", b"-,L1,L2\nA,1,2\nB,3,4").unwrap_err();
    assert!(error.to_string().contains("B1: `L1`"), "{error}");
    assert_refused("t.csv", "-,1\nA,1,2\nB,3,4", &["C2", "no heading"]);
}

#[test]
fn nothing_in_a_table_is_silently_skipped() {
    assert_refused("t.csv", "-,1,1.0\nA,1,2", &["C1", "repeated"]);
    assert_refused("t.csv", "-,1\nA,1\na,2", &["A3", "repeated", "A2"]);
    assert_refused("t.csv", "-,1\nA,1\n,2", &["A3", "no name"]);
    assert_refused("t.csv", "-,1,2", &["no rows"]);
    assert_refused("t.json", r#"[{"Name":"A","1":1,"1":2}]"#, &["repeated"]);
    let open_quote = "Name,Tag,DevComment\nA,A,\"oops\nB,B,\n";
    assert_refused("t.csv", open_quote, &["C2", "never closed"]);
}

#[test]
fn files_that_are_not_tables_are_refused_with_the_reason() {
    assert_refused("t.csv", " \n", &["empty"]);
    assert_refused("t.csv", b"\xff\xfe-\0,", &["UTF-16LE", "cut short"]);
    assert_refused("t.csv", b"PK\x03\x04\0\0", &["not text"]);
    assert_refused("t.uasset", "", &["export"]);
    assert_refused("t.ini", "[Core]\nA=1", &["not a tag file"]);
    assert_refused("t.csv", vec![b'a'; import::MAX_FILE_BYTES + 1], &["limit"]);
    let wide_and_long = format!("-{}\n{}", ",1".repeat(2000), "A\n".repeat(2000));
    assert_refused("t.csv", wide_and_long, &["limit", "cells"]);
    let error = import::tags("t.csv", CLEAN.as_bytes()).unwrap_err();
    assert!(error.to_string().contains("a curve table, not a tag list"));
}

#[test]
fn ini_prefixes_add_remove_and_clear() {
    let list = ini(r#"
        +GameplayTagList=(Tag="Cleared",DevComment="")
        !GameplayTagList=ClearArray
        ;+GameplayTagList=(Tag="Commented",DevComment="")
        +GameplayTagList=(Tag="Removed",DevComment="")
        +GameplayTagList=(Tag="Removed",DevComment="")
        -GameplayTagList=(Tag="Removed",DevComment="")
        GameplayTagList = (Tag="Kept.One",DevComment="a, (b) \"c\"")
        -GameplayTagList=(Tag="Kept.One",DevComment="not identical")
        .GameplayTagList=(Tag=Kept.Two)
        +GameplayTagList=(Tag="KEPT.TWO",DevComment="")
        +CommonlyReplicatedTags=Not.Declared
        [/Script/Other.Settings]
        +GameplayTagList=(Tag="Elsewhere",DevComment="")"#);
    assert_eq!(names(&list), ["Kept.One", "Kept.Two"]);
    assert_eq!(list.tags[0].comment, r#"a, (b) "c""#);
}

fn redirect(old: &str, new: &str) -> String {
    format!("+GameplayTagRedirects=(OldTagName=\"{old}\",NewTagName=\"{new}\")\n")
}

#[test]
fn redirects_are_followed_to_their_end() {
    let list = ini(&(redirect("A", "b") + &redirect("B", "C")));
    let pairs: Vec<_> = list.redirects.iter().map(|r| (&*r.old, &*r.new)).collect();
    assert_eq!(pairs, [("A", "C"), ("B", "C")]);
}

#[test]
fn a_broken_ini_line_is_named() {
    let cut = "\n+GameplayTagList=(Tag=\"A.B";
    assert_refused("t.ini", cut, &["line 2", "expected"]);
    assert_refused("t.ini", "GameplayTagList=(Tag=\"A..B\")", &["`A..B`"]);
    assert_refused(
        "t.ini",
        redirect("A", "B") + &redirect("B", "A"),
        &["cycle"],
    );
    assert_refused(
        "t.ini",
        redirect("A", "B") + &redirect("A", "C"),
        &["already"],
    );
}

#[test]
fn a_tag_table_counts_its_tag_column_and_each_tag_once() {
    let table = "Tags,v2,2024\nName,Tag,DevComment\nr1,A.B,\nr2,a.b,late; note\nr3,C";
    let list = import::tags("t.csv", table.as_bytes()).unwrap();
    assert_eq!(names(&list), ["A.B", "C"]);
    assert_eq!(list.tags[0].comment, "late; note");
}

#[test]
fn an_attribute_table_gives_base_values_without_the_sets_name() {
    let table =
        "---,BaseValue,MinValue,MaxValue\nHero.Mana,\"500.000000\",\"0.000000\",\"1.000000\"";
    let attributes = import::attributes("t.csv", table.as_bytes()).unwrap();
    assert_eq!((&*attributes[0].name, attributes[0].base), ("Mana", 500.0));
    let clash = "---,BaseValue\nHero.Mana,1\nPet.Mana,2";
    assert_refused("t.csv", clash, &["Hero.Mana", "Pet.Mana"]);
}

#[test]
fn named_columns_may_come_in_any_order() {
    let attributes = import::attributes("t.csv", b"Base Value,---\n7,Hero.Mana").unwrap();
    assert_eq!((&*attributes[0].name, attributes[0].base), ("Mana", 7.0));
    let list = import::tags("t.csv", b"DevComment,Tag,Name\nnote,A.B,r1").unwrap();
    assert_eq!(list.tags[0].comment, "note");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 2000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_finite_sorted_curves_or_a_one_line_error(
        text in r#"(Tag|BaseValue|[-,,;\t\n\n"A1120.%é ]){0,24}"#,
    ) {
        match import::curves("t.csv", text.as_bytes()) {
            Err(error) => prop_assert!(!error.to_string().contains('\n')),
            Ok(curves) => for curve in curves {
                prop_assert!(curve.keys.is_sorted_by(|a, b| a.0 < b.0));
                prop_assert!(curve.keys.iter().all(|key| key.1.is_finite()));
            },
        }
    }
}

#[test]
fn values_are_not_taken_for_names_that_are_missing() {
    assert_refused("a.csv", ",1,2\n,5,6\n,7,8", &["cell A2", "no name"]);
}

#[test]
fn a_list_in_a_json_cell_is_never_built() {
    let json = format!(r#"[{{"Name":"A","1":[{}0]}}]"#, "[[[[0]]]],".repeat(10_000));
    let memory = allocation_counter::measure(|| {
        let error = import::curves("a.json", json.as_bytes()).unwrap_err();
        assert_eq!(error.file(), "a.json");
        assert!(error.message().contains("is not a number"), "{error}");
    });
    assert!(memory.bytes_max < 10 * json.len() as u64, "{memory:?}");
}

#[test]
fn a_curve_table_without_a_header_is_refused() {
    for table in [
        "Slash,8,16,30\nStab,4,9,12",
        "Slash;1;1,1;1,2\nStab;4;9;12",
        "Knight,0,100,300\nMage,0,90,250",
        "Damage by level\n\nSlash,0.5,0.75\nStab,4,9",
        "Player.Level,3\nStab,4",
        "101,8,16\n102,4,9",
        "Slash,8,16",
    ] {
        assert_refused("t.csv", table, &["no header", "`---`"]);
    }
    for corner in ["Name", "Row Name", "Curves", "Spell / Level", "#", "Stats"] {
        assert_eq!(only_value(&format!("{corner},5,20\nSlash,8,16")), 8.0);
    }
    assert_eq!(only_value("Notes,0\nSlash,8"), 8.0);
    assert_eq!(only_value("Stufe,1,5,10\nHieb,8,16,20"), 8.0);
}

#[test]
fn two_tables_on_one_sheet_are_refused() {
    let (curves, tags) = ("---,1,2\nA,5,6\n", "Name,Tag,DevComment\nr,A.B,\n");
    for (sheet, cell) in [
        (format!("{curves}\n---,10,20\nB,7,8"), "A4"),
        (format!("{curves}---,10,20\nB,7,8"), "A3"),
        (format!("{curves}\nName,10,20\nB,7,8"), "A4"),
        (format!("{curves}\n,10,20\nB,7,8"), "A4"),
        (format!("{curves}\nFrost,1,2\nB,7,8"), "A4"),
        (format!("{curves}Frost\nLevel,10,20,30\nB,7,8,9"), "A4"),
        (format!("{curves}\n{tags}"), "A4"),
        (format!("{tags}\n{curves}"), "A4"),
        (format!("{tags}{tags}"), "A3"),
        ("---,1,2,,---,3\nA,5,6,,B,7".to_owned(), "E1"),
    ] {
        assert_refused("t.csv", sheet, &["second table", cell]);
    }
    for spaced in [
        "---,1\nA,5\n\nB,6",
        "---,1\n\nA,5\n\nLevel,6",
        "---,1\nA,5\nTime,6",
    ] {
        assert_eq!(self::curves("t.csv", spaced).len(), 2);
    }
}

#[test]
fn a_curve_whose_keys_the_exporter_lost_is_refused() {
    let json = r#"[{"Name":"Short","1":5,"2":50},{"Name":"Long","1":1,"2":2,"3":3}]"#;
    let words = ["`Short`", "longest curve", "same keys"];
    assert_refused("t.json", json, &words);
    assert_refused("t.csv", "---,1,2,3\nShort,5,50\nLong,1,2,3", &words);
    assert_refused("t.csv", "---,1,2,3\nLong,1,2,3\nShort,5,50,", &words);
}

#[test]
fn a_redirect_to_nothing_removes_a_tag() {
    let lines = [("A", "None"), ("B", ""), ("C", "a"), ("D", "E"), ("A", "")];
    let list = ini(&lines.map(|(old, new)| redirect(old, new)).concat());
    assert_eq!(list.removed, ["A", "B", "C"]);
    assert_eq!(list.redirects.len(), 1);
}
