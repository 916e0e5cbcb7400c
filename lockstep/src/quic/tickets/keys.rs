//! The matchmaker's Ed25519 key, and the public half that relays hold.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use ring::rand::SystemRandom;
use ring::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{PrivatePkcs8KeyDer, SubjectPublicKeyInfoDer};

use super::{MAX_TICKET_BYTES, Ticket};
use crate::quic::QuicError;
use crate::quic::certificates::without_byte_order_mark;

const HEADER: &str = r#"{"alg":"EdDSA","typ":"JWT"}"#;
/// What precedes a key's 32 bytes in the forms of RFC 8410. Ring itself writes a later form of
/// private key, which OpenSSL cannot read.
const PRIVATE_PREFIX: &[u8] = b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20";
const PUBLIC_PREFIX: &[u8] = b"\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00";

fn pem(label: &str, prefix: &[u8], key: &[u8]) -> String {
    let body = STANDARD.encode([prefix, key].concat());
    format!("-----BEGIN {label}-----\n{body}\n-----END {label}-----\n")
}

/// A matchmaker's private key, which makes tickets.
///
/// ```
/// use std::time::{Duration, SystemTime};
/// use samestep_lockstep::quic::{Ticket, TicketRole, TicketSigner, TicketVerifier};
///
/// let signer = TicketSigner::from_pem(&TicketSigner::generate_pem()?)?;
/// let tomorrow = SystemTime::now() + Duration::from_secs(24 * 3600);
/// let text = signer.sign(&Ticket::new("duel", TicketRole::Referee, tomorrow))?;
/// let verifier = TicketVerifier::from_pem(&signer.public_pem())?;
/// assert_eq!(verifier.verify(&text)?.match_name, "duel");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TicketSigner(Ed25519KeyPair);

impl TicketSigner {
    /// A new private key in PEM form.
    pub fn generate_pem() -> Result<String, QuicError> {
        let seed = ring::rand::generate::<[u8; 32]>(&SystemRandom::new());
        let seed =
            seed.map_err(|_| QuicError::Invalid("there are no random numbers".to_owned()))?;
        Ok(pem("PRIVATE KEY", PRIVATE_PREFIX, &seed.expose()))
    }

    /// Reads an Ed25519 private key.
    pub fn from_pem(pem: &str) -> Result<Self, QuicError> {
        let key =
            PrivatePkcs8KeyDer::from_pem_slice(without_byte_order_mark(pem)).ok().and_then(|key| {
                Ed25519KeyPair::from_pkcs8_maybe_unchecked(key.secret_pkcs8_der()).ok()
            });
        let cause = "it holds no unencrypted Ed25519 private key in PEM form";
        key.map(Self).ok_or_else(|| QuicError::Invalid(cause.to_owned()))
    }

    /// The public key in PEM form, for relays.
    pub fn public_pem(&self) -> String {
        pem("PUBLIC KEY", PUBLIC_PREFIX, self.0.public_key().as_ref())
    }

    /// The text for the ticket's holder. It fails for a name or a seat that no match can have.
    pub fn sign(&self, ticket: &Ticket) -> Result<String, QuicError> {
        let claims = URL_SAFE_NO_PAD.encode(ticket.to_json().map_err(QuicError::Invalid)?);
        let signed = format!("{}.{claims}", URL_SAFE_NO_PAD.encode(HEADER));
        Ok(format!("{signed}.{}", URL_SAFE_NO_PAD.encode(self.0.sign(signed.as_bytes()))))
    }
}

/// The public keys whose tickets a relay honours.
#[derive(Clone, Debug)]
pub struct TicketVerifier(Vec<UnparsedPublicKey<[u8; 32]>>);

impl TicketVerifier {
    /// Reads one or more Ed25519 public keys.
    pub fn from_pem(pem: &str) -> Result<Self, QuicError> {
        let keys =
            SubjectPublicKeyInfoDer::pem_slice_iter(without_byte_order_mark(pem)).map(|key| {
                let key = key.ok()?.strip_prefix(PUBLIC_PREFIX)?.try_into().ok()?;
                Some(UnparsedPublicKey::new(&ED25519, key))
            });
        let keys = keys.collect::<Option<Vec<_>>>().filter(|keys| !keys.is_empty());
        let cause = "expected one or more Ed25519 public keys in PEM form";
        keys.map(Self).ok_or_else(|| QuicError::Invalid(cause.to_owned()))
    }

    /// What `text` says, if one of the keys signed it. It may have expired.
    pub fn verify(&self, text: &str) -> Result<Ticket, QuicError> {
        let refusal = |cause: &str| QuicError::Invalid(format!("the ticket {cause}"));
        let split = || {
            let (signed, signature) = text.rsplit_once('.')?;
            let claims = URL_SAFE_NO_PAD.decode(signed.split_once('.')?.1).ok()?;
            Some((signed, claims, URL_SAFE_NO_PAD.decode(signature).ok()?))
        };
        if text.len() > MAX_TICKET_BYTES {
            return Err(refusal(&format!("is over the limit of {MAX_TICKET_BYTES} bytes")));
        }
        let (signed, claims, signature) = split().ok_or_else(|| refusal("is no JSON Web Token"))?;
        // The header is signed but never read, so it cannot choose another algorithm.
        if !self.0.iter().any(|key| key.verify(signed.as_bytes(), &signature).is_ok()) {
            return Err(refusal("is not signed by a key that the relay knows"));
        }
        // The cause may quote a claim.
        let malformed =
            |cause: String| format!("is malformed: {}", cause.replace(char::is_control, " "));
        Ticket::from_json(&claims).map_err(|cause| refusal(&malformed(cause)))
    }
}
