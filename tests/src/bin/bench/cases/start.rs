//! From starting a program to its first result.

use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result};
use fetch_guard_tests::process::{USER, tool};
use fetch_guard_tests::{fetch_guard, scratch};

use crate::inputs::{ARTICLE, Input, SMALL_PAGE};
use crate::mcp::Session;
use crate::service::Service;
use crate::site::{SCHEMES, Site};
use crate::table::Table;
use crate::timing::{race, timed};
use crate::tools::{Tool, curl, fetchkit};

/// A group that every Debian system has, for the host service's socket.
const GROUP: (&str, u32) = ("users", 100);

/// Makes a command that awaits its URL.
type Program<'a> = &'a dyn Fn() -> Result<Command>;

pub fn mcp(site: &Site, table: &mut Table) -> Result<()> {
    let page = Input::publish(site, SMALL_PAGE)?;
    for scheme in SCHEMES {
        let mut tools = [Tool::Ours, Tool::Fetchkit, Tool::Reference];
        let [ours, fetchkit, reference] = race(5, &mut tools, |&mut tool| {
            let mut session = Session::start(tool)?;
            Ok(session.start_up + session.fetch(site, scheme, &page)?)
        })?;
        let case = format!("Start of `mcp` to first result, {scheme}");
        table.times(&case, ours, (tools[2].name(), reference), Some(20.0));
        table.times(&case, ours, (tools[1].name(), fetchkit), None);
    }
    Ok(())
}

pub fn command_line(site: &Site, table: &mut Table) -> Result<()> {
    let folder = scratch();
    let socket = format!("{}/socket", folder.path().display());
    let options = ["--socket", &socket, "--socket-group", GROUP.0];
    let _service = Service::ours("--listen", &options)?;
    let unprivileged = |mut command: Command| {
        command.uid(USER).gid(GROUP.1);
        Ok(command)
    };
    let mut programs: [Program; 4] = [
        &|| Ok(fetch_guard(["fetch"])),
        &|| fetchkit(&["fetch"]),
        &|| unprivileged(fetch_guard(["fetch", "--socket", &socket])),
        &|| unprivileged(curl()),
    ];
    for (size, source) in [("small", SMALL_PAGE), ("large", ARTICLE)] {
        let page = Input::publish(site, source)?;
        for scheme in SCHEMES {
            let [cold, fetchkit, served, curl] = race(9, &mut programs, |program| {
                let mut command = program()?;
                command.arg(site.fresh_url(scheme, &page.name));
                let (text, seconds) = timed(|| tool(&mut command))?;
                page.check(&text).with_context(|| format!("{command:?}"))?;
                Ok(seconds)
            })?;
            let case = format!("Cold `fetch`, {size} page, {scheme}");
            table.times(&case, cold, ("fetchkit", fetchkit), Some(1.0));
            let case = format!("`fetch` by the host service, {size} page, {scheme}");
            table.times(&case, served, ("curl", curl), Some(0.5));
        }
    }
    Ok(())
}
