use std::time::{Duration, Instant};

use spellwire::Seed;
use spellwire_udp::Trust;
use spellwire_udp::limits::{IDLE_TIMEOUT, JOIN_TIMEOUT};
use spellwire_udp::transport::{CloseReason, Dialer, MAX_DATAGRAM_BYTES, SendError};

use crate::pair::{Pair, SEND_TICK, Seen};

#[test]
fn the_largest_datagram_travels_both_ways_and_a_larger_one_is_refused() {
    let mut pair = Pair::pinned();
    let (client, server) = pair.join(None).unwrap();
    let largest = vec![7; MAX_DATAGRAM_BYTES];
    pair.dialer.send(client, &largest).unwrap();
    pair.listener.send(server, &largest).unwrap();
    pair.until(|p| p.server.datagrams.len() + p.client.datagrams.len() == 2);
    assert_eq!(pair.server.datagrams, [(server, largest.clone())]);
    assert_eq!(pair.client.datagrams, [(client, largest)]);
    let too_large = pair.dialer.send(client, &[0; MAX_DATAGRAM_BYTES + 1]);
    assert_eq!(too_large, Err(SendError::TooLarge(MAX_DATAGRAM_BYTES + 1)));
}

#[test]
fn clients_that_share_a_socket_each_get_their_own_datagrams() {
    let mut pair = Pair::pinned();
    let dial = |_| pair.dialer.dial(pair.now, None).unwrap();
    let clients: Vec<_> = (0..40).map(dial).collect();
    pair.until(|pair| pair.client.connected.len() == 40);
    for &client in &clients {
        pair.dialer
            .send(client, client.to_string().as_bytes())
            .unwrap();
    }
    pair.until(|pair| pair.server.datagrams.len() == 40);
    for (peer, bytes) in &pair.server.datagrams {
        pair.listener.send(*peer, bytes).unwrap();
    }
    pair.until(|pair| pair.client.datagrams.len() == 40);
    for (client, echo) in &pair.client.datagrams {
        assert_eq!(echo, client.to_string().as_bytes());
    }
}

#[test]
fn a_send_tick_costs_one_packet_and_under_35_bytes_of_overhead() {
    let mut pair = Pair::pinned();
    let (client, server) = pair.join(None).unwrap();
    (0..10).for_each(|_| pair.tick());
    let before = pair.listener.traffic();
    for _ in 0..300 {
        pair.dialer.send(client, &[0; 20]).unwrap();
        pair.listener.send(server, &[0; 20]).unwrap();
        pair.tick();
    }
    let after = pair.listener.traffic();
    // QUIC adds a rare packet of its own.
    assert!((300..305).contains(&(after.packets_sent - before.packets_sent)));
    assert!(after.bytes_sent - before.bytes_sent < 300 * (20 + 35));
    assert!(after.bytes_received - before.bytes_received < 300 * (20 + 35));
}

#[test]
fn clients_join_on_an_awful_link_and_no_datagram_is_held_back() {
    let mut pair = Pair::pinned();
    pair.dialer
        .simulate(pair.now, "awful".parse().unwrap(), Seed(3));
    let dial = |_| pair.dialer.dial(pair.now, None).unwrap();
    let clients: Vec<_> = (0..8).map(dial).collect();
    pair.until(|pair| pair.client.connected.len() == 8);
    let mut arrived = 0;
    for tick in 0..250_u8 {
        pair.dialer.send(clients[0], &[tick; 150]).unwrap();
        pair.tick();
        for (_, bytes) in pair.server.datagrams.drain(..) {
            assert!(SEND_TICK * u32::from(tick - bytes[0]) < Duration::from_millis(700));
            arrived += 1;
        }
    }
    assert!(arrived > 150, "{arrived}");
    assert_eq!(pair.client.ends, []);
}

#[test]
fn datagrams_flow_at_once_after_an_outage_of_ten_seconds() {
    let mut pair = Pair::pinned();
    let (client, _) = pair.join(None).unwrap();
    pair.dialer
        .simulate(pair.now, "0ms,0ms,100%".parse().unwrap(), Seed(1));
    for _ in 0..300 {
        pair.dialer.send(client, &[0; 1000]).unwrap();
        pair.tick();
    }
    pair.dialer
        .simulate(pair.now, "0ms".parse().unwrap(), Seed(1));
    pair.dialer.send(client, b"back").unwrap();
    (0..3).for_each(|_| pair.tick());
    let arrived: Vec<_> = pair.server.datagrams.iter().map(|d| &d.1).collect();
    assert_eq!(arrived, [b"back"]);
}

#[test]
fn a_goodbye_a_refusal_and_silence_are_told_apart() {
    let mut pair = Pair::pinned();
    let (leaver, _) = pair.join(None).unwrap();
    pair.dialer.close(pair.now, leaver);
    pair.until(|pair| pair.server.ends == [CloseReason::Closed]);
    assert_eq!(pair.dialer.send(leaver, b""), Err(SendError::NotConnected));

    let (_, unwanted) = pair.join(None).unwrap();
    pair.listener.close(pair.now, unwanted, "flooding");
    pair.until(|pair| pair.client.ends == [CloseReason::Refused("flooding".into())]);

    pair.join(None).unwrap();
    let deadline = pair.now + IDLE_TIMEOUT + Duration::from_secs(5);
    while pair.now < deadline {
        pair.tick_server();
    }
    assert_eq!(
        pair.server.ends,
        [CloseReason::Closed, CloseReason::TimedOut]
    );
}

#[test]
fn an_idle_connection_stays_open() {
    let mut pair = Pair::pinned();
    pair.join(None).unwrap();
    let later = pair.now + 2 * IDLE_TIMEOUT;
    pair.until(|pair| pair.now > later);
    assert_eq!((pair.server.ends, pair.client.ends), (vec![], vec![]));
}

#[test]
fn a_client_dials_again_until_the_link_clears() {
    let mut pair = Pair::pinned();
    pair.dialer
        .simulate(pair.now, "0ms,0ms,100%".parse().unwrap(), Seed(1));
    let client = pair.dialer.dial(pair.now, None).unwrap();
    let later = pair.now + Duration::from_secs(40);
    pair.until(|pair| pair.now > later);
    pair.dialer
        .simulate(pair.now, "0ms".parse().unwrap(), Seed(1));
    pair.until(|pair| pair.client.connected == [(client, None)]);
    assert_eq!(pair.client.ends, []);
}

#[test]
fn a_client_joins_on_a_link_too_slow_for_its_first_attempt() {
    let mut pair = Pair::pinned();
    pair.dialer
        .simulate(pair.now, "4s".parse().unwrap(), Seed(1));
    assert!(pair.join(None).is_ok());
}

#[test]
fn a_client_gives_up_on_a_silent_server() {
    let mut pair = Pair::pinned();
    pair.dialer
        .simulate(pair.now, "0ms,0ms,100%".parse().unwrap(), Seed(1));
    let start = pair.now;
    assert_eq!(pair.join(None), Err(CloseReason::TimedOut));
    assert!(pair.now - start >= JOIN_TIMEOUT);
}

#[test]
fn a_client_soon_gives_up_on_a_server_that_has_gone() {
    let address = Pair::pinned().listener.local_address();
    let mut dialer = Dialer::new(address, &Trust::loopback()).unwrap();
    let (start, mut seen) = (Instant::now(), Seen::default());
    dialer.dial(start, None).unwrap();
    for tick in 0..200 {
        dialer.receive(start + SEND_TICK * tick);
        dialer.flush(start + SEND_TICK * tick);
        dialer.poll_event().into_iter().for_each(|e| seen.note(e));
    }
    assert_eq!(seen.ends, [CloseReason::Unreachable]);
}

#[test]
fn most_clients_join_within_four_round_trips_on_an_awful_link() {
    let mut pair = Pair::pinned();
    pair.dialer
        .simulate(pair.now, "awful".parse().unwrap(), Seed(1));
    for _ in 0..100 {
        pair.dialer.dial(pair.now, None).unwrap();
    }
    let later = pair.now + Duration::from_secs(4);
    pair.until(|pair| pair.now > later);
    let joined = pair.client.connected.len();
    assert!(joined >= 75, "{joined}");
}

#[test]
fn a_partial_flush_leaves_the_other_clients_for_the_next() {
    let mut pair = Pair::pinned();
    let peers: Vec<_> = (0..5).map(|_| pair.join(None).unwrap().1).collect();
    (0..10).for_each(|_| pair.tick());
    for &peer in &peers {
        pair.listener.send(peer, b"news").unwrap();
    }
    for arrived in [3, 5] {
        pair.listener.flush_some(pair.now, 3);
        pair.tick_client();
        assert_eq!(pair.client.datagrams.len(), arrived);
    }
}
