//! The ruleset that a command plays: the user's, or the embedded RPG.

use std::path::{Path, PathBuf};

use spellwire::{LoadError, Rules};

use crate::terminal;

/// In the order of their names, as a folder is read.
const RPG: [(&str, &str); 7] = [
    ("abilities.toml", include_str!("../rpg/abilities.toml")),
    ("archetypes.toml", include_str!("../rpg/archetypes.toml")),
    ("attributes.toml", include_str!("../rpg/attributes.toml")),
    ("damage.toml", include_str!("../rpg/damage.toml")),
    ("effects.toml", include_str!("../rpg/effects.toml")),
    ("progress.toml", include_str!("../rpg/progress.toml")),
    ("tags.toml", include_str!("../rpg/tags.toml")),
];

#[derive(Debug, clap::Args)]
pub struct RulesArg {
    /// A ruleset file or folder [default: the embedded RPG]
    #[arg(long = "rules", value_name = "PATH")]
    pub path: Option<PathBuf>,
}

impl RulesArg {
    /// Prints the rules' warnings.
    pub fn load(&self) -> Result<Rules, LoadError> {
        let rules = match &self.path {
            Some(path) => Rules::load(path)?,
            None => rpg()?,
        };
        for warning in rules.warnings() {
            terminal::note(format_args!("{warning:#}\n"));
        }
        Ok(rules)
    }
}

/// An output of this name would replace rules, or be read as rules by the next load of its folder.
pub fn is_rules_name(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("toml"))
}

pub fn rpg() -> Result<Rules, LoadError> {
    let add = |builder: spellwire::RulesBuilder, (name, text)| builder.text(name, text);
    RPG.into_iter().fold(Rules::builder(), add).build()
}
