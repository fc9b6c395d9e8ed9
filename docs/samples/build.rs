//! Finds the pages, so that a new one cannot be forgotten, and takes their Rust samples.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=..");
    println!("cargo::rerun-if-changed=../../README.md");
    let mut pages = vec![PathBuf::from("../../README.md")];
    for entry in fs::read_dir("..")? {
        pages.extend(Some(entry?.path()).filter(|it| it.extension() == Some("md".as_ref())));
    }
    let mut modules = String::new();
    for page in pages {
        let name = page.file_stem().unwrap_or_default().to_string_lossy();
        let name = name.to_lowercase().replace('-', "_");
        let text = fs::read_to_string(&page)?.replace("\r\n", "\n");
        for (number, rest) in (1..).zip(text.split("```rust\n").skip(1)) {
            // Outside a test build, a `#[test]` function would not even be compiled.
            let sample = rest
                .split("```")
                .next()
                .unwrap_or(rest)
                .replace("#[test]", "");
            let mode = if sample.contains("assert_eq!") {
                "rust"
            } else {
                "no_run"
            };
            let doc = format!("```{mode}\n{sample}```");
            writeln!(modules, "#[doc = {doc:?}] mod {name}_{number} {{}}")?;
        }
    }
    fs::write(
        PathBuf::from(env::var("OUT_DIR")?).join("pages.rs"),
        modules,
    )?;
    Ok(())
}
