//! The `spellwire` command.

fn main() {}
