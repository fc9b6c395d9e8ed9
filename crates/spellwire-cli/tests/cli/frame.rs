use crate::spellwire;

#[test]
fn a_wrong_call_exits_with_2_and_writes_only_to_standard_error() {
    let run = spellwire(&["--no-such-flag"]);
    assert_eq!(run.status, Some(2));
    assert_eq!(run.stdout, "");
    assert!(run.stderr.contains("--no-such-flag"), "{}", run.stderr);
}
