//! A relay's TLS identity, and how a client verifies it.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, RootCertStore, SignatureScheme};

use super::QuicError;

const PROTOCOL: &[u8] = b"samestep/1";

#[allow(deprecated, reason = "ring lacks only post-quantum key exchange, and builds anywhere")]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

fn invalid(what: &str, cause: impl std::fmt::Display) -> QuicError {
    QuicError::Invalid(format!("{what}: {cause}"))
}

fn fingerprint(certificate: &[u8]) -> String {
    let digest = ring::digest::digest(&ring::digest::SHA256, certificate);
    digest.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) fn without_byte_order_mark(pem: &str) -> &[u8] {
    pem.trim_start_matches('\u{feff}').as_bytes()
}

fn read_certificates(pem: &str, what: &str) -> Result<Vec<CertificateDer<'static>>, QuicError> {
    let all =
        CertificateDer::pem_slice_iter(without_byte_order_mark(pem)).collect::<Result<Vec<_>, _>>();
    let all = all.map_err(|error| invalid(what, error))?;
    if all.is_empty() { Err(invalid(what, "it holds no certificate in PEM form")) } else { Ok(all) }
}

/// A relay's certificate chain and private key.
pub struct Identity {
    pub(super) tls: Arc<rustls::ServerConfig>,
    fingerprint: String,
}

impl Identity {
    /// Reads a chain, the relay's own certificate first, and the key that belongs to it.
    pub fn from_pem(chain: &str, key: &str) -> Result<Self, QuicError> {
        let chain = read_certificates(chain, "the certificate")?;
        let key = PrivateKeyDer::from_pem_slice(without_byte_order_mark(key))
            .map_err(|_| invalid("the key", "it holds no unencrypted private key in PEM form"))?;
        let fingerprint = fingerprint(&chain[0]);
        let mut tls = rustls::ServerConfig::builder_with_provider(provider())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
            .map_err(|error| invalid("the certificate and the key do not go together", error))?;
        tls.alpn_protocols = vec![PROTOCOL.to_vec()];
        tls.send_tls13_tickets = 0;
        Ok(Self { tls: Arc::new(tls), fingerprint })
    }

    /// The SHA-256 of the certificate, in hexadecimal, for clients to pin.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }
}

/// Which relay a client accepts. By default, one that a public authority has certified for the
/// host in its address.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Trust {
    /// Accept only the certificate with this [fingerprint](Identity::fingerprint), whatever its
    /// names and dates. Case, colons and spaces are ignored.
    pub certificate: Option<String>,
    /// The name that the certificate must bear, in place of the address's host.
    pub server_name: Option<String>,
    /// Your own certificate authorities in PEM form, in place of the public ones.
    pub authorities: Option<String>,
}

impl Trust {
    /// Accepts only the certificate with this fingerprint.
    pub fn pinned(certificate: &str) -> Self {
        Self { certificate: Some(certificate.to_owned()), ..Self::default() }
    }

    pub(super) fn tls(&self) -> Result<rustls::ClientConfig, QuicError> {
        let builder = rustls::ClientConfig::builder_with_provider(provider())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .map_err(|error| invalid("TLS", error))?;
        let builder = match (&self.certificate, &self.authorities) {
            (Some(_), Some(_)) => {
                return Err(invalid("the certificate", "pin it or give authorities, not both"));
            }
            (Some(pin), None) => {
                builder.dangerous().with_custom_certificate_verifier(Arc::new(Pin::parse(pin)?))
            }
            (None, authorities) => builder.with_root_certificates(roots(authorities.as_deref())?),
        };
        let mut tls = builder.with_no_client_auth();
        tls.alpn_protocols = vec![PROTOCOL.to_vec()];
        Ok(tls)
    }
}

fn roots(authorities: Option<&str>) -> Result<RootCertStore, QuicError> {
    let Some(pem) = authorities else {
        return Ok(webpki_roots::TLS_SERVER_ROOTS.iter().cloned().collect());
    };
    let mut roots = RootCertStore::empty();
    for certificate in read_certificates(pem, "the authorities")? {
        roots.add(certificate).map_err(|error| invalid("the authorities", error))?;
    }
    Ok(roots)
}

/// Accepts one certificate, from a relay that proves that it holds the key.
#[derive(Debug)]
struct Pin {
    fingerprint: String,
    provider: Arc<CryptoProvider>,
}

impl Pin {
    fn parse(text: &str) -> Result<Self, QuicError> {
        let digits = text.replace(|one: char| one == ':' || one.is_whitespace(), "");
        if digits.len() != 64 || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            let expected = "expected the 64 hexadecimal digits that the relay announces";
            return Err(invalid("the certificate", expected));
        }
        Ok(Self { fingerprint: digits.to_ascii_lowercase(), provider: provider() })
    }
}

impl ServerCertVerifier for Pin {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _name: &ServerName<'_>,
        _ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let found = fingerprint(certificate);
        if found == self.fingerprint {
            return Ok(ServerCertVerified::assertion());
        }
        Err(rustls::Error::General(format!(
            "the relay's certificate is {found}, not the pinned one"
        )))
    }

    fn verify_tls12_signature(
        &self,
        _message: &[u8],
        _certificate: &CertificateDer<'_>,
        _signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Err(rustls::PeerIncompatible::Tls13RequiredForQuic.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &self.provider.signature_verification_algorithms;
        verify_tls13_signature(message, certificate, signature, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}
