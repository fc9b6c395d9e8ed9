use std::collections::BTreeSet;
use std::{fs, io};

use spellwire::{FetchedFiles, LoadError, Rules, Sources, TickRate, Wanted};
use tempfile::TempDir;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn refusal(files: &[(&str, &str)], path: &str) -> String {
    Rules::load(folder(files).path().join(path))
        .unwrap_err()
        .to_string()
}

#[test]
fn a_folder_is_read_without_subfolders_scenarios_or_hidden_files() {
    let folder = folder(&[
        ("a.toml", "attributes.A = 'B'"),
        ("b.TOML", "attributes.B = 1 # not a scenario"),
        ("deeper/c.toml", "broken"),
        (".#a.toml", "broken"),
        ("notes.txt", "broken"),
        ("test.toml", "attributes.A = 2\n[scenario]\nbroken"),
        ("fight.toml", "simulation = { duraton = 1 }"),
    ]);
    let rules = Rules::load(folder.path()).unwrap();
    assert_eq!(rules.sources().files().count(), 2);
}

#[test]
fn a_name_in_two_files_is_an_error_that_shows_both() {
    let said = refusal(
        &[
            ("a.toml", "effects.Burn = {}"),
            ("b.toml", "\n[effects.Burn]"),
        ],
        "",
    );
    assert!(
        said.contains("defined twice")
            && said.contains("a.toml:1:9")
            && said.contains("b.toml:2:10"),
        "{said}"
    );
}

#[test]
fn a_name_twice_in_one_file_is_an_error_that_shows_both() {
    let said = refusal(
        &[(
            "a.toml",
            "[effects.Burn]\n[effects.Chill]\n\n[effects.Burn]",
        )],
        "",
    );
    assert!(
        said.contains("defined twice")
            && said.contains("a.toml:1:10")
            && said.contains("a.toml:4:10"),
        "{said}"
    );
}

#[test]
fn what_cannot_be_read_is_named() {
    assert!(refusal(&[], "missing.toml").contains("missing.toml"));
    assert!(refusal(&[("notes.txt", "")], "").contains("has no rules"));
    assert!(
        refusal(&[("a.toml", "import.curves = ['gone.csv']")], "")
            .contains("cannot import `gone.csv`")
    );
    assert!(
        refusal(&[("a.toml", "scenario.rules = 'a.toml'")], "a.toml")
            .contains("not back at this file")
    );
    assert!(refusal(&[("a.toml", "[scenario]\nrules = 'gone'")], "a.toml").contains("a.toml:2:9"));
    let folder = folder(&[]);
    fs::write(folder.path().join("a.toml"), b"\n# caf\xe9").unwrap();
    assert!(
        Rules::load(folder.path())
            .unwrap_err()
            .to_string()
            .contains("line 2 is not UTF-8")
    );
}

#[test]
fn a_scenarios_tick_rate_replaces_its_rulesets_and_the_builders_replaces_both() {
    let folder = folder(&[
        ("rules/a.toml", "tick_rate = 30"),
        ("rules/b.toml", "tick_rate = 30"),
        ("plain.toml", "scenario.rules = 'rules'"),
        ("own.toml", "tick_rate = 20\nscenario.rules = 'rules'"),
    ]);
    let at = |name| Rules::builder().path(folder.path().join(name));
    assert_eq!(at("plain.toml").build().unwrap().tick_rate().get(), 30);
    assert_eq!(at("own.toml").build().unwrap().tick_rate().get(), 20);
    let replaced = at("own.toml")
        .tick_rate(TickRate::new(128).unwrap())
        .build()
        .unwrap();
    assert_eq!(
        replaced
            .recompile(replaced.sources().clone())
            .unwrap()
            .tick_rate()
            .get(),
        128
    );
    assert!(
        refusal(
            &[("a.toml", "tick_rate = 30"), ("b.toml", "tick_rate = 60")],
            ""
        )
        .contains("60 here, but 30")
    );
}

#[test]
fn stored_sources_load_again_without_the_disk() {
    let folder = folder(&[
        (
            "rules/a.toml",
            "import = { curves = ['../data/c.csv'], tags = ['t.ini'] }\nattributes.A = 'curve(Plate, 1) + has(Old)'",
        ),
        ("data/c.csv", "Name,1,2\nPlate,30,45"),
        (
            "rules/t.ini",
            "+GameplayTagList=(Tag=\"New\",DevComment=\"\")\n+GameplayTagRedirects=(OldTagName=\"Old\",NewTagName=\"New\")",
        ),
    ]);
    let rules = Rules::load(folder.path().join("rules")).unwrap();
    assert_eq!(rules.tag("Old"), rules.tag("New"));
    drop(folder);
    let sent: Sources =
        serde_json::from_str(&serde_json::to_string(rules.sources()).unwrap()).unwrap();
    assert_eq!(
        Rules::builder().sources(sent).build().unwrap().hash(),
        rules.hash()
    );
}

#[test]
fn text_from_memory_never_reads_the_disk() {
    let folder = folder(&[("c.csv", "Name,1\nPlate,30")]);
    let name = folder.path().join("a.toml").display().to_string();
    let error = Rules::builder()
        .text(name, "import.curves = ['c.csv']")
        .build()
        .unwrap_err();
    assert!(error.to_string().contains("not given"), "{error}");
}

#[test]
fn the_hash_follows_meaning_and_not_layout() {
    let hash = |text: &str, cell: &str| {
        let builder = Rules::builder()
            .text("a.toml", text)
            .text("b.toml", "import.curves = ['c.csv']");
        builder
            .import("c.csv", format!("Name,1\nPlate,{cell}"))
            .build()
            .unwrap()
            .hash()
    };
    let plain = hash("attributes = { A = { base = 1, max = 2 }, B = 3 }", "30");
    assert_eq!(
        plain,
        hash(
            "\u{feff}# Stats\r\n[attributes]\r\nB = 3.0\r\n[attributes.A]\r\nmax = 2\r\nbase = 1",
            "30.0"
        )
    );
    assert_ne!(
        plain,
        hash("attributes = { A = { base = 1, min = 2 }, B = 3 }", "30")
    );
    assert_ne!(
        plain,
        hash("attributes = { A = { base = 1, max = 2 }, B = 3 }", "31")
    );
    assert_ne!(
        plain,
        hash(
            "tick_rate = 30\nattributes = { A = { base = 1, max = 2 }, B = 3 }",
            "30"
        )
    );
}

/// Loads as a program without a disk does, and gives what was wanted in each round.
fn fetched(files: &[(&str, &str)], path: &str) -> (Result<Rules, LoadError>, Vec<Vec<Wanted>>) {
    let (builder, mut fetched, mut rounds) =
        (Rules::builder().path(path), FetchedFiles::new(), vec![]);
    while let wanted @ [_, ..] = &builder.wanted(&fetched)[..] {
        for it in wanted {
            match it {
                Wanted::File(path) => {
                    let found = files.iter().find(|(name, _)| name == path);
                    let content = found.map(|(_, text)| text.as_bytes().to_vec());
                    fetched.insert_file(path, content.ok_or(io::ErrorKind::NotFound.into()));
                }
                Wanted::Folder(path) => {
                    let inside = files
                        .iter()
                        .filter_map(|it| it.0.strip_prefix(&format!("{path}/")));
                    let names = inside.filter_map(|name| name.split_inclusive('/').next());
                    fetched.insert_folder(path, Ok(names.map(String::from).collect()));
                }
            }
        }
        rounds.push(wanted.to_vec());
    }
    (builder.build_from(&fetched), rounds)
}

#[test]
fn loading_says_which_files_it_wants_and_gives_what_the_disk_would() {
    let files = [
        ("rules/b.toml", "import.curves = ['../data/c.csv']"),
        ("rules/a.toml", "attributes.A = 'curve(Plate, 1)'"),
        ("rules/a.toml~", "broken"),
        ("rules/old.toml/d.toml", "broken"),
        ("rules/test.toml", "attributes.A = 2\n[scenario]"),
        ("data/c.csv", "Name,1\nPlate,30"),
    ];
    let (rules, rounds) = fetched(&files, "./rules");
    let on_disk = Rules::load(folder(&files).path().join("rules")).unwrap();
    assert_eq!(rules.unwrap().hash(), on_disk.hash());
    let file = |path: &str| Wanted::File(path.into());
    assert_eq!(
        rounds,
        [
            vec![Wanted::Folder("rules".into())],
            ["rules/a.toml", "rules/b.toml", "rules/test.toml"]
                .map(file)
                .into(),
            vec![file("data/c.csv")],
        ]
    );
}

#[test]
fn a_file_that_cannot_be_fetched_is_reported_where_it_is_named() {
    for text in [
        "\nimport.curves = ['gone.csv']",
        "\nscenario.rules = 'gone.toml'",
    ] {
        let said = fetched(&[("a.toml", text)], "a.toml")
            .0
            .unwrap_err()
            .to_string();
        assert!(
            said.contains("a.toml:2:") && said.contains("`gone."),
            "{said}"
        );
    }
}

#[test]
fn the_hash_covers_every_section_however_it_is_split_into_files() {
    let sections = [
        "context.A = 'flag'",
        "attributes.A = {}",
        "effects.A = {}",
        "abilities.A = {}",
        "all_abilities.activate_if = true",
        "archetypes.A = {}",
        "phases.check_every = 1",
        "tags.A = ''",
        "curves.A.keys = [[1, 1]]",
        "",
    ];
    let hash = |text: &str| text.parse::<Rules>().unwrap().hash();
    assert_eq!(BTreeSet::from(sections.map(hash)).len(), sections.len());
    let apart = sections
        .iter()
        .rev()
        .fold(Rules::builder(), |it, text| it.text("a.toml", *text));
    let apart = apart
        .text("b.toml", "format = 1\n[effects]")
        .build()
        .unwrap();
    assert_eq!(apart.hash(), hash(&sections.join("\n")));
}

#[test]
fn what_others_are_sent_has_no_comments_and_loads_alike() {
    let main = "# SECRET\r\nattributes.'A#1' = 'curve(Plate, 1) + has(Old)' # SECRET
        tags = { Own = 'SECRET', Deep.Down = \"\"\"SECRET\"\"\" }
        [import]
        curves = ['c.csv', 'c.json'] # SECRET
        tags = ['t.ini', 't.csv', 't.json']
        attributes = ['a.csv']";
    let ini = "; SECRET\n[/Script/GameplayTags.GameplayTagsSettings]
        +GameplayTagList=(Tag=\"New\",DevComment=\"SECRET\")
        +GameplayTagRedirects=(OldTagName=\"Old\",NewTagName=\"New\")";
    let rules = Rules::builder()
        .text("/SECRET/main.toml", main)
        .import("/SECRET/c.csv", "SECRET\nName;1;2;3\nPlate;1,125;4;5,5")
        .import("/SECRET/c.json", r#"[{"Name": "Mail", "1": 2, "5": 0.1}]"#)
        .import("/SECRET/t.ini", ini)
        .import("/SECRET/t.csv", "Name,Tag,DevComment\n1,Row,SECRET")
        .import(
            "/SECRET/t.json",
            r#"[{"Name": "1", "Tag": "Item", "DevComment": "SECRET"}]"#,
        )
        .import(
            "/SECRET/a.csv",
            "Name,BaseValue,DerivedAttributeInfo\nSECRET.Mana,1.125,SECRET",
        )
        .import("/SECRET/unused.csv", "SECRET")
        .build()
        .unwrap();
    let sent = rules.relative_sources();
    let texts = sent.files().map(|(name, text)| (name, text.as_bytes()));
    for (name, bytes) in texts.chain(sent.imports()) {
        let all = format!("{name}: {}", String::from_utf8_lossy(bytes));
        assert!(!all.contains("SECRET"), "{all}");
    }
    assert_eq!(rules.recompile(sent).unwrap().hash(), rules.hash());
}

#[test]
fn a_use_of_a_tag_that_unreal_removed_is_an_error_that_says_so() {
    let removal = "+GameplayTagRedirects=(OldTagName=\"Old.Fire\",NewTagName=\"None\")";
    for declared in ["", "+GameplayTagList=(Tag=\"Kept\")\n"] {
        let load = |text: &str| {
            let builder =
                Rules::builder().text("a.toml", format!("import.tags = ['t.ini']\n{text}"));
            builder
                .import("t.ini", format!("{declared}{removal}"))
                .build()
        };
        let said = load("effects.E.tags = ['old.FIRE']")
            .unwrap_err()
            .to_string();
        assert!(said.contains("the tag `old.FIRE` was removed"), "{said}");
        let rules = load("").unwrap();
        assert_eq!(
            rules.recompile(rules.relative_sources()).unwrap().hash(),
            rules.hash()
        );
    }
}
