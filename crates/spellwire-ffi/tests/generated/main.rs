//! The generated files say what the crate says. `UPDATE=1 cargo test -p spellwire-ffi` writes them.

mod csharp;

use std::path::{Path, PathBuf};
use std::{env, fs};

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

fn assert_current(path: &str, generated: &str) {
    let path = Path::new(CRATE).join("../../bindings").join(path);
    if env::var_os("UPDATE").is_some() {
        fs::write(&path, generated).unwrap();
    }
    let committed = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(
        committed == generated,
        "{} is out of date: run this test with UPDATE=1",
        path.display()
    );
}

/// A generator passes over a function that it does not understand.
fn assert_complete(generated: &str) {
    for rest in source_text().split("extern \"C\" fn ").skip(1) {
        let name = rest.split_inclusive('(').next().unwrap();
        assert!(generated.contains(name), "{name}) is missing");
    }
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|it| it.unwrap().path())
        .collect();
    paths.sort();
    paths
        .into_iter()
        .flat_map(|it| if it.is_dir() { sources(&it) } else { vec![it] })
        .collect()
}

fn source_text() -> String {
    sources(&Path::new(CRATE).join("src"))
        .iter()
        .map(|it| fs::read_to_string(it).unwrap())
        .collect()
}

fn config() -> cbindgen::Config {
    cbindgen::Config::from_file(Path::new(CRATE).join("cbindgen.toml")).unwrap()
}

#[test]
fn the_header_is_current() {
    let builder = cbindgen::Builder::new()
        .with_config(config())
        .with_src(Path::new(CRATE).join("src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    let header = String::from_utf8(header).unwrap();
    assert_complete(&header);
    let (declarations, guard) = header.rsplit_once("#endif").unwrap();
    let starters = include_str!("starters.h").replace("\r\n", "\n");
    assert_current(
        "c/spellwire.h",
        &format!("{declarations}{starters}\n#endif{guard}"),
    );
}

/// The enums that C# programs see, under these names.
const PUBLIC_ENUMS: [&str; 7] = [
    "ClientStatus",
    "EventType",
    "Operation",
    "Outcome",
    "Reason",
    "Report",
    "Status",
];

#[test]
fn the_csharp_declarations_are_current() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("Native.g.cs");
    (sources(&Path::new(CRATE).join("src")).into_iter())
        .fold(
            csbindgen::Builder::default(),
            csbindgen::Builder::input_extern_file,
        )
        .always_included_types(
            config()
                .export
                .include
                .into_iter()
                .chain(["SwCallInfo".into()]),
        )
        .csharp_namespace("Spellwire")
        .csharp_class_name("Native")
        .csharp_dll_name("spellwire_ffi")
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|name| name.starts_with("SW_"))
        .csharp_type_rename(|name| match name.strip_prefix("Sw") {
            Some(rest) if PUBLIC_ENUMS.contains(&rest) => rest.into(),
            _ => name,
        })
        .generate_csharp_file(&path)
        .unwrap();
    let mut code = fs::read_to_string(path).unwrap();
    for name in PUBLIC_ENUMS {
        let flags = if name == "Report" { "[Flags] " } else { "" };
        code = code.replace(
            &format!("internal enum {name} "),
            &format!("{flags}public enum {name} "),
        );
    }
    assert_complete(&code);
    assert_current("csharp/Spellwire/Runtime/Native.g.cs", &code);
    assert_current(
        "csharp/Spellwire/Runtime/Values.g.cs",
        &csharp::values(&source_text()),
    );
}

#[test]
fn the_library_and_the_packages_have_the_crates_version() {
    let version = env!("CARGO_PKG_VERSION");
    let number = version
        .split('.')
        .fold(0, |sum, part| sum * 1000 + part.parse::<u32>().unwrap());
    assert_eq!(spellwire_ffi::sw_version(), number);
    for package in ["Library/Spellwire.csproj", "Spellwire/package.json"] {
        let text = fs::read_to_string(format!("{CRATE}/../../bindings/csharp/{package}"));
        assert!(text.unwrap().contains(version), "{package}");
    }
}
