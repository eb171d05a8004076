//! The policy file: rules for every caller, and named callers with rules of their own.

use std::collections::BTreeMap;
use std::num::{NonZeroU16, NonZeroU32};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use fetch_guard_kernel::rules::parse_network;
use nix::unistd::{Group, User};
use serde::Deserialize;
use toml::Spanned;

use super::domain::Domain;
use super::restrictions::Restrictions;
use super::rules::Rules;
use super::token::Token;
use crate::caller::Caller;
use crate::error::FetchError;
use crate::outside_text::quote;
use crate::supervisor;

/// A policy file that was read and found sound. The default has no rules and no callers.
#[derive(Debug, Default)]
pub struct PolicyFile {
    pub(super) default: Rules,
    /// In the file's order.
    callers: Vec<Named>,
}

#[derive(Debug)]
struct Named {
    caller: Caller,
    token: Option<Token>,
    users: Vec<u32>,
    groups: Vec<u32>,
    rules: Arc<Rules>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Text {
    #[serde(default)]
    default: Section,
    #[serde(default)]
    callers: BTreeMap<Spanned<String>, Section>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Section {
    token_file: Option<Spanned<String>>,
    users: Vec<Spanned<Account>>,
    groups: Vec<Spanned<Account>>,
    allow_domains: Option<Spanned<Vec<Spanned<String>>>>,
    block_domains: Vec<Spanned<String>>,
    allow_ports: Option<Spanned<Vec<NonZeroU16>>>,
    deny: Vec<Spanned<String>>,
    calls_per_minute: Option<NonZeroU32>,
    max_calls: Option<NonZeroU32>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a name or a number")]
enum Account {
    Id(u32),
    Name(String),
}

/// Where in the text, and what is wrong there.
type Fault = (Range<usize>, String);

impl PolicyFile {
    /// Reads the file, and the token files that it names. An error names its line.
    pub fn read(path: &Path) -> Result<Self, FetchError> {
        let bytes = supervisor::read_file(path).map_err(|error| {
            FetchError::invalid(format!(
                "Could not read the policy file {}: {error}",
                path.display()
            ))
        })?;
        Self::parse(&String::from_utf8_lossy(&bytes), path)
    }

    /// Token files are found relative to `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Self, FetchError> {
        Self::build(text, &path.with_file_name("")).map_err(|(span, problem)| {
            let line = 1 + text
                .bytes()
                .take(span.start)
                .filter(|&byte| byte == b'\n')
                .count();
            FetchError::invalid(format!("{}, line {line}: {problem}", path.display()))
        })
    }

    fn build(text: &str, folder: &Path) -> Result<Self, Fault> {
        let Text { default, callers } = toml::from_str(text)
            .map_err(|error| (error.span().unwrap_or_default(), quote(error.message())))?;
        let accounts = default
            .users
            .iter()
            .chain(&default.groups)
            .map(Spanned::span);
        if let Some(span) = accounts
            .chain(default.token_file.as_ref().map(Spanned::span))
            .next()
        {
            return Err((span, "only a caller has a token, users or groups".into()));
        }
        let mut file = Self {
            default: default.rules()?,
            callers: Vec::new(),
        };
        let mut callers: Vec<_> = callers.into_iter().collect();
        callers.sort_by_key(|(name, _)| name.span().start);
        for (name, section) in callers {
            let named = section.named(&name, folder)?;
            let shares = |other: &&Named| {
                named.token.is_some() && other.token == named.token
                    || named.users.iter().any(|user| other.users.contains(user))
            };
            if let Some(other) = file.callers.iter().find(shares) {
                return Err((
                    name.span(),
                    format!("this caller has a token or a user of {}", other.caller),
                ));
            }
            file.callers.push(named);
        }
        Ok(file)
    }

    /// Whether any caller has a token.
    pub fn has_tokens(&self) -> bool {
        self.callers.iter().any(|named| named.token.is_some())
    }

    /// Whether any caller is named by a group.
    pub fn has_groups(&self) -> bool {
        self.callers.iter().any(|named| !named.groups.is_empty())
    }

    /// The caller that has this token.
    pub fn caller_with_token(&self, offered: &str) -> Option<Caller> {
        self.find(|named| named.token.as_ref().is_some_and(|token| token.is(offered)))
    }

    /// The caller that names this user, or else the first that names one of these groups.
    pub fn caller_for_user(&self, uid: u32, groups: &[u32]) -> Option<Caller> {
        self.find(|named| named.users.contains(&uid))
            .or_else(|| self.find(|named| named.groups.iter().any(|group| groups.contains(group))))
    }

    /// The networks, domains and ports that hold for `caller`, as one set that can be sent elsewhere.
    pub fn restrictions_of(&self, caller: &Caller) -> Restrictions {
        let mut all = self.default.to_restrictions();
        self.rules_of(caller)
            .inspect(|named| all.narrow(&named.to_restrictions()));
        all
    }

    pub(super) fn rules_of(&self, caller: &Caller) -> Option<Arc<Rules>> {
        Some(
            self.callers
                .iter()
                .find(|named| named.caller == *caller)?
                .rules
                .clone(),
        )
    }

    fn find(&self, is_it: impl FnMut(&&Named) -> bool) -> Option<Caller> {
        Some(self.callers.iter().find(is_it)?.caller.clone())
    }
}

impl Section {
    fn named(&self, name: &Spanned<String>, folder: &Path) -> Result<Named, Fault> {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
        if name.as_ref().is_empty() || !name.as_ref().bytes().all(is_plain) {
            return Err((
                name.span(),
                "a caller's name has only letters, digits, '-', '_' and '.'".into(),
            ));
        }
        if self.token_file.is_none() && self.users.is_empty() && self.groups.is_empty() {
            return Err((
                name.span(),
                "a caller needs a token_file, users or groups".into(),
            ));
        }
        let user = |name: &str| Some(User::from_name(name).ok()??.uid.as_raw());
        let group = |name: &str| Some(Group::from_name(name).ok()??.gid.as_raw());
        Ok(Named {
            caller: name.as_ref().into(),
            token: each(self.token_file.as_slice(), |file| {
                Token::read(&folder.join(file))
            })?
            .pop(),
            users: each(&self.users, |account| account.id("user", user))?,
            groups: each(&self.groups, |account| account.id("group", group))?,
            rules: Arc::new(self.rules()?),
        })
    }

    fn rules(&self) -> Result<Rules, Fault> {
        let domain = |text: &String| {
            text.parse::<Domain>()
                .map_err(|why| format!("\"{}\": {why}", quote(text)))
        };
        let mut rules = Rules::from(Restrictions {
            allow_domains: each(allow_list(&self.allow_domains)?, domain)?,
            block_domains: each(&self.block_domains, domain)?,
            allow_ports: allow_list(&self.allow_ports)?
                .iter()
                .map(|port| port.get())
                .collect(),
            deny: each(&self.deny, |text| Ok(parse_network(text)?))?,
            ..Restrictions::default()
        });
        (rules.calls_per_minute, rules.max_calls) = (self.calls_per_minute, self.max_calls);
        Ok(rules)
    }
}

impl Account {
    fn id(&self, what: &str, look_up: impl Fn(&str) -> Option<u32>) -> Result<u32, String> {
        match self {
            Self::Id(id) => Ok(*id),
            Self::Name(name) => (name.parse().ok().or_else(|| look_up(name)))
                .ok_or_else(|| format!("there is no {what} {}", quote(name))),
        }
    }
}

/// An empty list could mean all or nothing, so it is neither.
fn allow_list<T>(list: &Option<Spanned<Vec<T>>>) -> Result<&[T], Fault> {
    match list {
        Some(list) if list.as_ref().is_empty() => Err((
            list.span(),
            "an allow list cannot be empty; leave it out to allow all".into(),
        )),
        Some(list) => Ok(list.as_ref()),
        None => Ok(&[]),
    }
}

fn each<T, U>(
    entries: &[Spanned<T>],
    read: impl Fn(&T) -> Result<U, String>,
) -> Result<Vec<U>, Fault> {
    let read = |entry: &Spanned<T>| read(entry.as_ref()).map_err(|problem| (entry.span(), problem));
    entries.iter().map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<PolicyFile, String> {
        PolicyFile::parse(text, Path::new("p.toml")).map_err(|error| error.message)
    }

    #[test]
    fn each_fault_names_its_line() {
        for (second_line, words) in [
            ("allow_domain = []", "unknown field"),
            ("allow_domains = []", "cannot be empty"),
            ("block_domains = ['a.org;b.com']", "a.org;b.com"),
            ("allow_ports = [0]", "nonzero"),
            ("deny = ['11.0.0.0/33']", "a network"),
            ("users = [1]", "only a caller"),
            ("[callers.ci]", "needs a token_file"),
            ("[callers.'a b']", "only letters"),
            ("[caller.ci]", "unknown field"),
        ] {
            let error = parse(&format!("[default]\n{second_line}")).unwrap_err();
            assert!(
                error.starts_with("p.toml, line 2: ") && error.contains(words),
                "{error}"
            );
        }
        let shared = parse("[callers.a]\nusers = [7]\n[callers.b]\nusers = ['7']").unwrap_err();
        assert!(shared.contains("line 3"), "{shared}");
    }

    #[test]
    fn a_user_outranks_a_group_and_then_the_files_order_decides() {
        let file = parse("\u{feff}[callers.z]\r\ngroups = [1]\r\n[callers.a]\r\nusers = ['root']\r\ngroups = [1, 2]").unwrap();
        let name = |uid, groups: &[u32]| {
            file.caller_for_user(uid, groups)
                .map(|caller| caller.to_string())
        };
        assert_eq!(
            [
                name(0, &[1]),
                name(5, &[2, 1]),
                name(5, &[2]),
                name(5, &[3])
            ],
            [Some("a".into()), Some("z".into()), Some("a".into()), None]
        );
    }
}
