//! The server's certificate and private key.

use std::fmt;
use std::sync::Arc;

use quinn_proto::crypto::rustls::QuicServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::{PROTOCOL, provider};
use crate::SetupError;

/// A certificate chain with its private key.
#[derive(Clone)]
pub struct Certificate {
    pub(super) leaf: CertificateDer<'static>,
    pub(crate) tls: Arc<QuicServerConfig>,
}

impl Certificate {
    /// Makes a certificate on the spot. [`Trust::pinned`](crate::Trust::pinned) verifies it.
    ///
    /// # Errors
    ///
    /// If the system has no source of randomness.
    pub fn self_signed() -> Result<Self, SetupError> {
        let make = || {
            let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
            let params = rcgen::CertificateParams::new(["localhost".to_owned()])?;
            params
                .self_signed(&key)
                .map(|certificate| (certificate, key))
        };
        let (certificate, key) =
            make().map_err(|error| SetupError::certificate("cannot make a certificate", error))?;
        let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
        Self::new(vec![certificate.der().clone()], key)
    }

    /// Reads a chain, the server's own certificate first, and its key from PEM text.
    ///
    /// # Errors
    ///
    /// If either is missing or damaged, or they do not belong together.
    pub fn from_pem(chain: &[u8], private_key: &[u8]) -> Result<Self, SetupError> {
        let key = PrivateKeyDer::from_pem_slice(private_key)
            .map_err(|error| SetupError::certificate("no private key in the PEM text", error))?;
        Self::new(read_pem(chain)?, key)
    }

    /// `chain` is not empty.
    fn new(
        chain: Vec<CertificateDer<'static>>,
        key: PrivateKeyDer<'static>,
    ) -> Result<Self, SetupError> {
        const UNUSABLE: &str = "the certificate and its private key cannot be used together";
        let leaf = chain[0].clone();
        let mut tls = rustls::ServerConfig::builder_with_provider(provider())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
            .map_err(|error| SetupError::certificate(UNUSABLE, error))?;
        tls.alpn_protocols = vec![PROTOCOL.to_vec()];
        tls.send_tls13_tickets = 0;
        let tls = QuicServerConfig::try_from(tls)
            .map_err(|error| SetupError::certificate(UNUSABLE, error))?;
        let tls = Arc::new(tls);
        Ok(Self { leaf, tls })
    }
}

impl fmt::Debug for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Certificate").finish_non_exhaustive()
    }
}

/// At least one certificate.
pub(super) fn read_pem(pem: &[u8]) -> Result<Vec<CertificateDer<'static>>, SetupError> {
    let certificates: Vec<_> = CertificateDer::pem_slice_iter(pem)
        .collect::<Result<_, _>>()
        .map_err(|error| SetupError::certificate("the certificate's PEM text is damaged", error))?;
    if certificates.is_empty() {
        let message = "no certificate in the PEM text".to_owned();
        return Err(SetupError::Certificate(message));
    }
    Ok(certificates)
}
