//! Reading the operator's files again on SIGHUP.

use std::path::PathBuf;

use fetch_guard_client::Client;
use fetch_guard_egress::net::Roots;
use fetch_guard_egress::{FetchError, PolicyFile, Setting, Token};
use tokio::signal::unix::{SignalKind, signal};

/// The files that configure a server.
#[derive(Clone, Default)]
pub struct OperatorFiles {
    /// The policy file.
    pub policy: Option<PathBuf>,
    /// The token of callers that the policy does not name.
    pub token: Option<PathBuf>,
    /// Certificate authorities to trust beside the system's.
    pub authorities: Vec<PathBuf>,
}

impl OperatorFiles {
    /// The empty policy, if there is no file.
    pub fn read_policy(&self) -> Result<PolicyFile, FetchError> {
        self.policy
            .as_deref()
            .map_or_else(|| Ok(PolicyFile::default()), PolicyFile::read)
    }

    /// None, if there is no file.
    pub fn read_token(&self) -> Result<Option<Token>, FetchError> {
        let token = self.token.as_deref().map(Token::read).transpose();
        token.map_err(|problem| {
            FetchError::invalid(format!("Could not use {} {problem}", Setting("token_file")))
        })
    }

    /// Puts all of the files in force at each SIGHUP, or none if one is unsound or `accept` refuses.
    pub(crate) fn reload_on_sighup(
        self,
        client: Client,
        roots: Roots,
        accept: impl Fn(&PolicyFile, Option<Token>) -> Result<(), FetchError> + Clone + Send + 'static,
        count: impl Fn(&'static str) + Send + 'static,
    ) -> std::io::Result<()> {
        let mut hangups = signal(SignalKind::hangup())?;
        let reload = move || {
            let (policy, roots) = (self.read_policy()?, roots.reread(&self.authorities)?);
            accept(&policy, self.read_token()?)?;
            client.gate().reload(policy);
            client.trust(roots);
            Ok::<_, FetchError>(())
        };
        tokio::spawn(async move {
            while hangups.recv().await.is_some() {
                let Ok(outcome) = tokio::task::spawn_blocking(reload.clone()).await else {
                    return;
                };
                count(if outcome.is_ok() { "ok" } else { "failed" });
                match outcome {
                    Ok(()) => tracing::info!("reloaded"),
                    Err(error) => {
                        tracing::error!(%error, "could not reload; the old policy stays in force")
                    }
                }
            }
        });
        Ok(())
    }
}
