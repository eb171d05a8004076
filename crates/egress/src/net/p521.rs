//! The curve P-521, which some sites and authorities use and which ring lacks.

use std::sync::OnceLock;

use p521::ecdh::EphemeralSecret;
use p521::ecdsa::signature::hazmat::PrehashVerifier;
use p521::ecdsa::{Signature, VerifyingKey};
use p521::elliptic_curve::Generate;
use ring::digest::{self, SHA256, SHA384, SHA512};
use rustls::crypto::{ActiveKeyExchange, CryptoProvider, SharedSecret, SupportedKxGroup};
use rustls::pki_types::{
    AlgorithmIdentifier, InvalidSignature, SignatureVerificationAlgorithm, alg_id,
};
use rustls::{NamedGroup, PeerMisbehaved, SignatureScheme};

type Algorithms = [&'static dyn SignatureVerificationAlgorithm];

static SIGNATURES: [&dyn SignatureVerificationAlgorithm; 3] = [
    &Ecdsa(&SHA512, alg_id::ECDSA_SHA512),
    &Ecdsa(&SHA384, alg_id::ECDSA_SHA384),
    &Ecdsa(&SHA256, alg_id::ECDSA_SHA256),
];

/// `provider` is ring's. The curve goes last, since it is the slowest.
pub(super) fn added_to(mut provider: CryptoProvider) -> CryptoProvider {
    type Tables = (
        Vec<&'static dyn SignatureVerificationAlgorithm>,
        Vec<(SignatureScheme, &'static Algorithms)>,
    );
    static TABLES: OnceLock<Tables> = OnceLock::new();
    let known = &mut provider.signature_verification_algorithms;
    let (all, mapping) = TABLES.get_or_init(|| {
        // TLS 1.2 names only the hash, so each ECDSA scheme may come with this curve.
        let widened = |&(scheme, algorithms): &(_, &'static Algorithms)| match scheme {
            SignatureScheme::ECDSA_NISTP384_SHA384 => {
                (scheme, &*[algorithms, &SIGNATURES[1..2]].concat().leak())
            }
            SignatureScheme::ECDSA_NISTP256_SHA256 => {
                (scheme, &*[algorithms, &SIGNATURES[2..]].concat().leak())
            }
            _ => (scheme, algorithms),
        };
        let own = (SignatureScheme::ECDSA_NISTP521_SHA512, &SIGNATURES[..1]);
        (
            [known.all, &SIGNATURES].concat(),
            known.mapping.iter().map(widened).chain([own]).collect(),
        )
    });
    (known.all, known.mapping) = (all, mapping);
    // A TLS 1.2 server shows a certificate only to clients that list its curve here.
    provider.kx_groups.push(&Ecdh);
    provider
}

#[derive(Debug)]
struct Ecdsa(&'static digest::Algorithm, AlgorithmIdentifier);

impl SignatureVerificationAlgorithm for Ecdsa {
    fn verify_signature(
        &self,
        key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), InvalidSignature> {
        // The hash is read as a number, which leading zeros do not change.
        let (hash, mut padded) = (digest::digest(self.0, message), [0; 64]);
        padded[64 - hash.as_ref().len()..].copy_from_slice(hash.as_ref());
        let verify = || {
            VerifyingKey::from_sec1_bytes(key)?
                .verify_prehash(&padded, &Signature::from_der(signature)?)
        };
        verify().map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_P521
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        self.1
    }
}

#[derive(Debug)]
struct Ecdh;

impl SupportedKxGroup for Ecdh {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, rustls::Error> {
        let secret =
            EphemeralSecret::try_generate().map_err(|_| rustls::Error::FailedToGetRandomBytes)?;
        Ok(Box::new(Exchange {
            public: secret.public_key().to_sec1_bytes(),
            secret,
        }))
    }

    fn name(&self) -> NamedGroup {
        NamedGroup::secp521r1
    }
}

struct Exchange {
    secret: EphemeralSecret,
    public: Box<[u8]>,
}

impl ActiveKeyExchange for Exchange {
    fn complete(self: Box<Self>, peer: &[u8]) -> Result<SharedSecret, rustls::Error> {
        let peer =
            p521::PublicKey::from_sec1_bytes(peer).map_err(|_| PeerMisbehaved::InvalidKeyShare)?;
        Ok(self.secret.diffie_hellman(&peer).raw_secret_bytes()[..].into())
    }

    fn pub_key(&self) -> &[u8] {
        &self.public
    }

    fn group(&self) -> NamedGroup {
        NamedGroup::secp521r1
    }
}
