//! The record that carries new rules.

use spellwire::{Rules, Sources};
use spellwire_wire::{Archive, Wire, WireError};

use super::MAX_ITEMS;

/// A reloaded ruleset: its hash, and its files by name.
#[derive(Debug, Default)]
pub(crate) struct RuleFiles {
    hash: u64,
    files: Vec<(String, String)>,
    imports: Vec<(String, Vec<u8>)>,
    tick_rate: Option<u32>,
}

impl RuleFiles {
    pub fn of(rules: &Rules) -> Self {
        let sources = rules.relative_sources();
        Self {
            hash: rules.hash(),
            files: sources
                .files()
                .map(|(name, text)| (name.into(), text.into()))
                .collect(),
            imports: sources
                .imports()
                .map(|(name, bytes)| (name.into(), bytes.into()))
                .collect(),
            tick_rate: sources.tick_rate(),
        }
    }

    /// Loads them with the extensions of `old`. Nothing, unless that gives what the server has.
    pub fn load(self, old: &Rules) -> Option<Rules> {
        let rules = old.recompile(Sources::new(self.files, self.imports, self.tick_rate));
        rules.ok().filter(|rules| rules.hash() == self.hash)
    }
}

impl Wire for RuleFiles {
    fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        archive.bits(&mut self.hash, 64)?;
        archive.option(&mut self.tick_rate, A::varint)?;
        archive.list(&mut self.files, MAX_ITEMS, |archive, (name, text)| {
            archive.text(name, MAX_ITEMS)?;
            archive.text(text, MAX_ITEMS)
        })?;
        archive.list(&mut self.imports, MAX_ITEMS, |archive, (name, contents)| {
            archive.text(name, MAX_ITEMS)?;
            archive.bytes(contents, MAX_ITEMS)
        })
    }
}
