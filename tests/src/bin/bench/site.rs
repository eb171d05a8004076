//! The web site that every case fetches from: nginx, set up to cost as little as it can.
//!
//! The lab's own site compresses and logs each reply, which would be measured too. Its name also
//! starts with `docs.`, which fetchkit treats specially.

use std::fs;
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use fetch_guard_tests::process::tool;
use fetch_guard_tests::{Authority, Daemon, Host, command, resolve_to, scratch};
use tempfile::TempDir;

use crate::service::figure_after;

pub const SCHEMES: [&str; 2] = ["HTTP", "HTTPS"];

const ROBOTS: &str = "User-agent: *\nDisallow: /search\nDisallow: /private/\n";

pub struct Site {
    pub name: String,
    pub address: Ipv4Addr,
    _nginx: Daemon,
    folder: TempDir,
}

impl Site {
    pub fn start() -> Result<Self> {
        let (host, folder) = (Host::fresh(), scratch());
        let (name, address) = (host.name(), host.public_v4);
        resolve_to(&name, &[address.into()]);
        fs::create_dir(folder.path().join("www"))?;
        fs::write(folder.path().join("www/robots.txt"), ROBOTS)?;

        let path = folder.path().join("nginx.conf");
        fs::write(&path, configuration(address, &folder))?;
        let mut nginx = command("nginx");
        nginx.args(["-e", "stderr", "-c"]).arg(path);
        Ok(Self {
            _nginx: Daemon::start(&nginx, (address, 443)),
            name,
            address,
            folder,
        })
    }

    /// Where to put the file that is served as `name`.
    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join("www").join(name)
    }

    /// A URL of `path` that no cache has seen. All of one path have the same length.
    pub fn fresh_url(&self, scheme: &str, path: &str) -> String {
        static SERIAL: AtomicUsize = AtomicUsize::new(0);
        let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
        let scheme = scheme.to_lowercase();
        format!("{scheme}://{}/{path}?{serial:08}", self.name)
    }

    /// How many requests there have been for files under `/counted/`.
    pub fn counted_requests(&self) -> Result<usize> {
        let log = fs::read_to_string(self.folder.path().join("counted.log"))?;
        Ok(log.lines().count())
    }

    /// How many replies are under way.
    pub fn replies_under_way(&self) -> Result<usize> {
        let status = tool(command("curl").args(["-sSf", &self.fresh_url("http", "status")]))?;
        let writing = figure_after("Writing:", &status).context("nginx's status")?;
        // One of them is the status itself.
        Ok(writing as usize - 1)
    }
}

fn configuration(address: Ipv4Addr, folder: &TempDir) -> String {
    let (folder, identity) = (folder.path().display(), Authority::Lab.wildcard());
    let (certificate, key) = (identity.certificate.display(), identity.key.display());
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path {folder}/temporary;"))
        .concat();
    format!(
        "daemon off;
        user root;
        pid {folder}/nginx.pid;
        events {{ worker_connections 8192; }}
        http {{
            include /etc/nginx/mime.types;
            charset utf-8;
            {temporary}
            access_log off;
            log_not_found off;
            open_file_cache max=1000;
            sendfile on;
            tcp_nopush on;
            gzip_static on;
            keepalive_requests 100000000;
            ssl_protocols TLSv1.2 TLSv1.3;
            server {{
                listen {address}:80 backlog=4096;
                listen {address}:443 ssl http2 backlog=4096;
                ssl_certificate {certificate};
                ssl_certificate_key {key};
                root {folder}/www;
                location = /status {{ stub_status; }}
                location /counted/ {{
                    alias {folder}/www/;
                    access_log {folder}/counted.log;
                }}
                location /slow/ {{
                    alias {folder}/www/;
                    gzip_static off;
                    limit_rate_after 32k;
                    limit_rate 1k;
                }}
            }}
        }}"
    )
}
