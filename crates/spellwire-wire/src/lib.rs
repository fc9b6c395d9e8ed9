//! Bit archives, presence masks and package maps for Spellwire's packets.
