//! The exchange that admits a client.
//!
//! The client opens a stream and sends its join token, which may be empty. The
//! server answers with one byte, or closes the connection with the reason.

use std::time::{Instant, SystemTime};

use quinn_proto::{Connection, Dir, ReadError, Side, StreamId};
use spellwire_net::PlayerId;

use crate::JoinKey;
use crate::limits::MAX_TOKEN_BYTES;

const WELCOME: &[u8] = &[1];

pub(super) struct Admission {
    pub(super) deadline: Instant,
    stream: Option<StreamId>,
    /// What the client sends, or what the server has received of it.
    token: Vec<u8>,
    /// What the server checks the token with.
    key: Option<JoinKey>,
}

pub(super) enum Progress {
    Waiting,
    Admitted(Option<PlayerId>),
    Refused(String),
}

impl Admission {
    pub(super) fn new(deadline: Instant, token: &str, key: Option<JoinKey>) -> Self {
        let token = token.as_bytes().to_vec();
        Self {
            deadline,
            stream: None,
            token,
            key,
        }
    }

    pub(super) fn advance(&mut self, connection: &mut Connection) -> Progress {
        let progress = match connection.side() {
            _ if connection.is_handshaking() || connection.is_closed() => None,
            Side::Client => self.ask(connection),
            Side::Server => self.answer(connection),
        };
        progress.unwrap_or(Progress::Waiting)
    }

    fn ask(&mut self, connection: &mut Connection) -> Option<Progress> {
        let Some(stream) = self.stream else {
            let stream = *self.stream.insert(connection.streams().open(Dir::Bi)?);
            write_all(connection, stream, &self.token);
            return None;
        };
        let mut answer = Vec::new();
        read_some(connection, stream, &mut answer);
        (answer == WELCOME).then_some(Progress::Admitted(None))
    }

    fn answer(&mut self, connection: &mut Connection) -> Option<Progress> {
        let stream = self.stream.or_else(|| connection.streams().accept(Dir::Bi));
        let stream = *self.stream.insert(stream?);
        let complete = read_some(connection, stream, &mut self.token);
        if self.token.len() > MAX_TOKEN_BYTES {
            return Some(Progress::Refused("the join token is too long".to_owned()));
        } else if !complete {
            return None;
        }
        let token = String::from_utf8_lossy(&self.token);
        let verify = |key: &JoinKey| key.verify(&token, SystemTime::now());
        Some(match self.key.as_ref().map(verify).transpose() {
            Ok(player) => {
                write_all(connection, stream, WELCOME);
                Progress::Admitted(player)
            }
            Err(error) => Progress::Refused(error.to_string()),
        })
    }
}

/// The stream's window holds any token. If the other side has stopped the
/// stream instead, the admission runs into its deadline.
fn write_all(connection: &mut Connection, stream: StreamId, bytes: &[u8]) {
    let mut stream = connection.send_stream(stream);
    let _ = stream.write(bytes);
    let _ = stream.finish();
}

/// Appends what has arrived, and says whether that was all.
fn read_some(connection: &mut Connection, stream: StreamId, into: &mut Vec<u8>) -> bool {
    let mut stream = connection.recv_stream(stream);
    let Ok(mut chunks) = stream.read(true) else {
        return true;
    };
    let complete = loop {
        match chunks.next(usize::MAX) {
            Ok(Some(chunk)) => into.extend_from_slice(&chunk.bytes),
            Ok(None) | Err(ReadError::Reset(_)) => break true,
            Err(ReadError::Blocked) => break false,
        }
    };
    let _ = chunks.finalize();
    complete
}
