//! The lab's two certificate authorities.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::layout::DIR;
use crate::process::tool;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Authority {
    /// Among the system's roots inside the lab.
    Lab,
    /// Trusted by nobody until a test says so.
    Company,
}

/// A certificate and its key, as PEM files.
pub struct Identity {
    pub certificate: PathBuf,
    pub key: PathBuf,
}

impl Identity {
    fn named(stem: &str) -> Self {
        Self {
            certificate: format!("{DIR}/pki/{stem}.pem").into(),
            key: format!("{DIR}/pki/{stem}.key").into(),
        }
    }

    fn openssl(&self, subject: &str) -> Command {
        let mut openssl = Command::new("openssl");
        openssl.args(["req", "-config", "/dev/null", "-x509", "-days", "30"]);
        openssl.args([
            "-nodes",
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:P-256",
        ]);
        openssl.args(["-subj", &format!("/CN={subject}")]);
        openssl.arg("-out").arg(&self.certificate);
        openssl.arg("-keyout").arg(&self.key);
        openssl
    }
}

impl Authority {
    fn label(self) -> &'static str {
        match self {
            Self::Lab => "lab",
            Self::Company => "company",
        }
    }

    fn identity(self) -> Identity {
        Identity::named(&format!("{}-ca", self.label()))
    }

    /// The root certificate, for `--ca-file`.
    pub fn certificate(self) -> PathBuf {
        self.identity().certificate
    }

    /// Its certificate for `*.lab.test`.
    pub fn wildcard(self) -> Identity {
        Identity::named(self.label())
    }

    /// Makes the root and the wildcard certificate. The lab does this once.
    pub fn create(self) -> Result<()> {
        let mut openssl = self.identity().openssl(&format!("{} root", self.label()));
        openssl.args(["-addext", "basicConstraints=critical,CA:TRUE"]);
        tool(openssl.args(["-addext", "keyUsage=critical,keyCertSign"]))?;
        self.issue(self.label(), &["*.lab.test".into()])?;
        Ok(())
    }

    /// Signs a certificate for some names or IP addresses, in files called `stem`.
    pub fn issue(self, stem: &str, names: &[String]) -> Result<Identity> {
        let alternatives: Vec<_> = names
            .iter()
            .map(|name| match name.parse::<std::net::IpAddr>() {
                Ok(address) => format!("IP:{address}"),
                Err(_) => format!("DNS:{name}"),
            })
            .collect();
        let (root, leaf) = (self.identity(), Identity::named(stem));
        let mut openssl = leaf.openssl(stem);
        openssl.arg("-CA").arg(root.certificate);
        openssl.arg("-CAkey").arg(root.key);
        openssl.args(["-addext", "extendedKeyUsage=serverAuth", "-addext"]);
        tool(openssl.arg(format!("subjectAltName={}", alternatives.join(","))))?;
        Ok(leaf)
    }
}
