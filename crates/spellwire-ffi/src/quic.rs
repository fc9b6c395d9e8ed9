//! The settings of the built-in transport.

use std::ffi::{c_char, c_void};
use std::net::{SocketAddr, ToSocketAddrs};
use std::time::{Duration, SystemTime};

use spellwire::{Rules, Seed};
use spellwire_net::{ClientConfig, PlayerId, Server};
use spellwire_udp::{Certificate, JoinKey, Security, Trust, UdpClient, UdpServer};

use crate::*;

/// Where and how a server listens for QUIC. Start from `sw_listen`.
///
/// Away from loopback it needs a certificate, and a join key or `open_to_anyone`.
#[repr(C)]
#[derive(Debug)]
pub struct SwListen {
    /// The size of this struct.
    pub size: usize,
    /// Such as `127.0.0.1:7777`. Port 0 takes any free one.
    pub address: *const c_char,
    /// A certificate chain as PEM text; or null to make a certificate on the spot.
    pub certificate: *const c_char,
    /// Its private key as PEM text.
    pub private_key: *const c_char,
    /// The secret that join tokens are signed with, or null. Without one, players are numbered from 1.
    pub join_key: *const c_void,
    /// Its bytes: at least 32.
    pub join_key_length: usize,
    /// The match that tokens must name, or null.
    pub match_id: *const c_char,
    /// Without a join key, admits anyone who can reach the address: for friends on one network.
    pub open_to_anyone: SwBool,
}

/// The server that a client dials over QUIC. Start from `sw_dial`.
///
/// Without a `server_name` or `unverified`, it dials loopback only.
#[repr(C)]
#[derive(Debug)]
pub struct SwDial {
    /// The size of this struct.
    pub size: usize,
    /// Such as `127.0.0.1:7777`. A host's name is looked up, which blocks.
    pub address: *const c_char,
    /// The join token, or null.
    pub token: *const c_char,
    /// The name that the server's certificate must have, or null.
    pub server_name: *const c_char,
    /// The certificates to trust for that name, as PEM text; or null for the system's.
    pub certificates: *const c_char,
    /// A bad network to simulate, such as `average` or `150ms,20ms,2%`; or null.
    pub conditions: *const c_char,
    /// Believes any server. Whoever is on the path can then pose as it, and read the token.
    pub unverified: SwBool,
}

unsafe fn read_address(address: *const c_char) -> Fallible<SocketAddr> {
    let address = text(address, "address")?;
    let refuse = |cause| {
        SwStatus::Network.because(format_args!(
            "the address {address:?} cannot be used: {cause}"
        ))
    };
    let found = address
        .to_socket_addrs()
        .map_err(refuse)?
        .min_by_key(SocketAddr::is_ipv6);
    found.ok_or_else(|| refuse(std::io::ErrorKind::NotFound.into()))
}

unsafe fn read_key(
    secret: *const c_void,
    length: usize,
    match_id: *const c_char,
) -> Fallible<JoinKey> {
    let key = JoinKey::new(bytes(secret, length, "join_key")?)?;
    Ok(match optional_text(match_id, "match_id")? {
        Some(id) => key.for_match(id.parse()?),
        None => key,
    })
}

impl SwListen {
    pub(crate) unsafe fn bind(&self, server: Server) -> Fallible<UdpServer> {
        let certificate = match optional_text(self.certificate, "certificate")? {
            Some(chain) => Certificate::from_pem(
                chain.as_bytes(),
                text(self.private_key, "private_key")?.as_bytes(),
            )?,
            None => Certificate::self_signed()?,
        };
        // Half a key's settings must fail, and not leave the server open.
        let security =
            if !self.join_key.is_null() || self.join_key_length > 0 || !self.match_id.is_null() {
                Security::tokens(
                    certificate,
                    read_key(self.join_key, self.join_key_length, self.match_id)?,
                )
            } else if self.open_to_anyone != 0 {
                Security::open_to_anyone(certificate)
            } else {
                Security::loopback(certificate)
            };
        Ok(UdpServer::bind(
            server,
            read_address(self.address)?,
            security,
        )?)
    }
}

impl SwDial {
    pub(crate) unsafe fn connect(&self, rules: Rules, config: ClientConfig) -> Fallible<UdpClient> {
        let trust = match (
            optional_text(self.server_name, "server_name")?,
            optional_text(self.certificates, "certificates")?,
        ) {
            (Some(name), Some(certificates)) => Trust::from_pem(name, certificates.as_bytes())?,
            (Some(name), None) => Trust::system(name)?,
            (None, Some(_)) => {
                return Err(SwStatus::Null.because("`certificates` need a `server_name`"));
            }
            (None, None) if self.unverified != 0 => Trust::unverified(),
            (None, None) => Trust::loopback(),
        };
        let conditions = optional_text(self.conditions, "conditions")?
            .map(str::parse)
            .transpose()?;
        let mut client = UdpClient::connect(
            read_address(self.address)?,
            &trust,
            optional_text(self.token, "token")?,
            rules,
            config,
        )?;
        if let Some(conditions) = conditions {
            client.simulate(conditions, Seed(1));
        }
        Ok(client)
    }
}

/// For a login service: a token, as text, that lets a player join for so many seconds. The match may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_sign_token(
    join_key: *const c_void,
    join_key_length: usize,
    match_id: *const c_char,
    player: u64,
    seconds: f64,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    guard(error, || {
        let expires = SystemTime::now() + Duration::from(read_seconds(seconds, "seconds")?);
        fill_text(
            out,
            read_key(join_key, join_key_length, match_id)?.sign(PlayerId(player), expires),
        )
    })
}
