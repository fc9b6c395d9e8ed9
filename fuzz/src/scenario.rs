//! A designer's test, run on one world and over a network.

use spellwire::internals::script;
use spellwire::{Rules, TickRate, Time};
use spellwire_lab::Scenario;
use spellwire_net::Conditions;

/// A scenario may rightly take hours. One that is past these is only loaded.
const MAX_ACTORS: usize = 8;
const MAX_ENTRIES: u64 = 500;
const MAX_TIME: Time = Time::from_micros(120_000_000);
/// A network skips no idle tick.
const MAX_TIME_ON_NET: Time = Time::from_micros(15_000_000);
const TICKS_A_SECOND: u32 = 20;

/// Loads a scenario and runs it. Keeping a log must not change the verdict.
pub fn scenarios(data: &[u8]) {
    let builder = Rules::builder()
        .text("scenario.toml", String::from_utf8_lossy(data))
        .tick_rate(TickRate::new(TICKS_A_SECOND).expect("it is a tick rate"));
    let script = match script::scenario(builder.clone()) {
        Ok((_, script)) => script,
        Err(error) => return drop(error.to_string()),
    };
    let entries: u64 = script.timeline.iter().map(|entry| entry.times).sum();
    let end = script.timeline.iter().map(last_time).max();
    if script.actors.len() > MAX_ACTORS || entries > MAX_ENTRIES || end > Some(MAX_TIME) {
        return;
    }
    let scenario = Scenario::from_builder(builder).expect("it loaded before");
    let (plain, logged) = (scenario.run(), scenario.clone().with_log().run());
    assert_eq!(
        (plain.to_string(), plain.errors()),
        (logged.to_string(), logged.errors())
    );
    if end <= Some(MAX_TIME_ON_NET) {
        _ = scenario
            .with_net(Conditions::BAD)
            .with_log()
            .run()
            .to_string();
    }
}

fn last_time(entry: &script::Entry) -> Time {
    entry.at + Time::from_micros((entry.times - 1) * entry.every.micros())
}
