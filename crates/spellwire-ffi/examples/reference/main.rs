//! What the other languages are compared with, played through the Rust API.

mod churn;
mod duel;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    match &words[..] {
        [game, rules] if game == "duel" => println!("{:016x}", duel::play(rules)?),
        [game, rules] if game == "churn" => {
            let (tick, hash) = churn::play(rules)?;
            println!("{hash:016x} {} µs a tick", tick.as_micros());
        }
        _ => return Err("usage: reference duel|churn RULES".into()),
    }
    Ok(())
}
