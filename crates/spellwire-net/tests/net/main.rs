//! The server, the client and the link, through the public API.

mod cast;
mod link;
