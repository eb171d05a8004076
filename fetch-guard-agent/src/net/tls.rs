use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};

use crate::error::{ErrorKind, FetchError};

/// The certificate authorities to trust: the system's, and any that the operator adds.
///
/// Either of `SSL_CERT_FILE` and `SSL_CERT_DIR` replaces all of the system's.
#[derive(Clone, Debug, Default)]
pub struct Roots {
    added: Vec<CertificateDer<'static>>,
    /// Reading the system's takes milliseconds, which a plain HTTP fetch need not spend.
    config: Arc<OnceLock<ClientConfig>>,
}

impl Roots {
    /// Adds the certificates of some PEM files. Every file that the operator named is read now,
    /// since it may be out of reach once privileges are dropped.
    pub fn with_files(files: &[PathBuf]) -> Result<Self, FetchError> {
        let mut roots = Self::default();
        for file in files {
            let invalid = |cause: &dyn std::fmt::Display| {
                FetchError::new(
                    ErrorKind::InvalidArguments,
                    format!("Could not use --ca-file {}: {cause}", file.display()),
                )
            };
            let certificates = CertificateDer::pem_file_iter(file)
                .and_then(Iterator::collect::<Result<Vec<_>, _>>);
            let certificates = certificates.map_err(|error| invalid(&error))?;
            if RootCertStore::empty()
                .add_parsable_certificates(certificates.iter().cloned())
                .0
                == 0
            {
                return Err(invalid(&"it holds no certificate in PEM form"));
            }
            roots.added.extend(certificates);
        }
        if ["SSL_CERT_FILE", "SSL_CERT_DIR"]
            .iter()
            .any(|name| std::env::var_os(name).is_some())
        {
            roots.client_config();
        }
        Ok(roots)
    }

    /// Every clone shares one store and one session cache.
    pub(crate) fn client_config(&self) -> &ClientConfig {
        self.config.get_or_init(|| {
            let system = rustls_native_certs::load_native_certs();
            for error in system.errors {
                tracing::warn!(%error, "could not read some certificate authorities");
            }
            let mut store = RootCertStore::empty();
            store.add_parsable_certificates(
                system.certs.into_iter().chain(self.added.iter().cloned()),
            );
            Self::trusting(store)
        })
    }

    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but it starts at once and builds with any C compiler"
    )]
    pub(crate) fn trusting(store: RootCertStore) -> ClientConfig {
        let builder =
            ClientConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let builder = builder
            .with_safe_default_protocol_versions()
            .expect("ring supports the default versions");
        let mut config = builder.with_root_certificates(store).with_no_client_auth();
        config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
        config
    }
}
