//! How a client verifies the server.

use std::net::SocketAddr;
use std::sync::Arc;

use quinn_proto::crypto::rustls::QuicClientConfig;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{Resumption, WebPkiServerVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{CertificateError, DigitallySignedStruct, RootCertStore, SignatureScheme};

use super::certificate::read_pem;
use super::{Certificate, PROTOCOL, Reach, is_loopback, provider};
use crate::SetupError;

/// Which servers a client believes.
#[derive(Clone, Debug)]
pub struct Trust {
    pub(crate) server_name: String,
    accepted: Accepted,
    reach: Reach,
}

#[derive(Clone, Debug)]
enum Accepted {
    Any,
    Known {
        /// Accepted as they are, whatever their names and dates.
        pinned: Vec<CertificateDer<'static>>,
        authorities: Option<Arc<WebPkiServerVerifier>>,
    },
}

impl Trust {
    /// A server that one of the system's authorities has certified as `server_name`.
    ///
    /// # Errors
    ///
    /// If the system has no authorities.
    pub fn system(server_name: &str) -> Result<Self, SetupError> {
        Self::known(
            server_name,
            Vec::new(),
            rustls_native_certs::load_native_certs().certs,
        )
    }

    /// A server that has one of the certificates in this PEM text, or that one
    /// of them has certified as `server_name`.
    ///
    /// # Errors
    ///
    /// If the text holds no usable certificate.
    pub fn from_pem(server_name: &str, certificates: &[u8]) -> Result<Self, SetupError> {
        let certificates = read_pem(certificates)?;
        Self::known(server_name, certificates.clone(), certificates)
    }

    /// The server that has this very certificate.
    pub fn pinned(certificate: &Certificate) -> Self {
        let accepted = Accepted::Known {
            pinned: vec![certificate.leaf.clone()],
            authorities: None,
        };
        Self::nameless(accepted, Reach::Anywhere)
    }

    /// Any server on this machine. Dialling one elsewhere is an error.
    pub fn loopback() -> Self {
        Self::nameless(Accepted::Any, Reach::Loopback)
    }

    /// Any server at all. Whoever is on the path can pose as the server, and
    /// read the join token.
    pub fn unverified() -> Self {
        Self::nameless(Accepted::Any, Reach::Anywhere)
    }

    fn nameless(accepted: Accepted, reach: Reach) -> Self {
        Self {
            server_name: "localhost".to_owned(),
            accepted,
            reach,
        }
    }

    fn known(
        server_name: &str,
        pinned: Vec<CertificateDer<'static>>,
        authorities: Vec<CertificateDer<'static>>,
    ) -> Result<Self, SetupError> {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(authorities);
        let provider = provider();
        let authorities = WebPkiServerVerifier::builder_with_provider(Arc::new(roots), provider)
            .build()
            .map_err(|error| SetupError::certificate("no certificate to verify with", error))?;
        let authorities = Some(authorities);
        Ok(Self {
            server_name: server_name.to_owned(),
            accepted: Accepted::Known {
                pinned,
                authorities,
            },
            reach: Reach::Anywhere,
        })
    }

    pub(crate) fn tls(&self, server: SocketAddr) -> Result<QuicClientConfig, SetupError> {
        const UNUSABLE: &str = "cannot set up TLS";
        if self.reach == Reach::Loopback && !is_loopback(server) {
            return Err(SetupError::Unverified(server));
        }
        let provider = provider();
        let verifier = Verifier {
            accepted: self.accepted.clone(),
            algorithms: provider.signature_verification_algorithms,
        };
        let mut tls = rustls::ClientConfig::builder_with_provider(provider)
            .with_protocol_versions(&[&rustls::version::TLS13])
            .map_err(|error| SetupError::certificate(UNUSABLE, error))?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier))
            .with_no_client_auth();
        tls.alpn_protocols = vec![PROTOCOL.to_vec()];
        tls.resumption = Resumption::disabled();
        QuicClientConfig::try_from(tls).map_err(|error| SetupError::certificate(UNUSABLE, error))
    }
}

/// Whichever certificate is accepted, the server must prove that it has its key.
#[derive(Debug)]
struct Verifier {
    accepted: Accepted,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let Accepted::Known {
            pinned,
            authorities,
        } = &self.accepted
        else {
            return Ok(ServerCertVerified::assertion());
        };
        match authorities {
            _ if pinned.contains(leaf) => Ok(ServerCertVerified::assertion()),
            Some(authorities) => authorities.verify_server_cert(leaf, chain, name, ocsp, now),
            None => Err(CertificateError::UnknownIssuer.into()),
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
