//! The simulated link.

use std::time::Duration;

use spellwire::Seed;
use spellwire_net::{Conditions, ConditionsError, Link};

/// Sends 10,000 numbered packets at time 0, and lists each arrival.
fn arrivals(conditions: Conditions, seed: u64) -> Vec<(Duration, Vec<u8>)> {
    let mut link = Link::new(conditions, Seed(seed));
    (0..10_000u16).for_each(|n| link.send(Duration::ZERO, n.to_be_bytes().to_vec()));
    std::iter::from_fn(|| {
        link.next_arrival()
            .map(|at| (at, link.receive(at).unwrap()))
    })
    .collect()
}

#[test]
fn a_link_loses_repeats_and_reorders_as_told() {
    let arrived = arrivals(Conditions::AWFUL, 1);
    let mut distinct: Vec<_> = arrived.iter().map(|(_, packet)| packet).collect();
    assert!(!distinct.is_sorted());
    distinct.sort();
    distinct.dedup();
    assert!((7_350..7_650).contains(&distinct.len()));
    assert!((1_750..2_000).contains(&(arrived.len() - distinct.len())));
    assert_eq!(arrived[0].0.as_millis(), 400);
    assert_eq!(arrived.last().unwrap().0.as_millis(), 599);
}

#[test]
fn a_link_without_jitter_keeps_the_order() {
    assert!(arrivals("200ms".parse().unwrap(), 1).is_sorted());
}

#[test]
fn the_seed_decides_what_a_link_does() {
    assert_eq!(arrivals(Conditions::BAD, 1), arrivals(Conditions::BAD, 1));
    assert_ne!(arrivals(Conditions::BAD, 1), arrivals(Conditions::BAD, 2));
}

#[test]
fn an_outage_loses_what_is_sent_during_it() {
    let second = Duration::from_secs(1);
    let mut link = Link::new(Conditions::PERFECT, Seed(1));
    link.fail_until(second);
    link.send(second / 2, vec![1]);
    link.send(second, vec![2]);
    assert_eq!(
        [link.receive(second), link.receive(second)],
        [Some(vec![2]), None]
    );
}

#[test]
fn conditions_read_back_from_their_text() {
    for (name, preset) in Conditions::PRESETS {
        assert_eq!(name.parse(), Ok(*preset));
        assert_eq!(preset.to_string().parse(), Ok(*preset));
    }
    assert_eq!("1s, 0.1s, 25%, 25%".parse(), Ok(Conditions::AWFUL));
}

#[test]
fn bad_conditions_name_the_wrong_part() {
    let error = |text: &str| text.parse::<Conditions>().unwrap_err();
    for text in ["", "fast", "100", "-5ms", "NaNms", "infs", "61s"] {
        assert_eq!(error(text), ConditionsError::RoundTrip(text.into()));
    }
    assert_eq!(error("1ms,5%"), ConditionsError::Jitter("5%".into()));
    assert_eq!(
        error("1ms,1ms,101%"),
        ConditionsError::Percentage("101%".into())
    );
    assert_eq!(error("0,0,0,0,0"), ConditionsError::TooManyParts);
}
