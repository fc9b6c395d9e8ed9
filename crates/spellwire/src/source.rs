//! Rule files as text: their TOML, where each thing was written, and what is wrong with it.
//!
//! It knows nothing of what rules mean. A problem never stops the reading: it goes to the
//! [`report`], and what it spoiled reads as absent.

pub mod diagnostic;
pub mod document;
pub mod files;
pub mod limits;
pub mod report;
pub mod shape;
pub mod span;
pub mod suggest;
pub mod table;
pub mod text;
