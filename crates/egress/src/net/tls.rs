//! Which certificates to trust.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};

use super::p521;
use crate::error::FetchError;
use crate::setting::Setting;
use crate::supervisor;

/// The certificate authorities to trust: the system's, and any that the operator adds.
///
/// Either of `SSL_CERT_FILE` and `SSL_CERT_DIR` replaces all of the system's.
#[derive(Clone, Debug, Default)]
pub struct Roots {
    added: Vec<CertificateDer<'static>>,
    /// Those that the variables name, which a reload could not read again.
    named: Option<Arc<[CertificateDer<'static>]>>,
    /// Reading the system's takes milliseconds, which a plain HTTP fetch need not spend.
    config: Arc<OnceLock<ClientConfig>>,
}

impl Roots {
    /// Adds the certificates of some PEM files. Every file that the operator named is read now,
    /// since it may be out of reach once privileges are dropped.
    pub fn with_files(files: &[PathBuf]) -> Result<Self, FetchError> {
        let is_set = |name| std::env::var_os(name).is_some();
        let named = (is_set("SSL_CERT_FILE") || is_set("SSL_CERT_DIR")).then(|| system().into());
        Self {
            named,
            ..Self::default()
        }
        .reread(files)
    }

    /// The same system's authorities, with those that `files` hold now.
    pub fn reread(&self, files: &[PathBuf]) -> Result<Self, FetchError> {
        let mut added = Vec::new();
        for file in files {
            let invalid = |cause: &dyn std::fmt::Display| {
                FetchError::invalid(format!(
                    "Could not use {} {}: {cause}",
                    Setting("ca_file"),
                    file.display()
                ))
            };
            let pem = supervisor::read_file(file).map_err(|error| invalid(&error))?;
            let certificates: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(&pem).collect();
            let certificates = certificates.map_err(|error| invalid(&error))?;
            if let (0, _) = RootCertStore::empty().add_parsable_certificates(certificates.clone()) {
                return Err(invalid(&"it holds no certificate in PEM form"));
            }
            added.extend(certificates);
        }
        Ok(Self {
            added,
            named: self.named.clone(),
            config: Arc::default(),
        })
    }

    /// Whether the operator added the same authorities to both.
    pub fn adds_the_same_as(&self, other: &Self) -> bool {
        self.added == other.added
    }

    /// Every clone shares one store and one session cache.
    pub fn client_config(&self) -> &ClientConfig {
        self.config.get_or_init(|| {
            let mut store = RootCertStore::empty();
            store.add_parsable_certificates(
                self.named.as_deref().map_or_else(system, <[_]>::to_vec),
            );
            store.add_parsable_certificates(self.added.clone());
            Self::trusting(store)
        })
    }

    /// A configuration with these authorities alone.
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but it starts at once and builds with any C compiler"
    )]
    pub fn trusting(store: RootCertStore) -> ClientConfig {
        let provider = p521::added_to(rustls::crypto::ring::default_provider());
        let builder = ClientConfig::builder_with_provider(Arc::new(provider));
        let builder = builder
            .with_safe_default_protocol_versions()
            .expect("ring supports the default versions");
        let mut config = builder.with_root_certificates(store).with_no_client_auth();
        config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
        config
    }
}

fn system() -> Vec<CertificateDer<'static>> {
    let system = rustls_native_certs::load_native_certs();
    for error in system.errors {
        tracing::warn!(%error, "could not read some certificate authorities");
    }
    system.certs
}
