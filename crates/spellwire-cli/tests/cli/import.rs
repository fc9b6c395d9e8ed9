use crate::{Run, spellwire};

fn import(name: &str, text: &str, flags: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    spellwire(&[&["import", path.to_str().unwrap()], flags].concat())
}

#[test]
fn a_curve_table_is_printed_with_the_chosen_interpolation() {
    let run = import(
        "CT.CSV",
        "---;1;2,5\nHero.Hit;3;1e20\n",
        &["--interpolation", "cubic"],
    );
    let curve = r#""Hero.Hit" = { keys = [[1, 3], [2.5, 1e20]], interpolation = "cubic" }"#;
    assert_eq!(run.stdout, format!("[curves]\n{curve}\n"));
    assert_eq!((run.status, &*run.stderr), (Some(0), ""));
}

#[test]
fn a_tags_comment_stays_text() {
    let run = import(
        "t.csv",
        "Name,Tag,DevComment\nr,A.B,\"\x1b[2J\n\"\"x\"\"\"\n",
        &[],
    );
    assert_eq!(run.stdout, "[tags]\n\"A.B\" = \"\\u001B[2J\\n\\\"x\\\"\"\n");
}

#[test]
fn an_attribute_table_is_printed_as_base_values() {
    let run = import(
        "t.csv",
        "---,BaseValue,MaxValue\nSet.Mana,40.000000,1\n",
        &[],
    );
    assert_eq!(run.stdout, "[attributes]\nMana = 40\n");
}

#[test]
fn a_bad_cell_is_named_and_nothing_is_printed() {
    let run = import("t.csv", "---,1\nA,1\nB,oops\n", &[]);
    assert_eq!((run.status, &*run.stdout), (Some(2), ""));
    assert!(run.stderr.contains("cell B3: `oops`"), "{}", run.stderr);
}

#[test]
fn a_table_with_named_columns_is_printed_as_archetypes() {
    let run = import("t.csv", "---,Speed,Rank\nWolf,5,1\nOld Bear,,Boss\n", &[]);
    let wolf = r#"Wolf = { attributes = { Speed = 5 }, display = { Rank = "1" } }"#;
    let bear = r#""Old Bear" = { display = { Rank = "Boss" } }"#;
    assert_eq!(run.stdout, format!("[archetypes]\n{wolf}\n{bear}\n"));
    assert!(
        run.stderr.contains("`Rank` goes to `display`"),
        "{}",
        run.stderr
    );
}
