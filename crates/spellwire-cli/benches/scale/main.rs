//! One server and a crowd of bots: `cargo bench --bench scale`.
//!
//! Give `loopback`, `memory` or `walking` after `--` to run only that part.

mod loopback;
mod memory;
#[allow(dead_code, reason = "the command uses the rest")]
#[path = "../../src/play/pilot.rs"]
mod pilot;
#[allow(dead_code, reason = "the command uses the rest")]
#[path = "../../src/play/seats.rs"]
mod seats;
mod walking;

fn main() -> anyhow::Result<()> {
    let only = std::env::args().skip(1).find(|arg| !arg.starts_with("--"));
    match only.as_deref() {
        None => loopback::run()
            .and_then(|()| memory::run())
            .and_then(|()| walking::run()),
        Some("loopback") => loopback::run(),
        Some("memory") => memory::run(),
        Some("walking") => walking::run(),
        Some(other) => anyhow::bail!("expected `loopback`, `memory` or `walking`, not `{other}`"),
    }
}
