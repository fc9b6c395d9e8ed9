use std::time::{Duration, SystemTime};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use spellwire_net::PlayerId;
use spellwire_udp::transport::{CloseReason, Dialer, Listener};
use spellwire_udp::{Certificate, JoinKey, Security, SetupError, Trust};

use crate::pair::Pair;

fn self_signed() -> Certificate {
    Certificate::self_signed().unwrap()
}

/// An authority's PEM text, and a certificate that it has issued.
fn issue(name: &str) -> (String, Certificate) {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let authority = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let params = CertificateParams::new([name.to_owned()]).unwrap();
    let chain = params.signed_by(&key, &authority).unwrap().pem();
    let certificate = Certificate::from_pem(chain.as_bytes(), key.serialize_pem().as_bytes());
    (authority.pem(), certificate.unwrap())
}

fn joins(certificate: Certificate, trust: &Trust) -> bool {
    match Pair::new(Security::loopback(certificate), trust).join(None) {
        Ok(_) => true,
        Err(CloseReason::Failed(why)) if why.contains("certificate") => false,
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn a_client_refuses_a_server_with_another_certificate() {
    assert!(!joins(self_signed(), &Trust::pinned(&self_signed())));
}

#[test]
fn an_authority_vouches_only_for_the_names_that_it_certified() {
    let (authority, certificate) = issue("game.test");
    let trust = |name| Trust::from_pem(name, authority.as_bytes()).unwrap();
    assert!(joins(certificate.clone(), &trust("game.test")));
    assert!(!joins(certificate, &trust("other.test")));
    assert!(!joins(issue("game.test").1, &trust("game.test")));
}

#[test]
fn an_unverified_client_takes_any_certificate() {
    assert!(joins(self_signed(), &Trust::unverified()));
}

#[test]
fn loopback_settings_are_refused_elsewhere_before_any_socket_opens() {
    let elsewhere = "0.0.0.0:0".parse().unwrap();
    let listener = Listener::bind(elsewhere, Security::loopback(self_signed()));
    assert!(matches!(listener, Err(SetupError::Unsecured(_))));
    let dialer = Dialer::new(elsewhere, &Trust::loopback());
    assert!(matches!(dialer, Err(SetupError::Unverified(_))));
}

#[test]
fn a_certificate_with_the_wrong_key_is_refused() {
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let other = KeyPair::generate().unwrap().serialize_pem();
    for (chain, words) in [
        (&*made.cert.pem(), "cannot be used together"),
        ("", "no certificate"),
    ] {
        let error = Certificate::from_pem(chain.as_bytes(), other.as_bytes()).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn only_a_signed_unexpired_token_admits_a_client() {
    let (key, other_key) = (
        JoinKey::new(&[1; 32]).unwrap(),
        JoinKey::new(&[2; 32]).unwrap(),
    );
    let mut pair = Pair::new(
        Security::tokens(self_signed(), key.clone()),
        &Trust::loopback(),
    );
    let (player, soon) = (PlayerId(42), SystemTime::now() + Duration::from_secs(600));
    let refusals = [
        (String::new(), "needs a join token"),
        ("not a token".to_owned(), "malformed"),
        (other_key.sign(player, soon), "not signed"),
        (key.sign(player, SystemTime::now()), "expired"),
    ];
    for (token, words) in refusals {
        let refusal = pair.join(Some(&token)).unwrap_err();
        assert!(
            matches!(&refusal, CloseReason::Refused(why) if why.contains(words)),
            "{refusal}"
        );
    }
    assert!(pair.server.connected.is_empty() && pair.server.ends.is_empty());
    let (_, peer) = pair.join(Some(&key.sign(player, soon))).unwrap();
    assert_eq!(pair.server.connected, [(peer, Some(player))]);
}

/// Only Linux has more than one loopback address without being asked.
#[cfg(target_os = "linux")]
#[test]
fn a_server_on_every_address_answers_from_the_one_that_was_dialled() {
    let key = JoinKey::new(&[7; 32]).unwrap();
    let token = key.sign(PlayerId(4), SystemTime::now() + Duration::from_secs(600));
    let mut pair = Pair::pinned();
    let security = Security::tokens(self_signed(), key);
    pair.listener = Listener::bind("0.0.0.0:0".parse().unwrap(), security).unwrap();
    let second = ([127, 0, 0, 2], pair.listener.local_address().port());
    pair.dialer = Dialer::new(second.into(), &Trust::unverified()).unwrap();
    let (_, peer) = pair.join(Some(&token)).unwrap();
    pair.listener.send(peer, b"hello").unwrap();
    pair.until(|pair| !pair.client.datagrams.is_empty());
}
