//! Spellwire's transport: encrypted QUIC datagrams over UDP.
