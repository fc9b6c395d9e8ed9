//! Every Rust sample of the README and the manual, as a doctest named for its page.
//!
//! A sample that asserts something is also run. The others may need files or a window.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
