//! The bounds on every packet, queue and rate.

use std::time::Duration;

/// The longest packet in either direction. It fits the smallest QUIC datagram.
pub const MAX_PACKET_BYTES: usize = 1100;
/// The longest game input for one tick.
pub const MAX_GAME_INPUT_BYTES: usize = 48;
/// The longest game state of one actor.
pub const MAX_GAME_STATE_BYTES: usize = 128;
/// The most commands that a client may have made and the server not yet run.
pub const MAX_PENDING_COMMANDS: usize = 256;
/// The most commands that a client may make in a second.
pub const MAX_COMMANDS_PER_SECOND: u32 = 128;
/// The most packets that a client may send in a second, on average.
pub const MAX_PACKETS_PER_SECOND: u32 = 500;
/// The highest send rate.
pub const MAX_SEND_RATE: u32 = 128;
/// The lowest byte budget, in bytes a second.
pub const MIN_BYTE_BUDGET: u32 = 500;
/// The longest silence that either end can be told to bear.
pub const MAX_TIMEOUT: Duration = Duration::from_secs(60);
/// The furthest that a command or an input may be stamped ahead of the server.
pub const MAX_CLOCK_LEAD: Duration = Duration::from_secs(75);
/// The furthest back that target data may say its player was looking. An older view tick counts as
/// this old, so that nobody can hit what has long been out of range.
pub const MAX_VIEW_AGE: Duration = Duration::from_secs(1);
/// How long a player can still name an actor that has left its view, at the least. On a slow link
/// it has its round trip and half of this.
pub const MIN_VIEW_GRACE: Duration = Duration::from_secs(1);
/// How long a player can still name an actor that has left its view, however slow its link.
pub const MAX_VIEW_GRACE: Duration = Duration::from_secs(2);
/// The longest that a press or a release is held back because its activation ran late.
pub const MAX_INPUT_DELAY: Duration = Duration::from_secs(2);
/// The most packets that go to one client in one send, whatever its byte budget.
pub const MAX_PACKETS_PER_SEND: usize = 16;
/// A one-shot cue that is older than this when it arrives is not played.
pub const MAX_CUE_AGE: Duration = Duration::from_secs(3);
/// How many bytes of events a client may fall behind before it is resynchronised from state.
pub const MAX_LOG_BACKLOG: usize = 64 * 1024;
/// How many bytes a client may fall behind before it is dropped.
pub const MAX_LOG_OVERFLOW: usize = 1024 * 1024;
/// The longest record that a client accepts: a reloaded ruleset, or one actor's state.
pub const MAX_RECORD_BYTES: usize = 32 * 1024 * 1024;
/// The most phase tasks that clients are told of: the first ones.
pub const MAX_TASKS_SHOWN: usize = 64;
/// The longest message from a client.
pub const MAX_CLIENT_MESSAGE_BYTES: usize = 768;
/// The most messages that a client may send in a second.
pub const MAX_MESSAGES_PER_SECOND: u32 = 32;
/// The most messages that a client may have sent and the server's game not yet been given.
pub const MAX_PENDING_MESSAGES: usize = 64;
/// The most bytes in those. They go ahead of later commands, so this bounds the delay of those.
pub const MAX_PENDING_MESSAGE_BYTES: usize = 4096;
/// The longest message from the server.
pub const MAX_SERVER_MESSAGE_BYTES: usize = 16 * 1024;
/// The most bytes of messages that may be on their way to one client.
pub const MAX_MESSAGE_BACKLOG: usize = 256 * 1024;
/// How many changes of direction the server takes from a client in a second. Of more, it takes the
/// newest.
pub const MAX_WALKS_PER_SECOND: u32 = 512;
/// How many positions of moving actors a group is sent in a second before they start to take turns.
pub const POSITIONS_PER_SECOND: u32 = 390;
/// How often in a second each moving actor's position is sent at the least, however large the crowd.
pub const MIN_POSITION_RATE: u32 = 7;
/// The most by which a client draws other actors later than a perfect link would let it.
pub const MAX_EXTRA_VIEW_DELAY: Duration = Duration::from_millis(300);
/// How many hidden actors a client remembers. Past it, the one that hid first is forgotten.
pub const MAX_HIDDEN_REMEMBERED: usize = 1024;
