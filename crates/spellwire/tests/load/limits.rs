use spellwire::{AttributeId, EffectId, Rules, TagId};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[track_caller]
fn past_the_limit(text: &str, words: &str) {
    let error = text.parse::<Rules>().unwrap_err();
    let first = error.errors().next().unwrap().message();
    assert!(first.contains("limit") && first.contains(words), "{first}");
}

#[test]
fn deep_or_long_formulas_are_refused_without_overflowing_the_stack() {
    let formula = |text: String| format!("attributes.A = '{text}'");
    for opener in ["(", "-", "not ", "abs(", "2^"] {
        past_the_limit(&formula(opener.repeat(1000) + "1"), "64 deep");
    }
    past_the_limit(&formula("(".repeat(100_000)), "10000");
    past_the_limit(&formula("Level+".repeat(300) + "1"), "256");
    formula("1 or 1 and 1 < 1 + 1 * (".repeat(50) + "Level" + &")".repeat(50))
        .parse::<Rules>()
        .unwrap();
    formula(format!("max({}1)", "Level,".repeat(4000)))
        .parse::<Rules>()
        .unwrap();
}

#[test]
fn deep_tables_are_refused_without_overflowing_the_stack() {
    past_the_limit(&format!("a = {}", "[".repeat(10_000)), "80 deep");
    past_the_limit(&format!("a = {}", "{ a = ".repeat(10_000)), "80 deep");
    past_the_limit(&format!("{}a = 1", "a.".repeat(10_000)), "80 deep");
    let key = "a.".repeat(70);
    past_the_limit(
        &format!(
            "tags = {}1{}",
            format!("{{ {key}a = ").repeat(70),
            " }".repeat(70)
        ),
        "80 deep",
    );
}

#[test]
fn each_size_has_a_limit_that_its_error_names() {
    past_the_limit(&"#".repeat((8 << 20) + 1), "8 MiB");
    past_the_limit(&format!("attributes.{} = 1", "A".repeat(256)), "255 bytes");
    past_the_limit(
        &format!("a = [{}]", "{a.a.a.a=1},".repeat(125_000)),
        "500000",
    );
    past_the_limit(&lines(65, |i| format!("context.f{i} = 'flag'")), "64");
    past_the_limit(&lines(129, |i| format!("context.f{i} = 'number'")), "128");
    past_the_limit(&lines(256, |i| format!("effects.E.params.P{i} = 1")), "255");
    past_the_limit(
        &format!("phases.order = [{}]", lines(256, |i| format!("'P{i}',"))),
        "255",
    );
    past_the_limit(&"\n".repeat(3_000_001), "3000000");
    past_the_limit(
        "scenario.timeline = [{ at = 0, expect = true, every = '1ms', until = '60min' }]",
        "1000000",
    );
}

#[test]
fn brackets_are_counted_over_all_files() {
    let file = format!("a = {}", "[".repeat(400_000));
    let files = ["a", "b", "c"].into_iter();
    let builder = files.fold(Rules::builder(), |rules, name| rules.text(name, &file));
    let error = builder.build().unwrap_err().to_string();
    assert!(
        error.contains("`c`: it takes the ruleset past the limit of 1000000 brackets"),
        "{error}"
    );
}

#[test]
fn what_a_short_file_multiplies_counts_against_the_compiled_size() {
    let shared = format!("all_abilities.activate_if = '{}1'\n", " ".repeat(100_000));
    past_the_limit(
        &(shared + &lines(400, |i| format!("abilities.A{i} = {{}}"))),
        "384 MiB",
    );

    let triggered = |i| format!("abilities.A{i} = {{ trigger = 'E', tags = ['E.N{i}'] }}");
    past_the_limit(&lines(9000, triggered), "384 MiB");

    // Each of these archetypes needs its own order of starting values.
    let long = format!("max({}A)", "A,".repeat(4000));
    let attributes = lines(10, |i| format!("attributes.L{i} = '{long}'"));
    let archetypes = lines(250, |i| format!("archetypes.T{i}.attributes.A = 'B'"));
    let contrary = "attributes.A = 1\nattributes.B = 1\narchetypes.Z.attributes.B = 'A'";
    past_the_limit(&(attributes + &archetypes + contrary), "384 MiB");
}

#[test]
fn hints_stop_when_finding_them_has_taken_too_long() {
    let long = "A".repeat(200);
    let text = lines(200, |i| format!("attributes.{long}{i} = 1"));
    // Names too long to be compared still pay for the search.
    let slips = lines(100, |i| format!("attributes.B{i} = '{long}{long}'"));
    let error = (text + &slips).parse::<Rules>().unwrap_err();
    let has_hint = Vec::from_iter(error.errors().map(|error| error.hint().is_some()));
    assert_eq!(
        (
            has_hint.len(),
            has_hint.contains(&true),
            has_hint.contains(&false)
        ),
        (100, true, true)
    );
}

#[test]
fn errors_past_five_hundred_are_only_counted() {
    let error = lines(600, |i| format!("attributes.A{i} = 'B'"))
        .parse::<Rules>()
        .unwrap_err();
    assert!(
        error
            .to_string()
            .ends_with("found 500 errors, and at least 100 more that are not shown")
    );
}

#[test]
fn a_large_file_of_nonsense_gets_only_its_first_error() {
    assert_eq!(
        "=\n"
            .repeat(300_000)
            .parse::<Rules>()
            .unwrap_err()
            .errors()
            .count(),
        1
    );
}

#[test]
fn a_long_chain_and_a_long_cycle_need_no_deep_stack() {
    let chain = lines(20_000, |i| {
        format!("attributes.A{i}.derive = 'A{} + 1'", i + 1)
    });
    let rules: Rules = format!("{chain}attributes.A20000 = 1").parse().unwrap();
    assert_eq!(rules.all::<AttributeId>().len(), 20_002);
    let error = format!("{chain}attributes.A20000.derive = 'A0'")
        .parse::<Rules>()
        .unwrap_err();
    assert!(
        error
            .errors()
            .next()
            .unwrap()
            .message()
            .ends_with("A23 → 19977 more → A0"),
        "{error}"
    );
}

#[test]
fn thousands_of_tags_and_effects_load() {
    let tags = lines(5000, |i| format!("tags.'T.N{i}' = ''"));
    let effects = lines(20_000, |i| {
        format!(
            "effects.E{i} = {{ duration = 1, grants = ['T.N{}'] }}",
            i % 5000
        )
    });
    let rules: Rules = (tags + &effects).parse().unwrap();
    assert_eq!(
        (rules.all::<TagId>().len(), rules.all::<EffectId>().len()),
        (5001, 20_000)
    );
}
