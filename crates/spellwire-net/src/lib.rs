//! Spellwire's authoritative server and predicting client, without sockets.
