//! The files that a ruleset is made of.

mod name;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(crate) use self::name::name_beside;

/// Everything that a ruleset was loaded from: its TOML files and the files that they import.
///
/// Recordings hold it, and a server sends it to its clients on a reload, both without comments and
/// under names that are relative to the ruleset's folder. It is loaded again with
/// [`RulesBuilder::sources`](crate::RulesBuilder::sources), which never touches the file system.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sources {
    pub(crate) files: Vec<SourceFile>,
    pub(crate) imports: BTreeMap<String, Vec<u8>>,
    pub(crate) tick_rate: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SourceFile {
    pub name: String,
    pub text: String,
}

/// How a ruleset reads one imported file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ImportUse {
    /// As curves, tags or attributes.
    Keyed,
    /// As archetypes.
    Named {
        ignored: Vec<String>,
    },
    Both,
}

impl ImportUse {
    pub fn add(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Keyed, Self::Keyed) => {}
            (Self::Named { ignored }, Self::Named { ignored: too }) => {
                ignored.retain(|it| too.contains(it))
            }
            _ => *self = Self::Both,
        }
    }
}

impl Sources {
    /// Sources from what [`Self::files`], [`Self::imports`] and [`Self::tick_rate`] gave.
    pub fn new(
        files: impl IntoIterator<Item = (String, String)>,
        imports: impl IntoIterator<Item = (String, Vec<u8>)>,
        tick_rate: Option<u32>,
    ) -> Self {
        let files = files.into_iter();
        Self {
            files: files
                .map(|(name, text)| SourceFile { name, text })
                .collect(),
            imports: imports.into_iter().collect(),
            tick_rate,
        }
    }

    /// The name and text of each TOML file.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|file| (&*file.name, &*file.text))
    }

    /// The name and content of each imported file.
    pub fn imports(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.imports.iter().map(|(name, bytes)| (&**name, &**bytes))
    }

    /// The tick rate that replaced the files' own, if one did.
    pub fn tick_rate(&self) -> Option<u32> {
        self.tick_rate
    }
}
