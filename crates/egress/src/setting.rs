//! Naming a setting in a message, in the words of whatever program shows it.

use std::fmt;
use std::sync::OnceLock;

static SPELLING: OnceLock<fn(&str) -> String> = OnceLock::new();

/// A setting, by its name in snake case.
#[derive(Clone, Copy, Debug)]
pub struct Setting(pub &'static str);

impl Setting {
    /// From now on, messages name each setting as `spell` does.
    pub fn spell_with(spell: fn(&str) -> String) {
        let _ = SPELLING.set(spell);
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match SPELLING.get() {
            Some(spell) => formatter.write_str(&spell(self.0)),
            None => formatter.write_str(self.0),
        }
    }
}

/// Following the environment silently would hand the address check to a proxy that nobody named.
pub(crate) fn proxy_variable_hint() -> String {
    let names = [
        "https_proxy",
        "http_proxy",
        "all_proxy",
        "HTTPS_PROXY",
        "HTTP_PROXY",
        "ALL_PROXY",
    ];
    if names
        .iter()
        .filter_map(std::env::var_os)
        .any(|value| !value.is_empty())
    {
        return format!(
            ". A proxy variable is set in the environment, which fetch-guard never follows; to use that proxy, pass {}",
            Setting("proxy_url")
        );
    }
    String::new()
}
