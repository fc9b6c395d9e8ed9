//! Spellwire's scenario runner and balance simulator.
