//! The cast broadcast and its receiver.

use std::time::Duration;

use spellwire::TickRate;
use spellwire_net::{CastBroadcast, CastInfo, Nameplates};
use spellwire_wire::{Wire, WireError};

const CASTER: i32 = 4;

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn bolt() -> Option<CastInfo> {
    Some(CastInfo::new("Bolt", ms(2000)))
}

/// A receiver at 20 ticks a second that got a start at time 0, when the server was at tick 100.
fn shown(start: CastBroadcast, info: Option<CastInfo>) -> Nameplates {
    let mut plates = Nameplates::new(TickRate::new(20).unwrap());
    plates.add_caster(CASTER);
    plates.set_interpolation_delay(2);
    plates.handle_broadcast(ms(0), 100, start, info);
    plates
}

fn start_at(tick: u32) -> CastBroadcast {
    CastBroadcast::start(CASTER, 7, tick)
}

fn expiry(plates: &Nameplates) -> Option<Duration> {
    plates.get(CASTER, ms(0)).map(|row| row.expires_at())
}

#[test]
fn casts_have_their_golden_bytes() {
    let potion = CastBroadcast::start(-3, -200, 300).with_consumable(true);
    let golden: [(_, &[u8]); 2] = [
        (potion, &[0x03, 0x05, 0x8f, 0x03, 0xac, 0x02]),
        (CastBroadcast::stop(70, 1), &[0x00, 0x8c, 0x01, 0x02]),
    ];
    for (mut message, bytes) in golden {
        assert_eq!(message.to_bytes().unwrap(), bytes);
        assert_eq!(CastBroadcast::from_bytes(bytes), Ok(message));
    }
    let mut widest = CastBroadcast::start(i32::MIN, i64::MIN, u32::MAX);
    assert_eq!(widest.measure(), Ok(21 * 8));
    assert_eq!(
        CastBroadcast::from_bytes(&widest.to_bytes().unwrap()),
        Ok(widest)
    );
}

#[test]
fn a_stop_loses_its_tick_and_item_flag() {
    let mut stop = start_at(55).with_consumable(true);
    stop.started = false;
    let read = CastBroadcast::from_bytes(&stop.to_bytes().unwrap());
    assert_eq!(read, Ok(CastBroadcast::stop(CASTER, 7)));
}

#[test]
fn bytes_that_no_writer_makes_are_refused() {
    assert_eq!(
        CastBroadcast::from_bytes(&[0x01, 0x02, 0x02]),
        Err(WireError::Truncated)
    );
    let too_wide = [0x00, 0xff, 0xff, 0xff, 0xff, 0x1f, 0x00];
    assert_eq!(
        CastBroadcast::from_bytes(&too_wide),
        Err(WireError::OutOfRange)
    );
    for bytes in [&[0x02, 0, 0][..], &[0x04, 0, 0], &[0x00, 0x80, 0x00, 0x00]] {
        assert!(matches!(
            CastBroadcast::from_bytes(bytes),
            Err(WireError::Invalid(_))
        ));
    }
}

#[test]
fn unknown_casters_and_the_local_player_get_no_row() {
    let mut plates = shown(CastBroadcast::start(5, 7, 100), bolt());
    plates.set_local_caster(Some(CASTER));
    plates.handle_broadcast(ms(0), 100, start_at(100), bolt());
    assert_eq!(plates.iter(ms(0)).count(), 0);
}

#[test]
fn a_late_start_catches_up() {
    assert_eq!(expiry(&shown(start_at(78), bolt())), Some(ms(1000 + 1500)));
    for unknown_or_ahead in [0, 99, 130] {
        assert_eq!(
            expiry(&shown(start_at(unknown_or_ahead), bolt())),
            Some(ms(3500))
        );
    }
    let mut plates = shown(start_at(100), bolt());
    plates.handle_broadcast(ms(0), 11, start_at(u32::MAX - 10), bolt());
    assert_eq!(plates.get(CASTER, ms(0)).unwrap().progress(ms(0)), 0.5);
}

#[test]
fn a_start_that_is_already_over_clears_the_older_row() {
    let mut plates = shown(start_at(100), bolt());
    plates.handle_broadcast(ms(0), 100, start_at(58), bolt());
    assert_eq!(expiry(&plates), None);
}

#[test]
fn the_text_names_the_spell_or_item() {
    let text = |item, info| {
        shown(start_at(100).with_consumable(item), info)
            .get(CASTER, ms(0))
            .unwrap()
            .to_string()
    };
    assert_eq!(
        [text(false, bolt()), text(true, bolt())],
        ["Casting Bolt", "Using Bolt"]
    );
    assert_eq!(
        [text(false, None), text(true, None)],
        ["Casting", "Using an item"]
    );
}

#[test]
fn a_stop_must_match_unless_either_reference_is_zero() {
    for (started, stopped, ends) in [(7, 7, 900), (7, 8, 3500), (7, 0, 900), (0, 8, 900)] {
        let mut plates = shown(CastBroadcast::start(CASTER, started, 100), bolt());
        plates.handle_broadcast(ms(900), 118, CastBroadcast::stop(CASTER, stopped), None);
        assert_eq!(expiry(&plates), Some(ms(ends)));
    }
}

#[test]
fn an_early_stop_waits_until_the_row_could_be_read() {
    let mut plates = shown(start_at(100), bolt());
    plates.handle_broadcast(ms(100), 102, CastBroadcast::stop(CASTER, 7), None);
    assert!(plates.get(CASTER, ms(599)).is_some());
    assert!(plates.get(CASTER, ms(600)).is_none());
}

#[test]
fn a_row_without_a_stop_expires_by_its_kind() {
    let lasts = |info| expiry(&shown(start_at(100), info)).unwrap();
    assert_eq!(lasts(Some(CastInfo::new("Blink", ms(0)))), ms(600));
    assert_eq!(lasts(None), ms(1500));
    assert_eq!(
        lasts(Some(CastInfo::new("Beam", ms(0)).with_hold(ms(0)))),
        ms(1000 + 1500)
    );
    assert_eq!(
        lasts(bolt().map(|info| info.with_hold(ms(2000)))),
        ms(2000 + 4000 + 1500)
    );
}

#[test]
fn a_row_goes_with_its_caster() {
    let ways: [fn(&mut Nameplates); 3] = [
        |p| p.remove_caster(CASTER),
        |p| p.add_caster(CASTER),
        Nameplates::clear,
    ];
    for way in ways {
        let mut plates = shown(start_at(100), bolt());
        way(&mut plates);
        assert_eq!(expiry(&plates), None);
    }
}
