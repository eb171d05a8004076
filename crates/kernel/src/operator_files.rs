//! The operator's files, which only root may be able to read, and which a reload reads again.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use ipnet::IpNet;
use toml::de::DeTable;

use crate::link::MAX_REPLY;
use crate::rules::parse_network;
use crate::settings::Launch;

/// What the supervisor needs of the policy file. The guarded process checks the rest.
#[derive(Default)]
pub(crate) struct PolicyFile {
    pub deny: Vec<IpNet>,
    token_files: Vec<PathBuf>,
}

impl PolicyFile {
    pub fn read(launch: &Launch) -> Option<Self> {
        let (path, mut text) = (launch.policy.as_ref()?, String::new());
        open(path).ok()?.read_to_string(&mut text).ok()?;
        let file = DeTable::parse(&text).ok()?.into_inner();
        let section = |name| Some(file.get(name)?.get_ref());
        let deny = section("default").and_then(|default| default.get("deny")?.get_ref().as_array());
        let callers = section("callers").and_then(|callers| callers.as_table());
        let token_files = (callers.into_iter().flatten())
            .filter_map(|(_, caller)| caller.get_ref().get("token_file")?.get_ref().as_str());
        Some(Self {
            deny: (deny.into_iter().flatten())
                .filter_map(|network| parse_network(network.get_ref().as_str()?).ok())
                .collect(),
            token_files: token_files
                .map(|token| path.with_file_name("").join(token))
                .collect(),
        })
    }
}

/// A part of the file at `path`, if the operator named that file.
pub(crate) fn read(launch: &Launch, path: &Path, offset: u64) -> io::Result<Vec<u8>> {
    let is_token = || {
        PolicyFile::read(launch)
            .is_some_and(|policy| policy.token_files.iter().any(|token| token == path))
    };
    if !(launch
        .files
        .iter()
        .chain(&launch.policy)
        .any(|named| named == path)
        || is_token())
    {
        return Err(io::Error::from_raw_os_error(libc::EACCES));
    }
    let mut part = vec![0; MAX_REPLY];
    let length = open(path)?.read_at(&mut part, offset)?;
    part.truncate(length);
    Ok(part)
}

/// A pipe in the file's place must not hold the supervisor up.
fn open(path: &Path) -> io::Result<File> {
    File::options()
        .read(true)
        .custom_flags(libc::O_NONBLOCK)
        .open(path)
}
