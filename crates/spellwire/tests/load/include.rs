//! `include`.

use std::fs;

use spellwire::{AttributeId, FetchedFiles, LoadError, Rules, Wanted};
use tempfile::TempDir;

const GAME: [(&str, &str); 7] = [
    (
        "rules/main.toml",
        "include = [\n'**/*.toml', # secret\n'../rules/../shared/base.toml']\nattributes.Main = 1",
    ),
    (
        "rules/heroes/ann.TOML",
        "attributes.Ann = 1\nimport.curves = ['bow.csv']",
    ),
    ("rules/heroes/bow.csv", "---,1\nBow,5"),
    (
        "rules/heroes/deep/er/bob.toml",
        "attributes.Bob = 'curve(Bow, 1)'",
    ),
    ("rules/heroes/test.toml", "attributes.Test = 1\n[scenario]"),
    ("rules/.old/ann.toml", "attributes.Ann = 2"),
    ("shared/base.toml", "attributes.Base = 1"),
];

fn folder(files: &[(&str, &str)]) -> TempDir {
    let root = TempDir::new().unwrap();
    for (name, text) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

fn load(files: &[(&str, &str)]) -> Result<Rules, LoadError> {
    Rules::load(folder(files).path().join(files[0].0))
}

#[test]
fn globs_add_each_file_of_rules_once() {
    let root = folder(&GAME);
    #[cfg(unix)]
    std::os::unix::fs::symlink(
        root.path().join("rules"),
        root.path().join("rules/heroes/up"),
    )
    .unwrap();
    for path in ["rules", "rules/main.toml"] {
        let rules = Rules::load(root.path().join(path)).unwrap();
        let names = Vec::from_iter(rules.all::<AttributeId>().map(|it| rules.name(it)));
        assert_eq!(names, ["Ann", "Base", "Bob", "Level", "Main"]);
    }
}

#[test]
fn included_files_load_again_without_the_disk() {
    let rules = load(&GAME).unwrap();
    for sources in [rules.sources().clone(), rules.relative_sources()] {
        assert_eq!(rules.recompile(sources).unwrap().hash(), rules.hash());
    }
    assert!(
        rules
            .relative_sources()
            .files()
            .all(|(_, text)| !text.contains("secret"))
    );
}

#[test]
fn a_program_can_fetch_what_is_included() {
    let (root, builder, mut files) = (
        folder(&GAME),
        Rules::builder().path("rules"),
        FetchedFiles::new(),
    );
    let name = |entry: fs::DirEntry| {
        let end = if entry.path().is_dir() { "/" } else { "" };
        format!("{}{end}", entry.file_name().display())
    };
    while let wanted @ [_, ..] = &builder.wanted(&files)[..] {
        for it in wanted {
            match it {
                Wanted::File(path) => files.insert_file(path, fs::read(root.path().join(path))),
                Wanted::Folder(path) => files.insert_folder(
                    path,
                    root.path()
                        .join(path)
                        .read_dir()
                        .map(|all| all.flatten().map(name).collect()),
                ),
            }
        }
    }
    assert_eq!(
        builder.build_from(&files).unwrap().hash(),
        load(&GAME).unwrap().hash()
    );
}

#[test]
fn a_glob_that_leads_nowhere_is_refused() {
    for (glob, words) in [
        ("none/*.toml", "matches no file"),
        ("none.toml", "matches no file"),
        ("test.toml", "matches no file"),
        ("a**b.toml", "is not a glob"),
        ("back.toml", "includes itself"),
    ] {
        let main = format!("include = ['{glob}']");
        let files = [
            ("main.toml", &*main),
            ("test.toml", "[scenario]"),
            ("back.toml", "include = ['main.toml']"),
        ];
        let error = load(&files).unwrap_err();
        assert!(
            error.errors().count() == 1 && error.to_string().contains(words),
            "{error}"
        );
    }
    assert!("include = ['heroes/*.toml']".parse::<Rules>().is_err());
}
