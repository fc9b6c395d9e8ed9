//! One server and a crowd of bots on the RPG ruleset: `cargo bench --bench scale`.
//!
//! Give `loopback` or `memory` after `--` to run only that part.

mod loopback;
mod memory;
#[allow(dead_code, reason = "the command uses the rest")]
#[path = "../../src/play/pilot.rs"]
mod pilot;
#[allow(dead_code, reason = "the command uses the rest")]
#[path = "../../src/play/seats.rs"]
mod seats;

fn main() -> anyhow::Result<()> {
    let only = std::env::args().skip(1).find(|arg| !arg.starts_with("--"));
    match only.as_deref() {
        None => loopback::run().and_then(|()| memory::run()),
        Some("loopback") => loopback::run(),
        Some("memory") => memory::run(),
        Some(other) => anyhow::bail!("expected `loopback` or `memory`, not `{other}`"),
    }
}
