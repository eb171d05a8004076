//! Real clients behind the forward proxy, set up by the usual variables.

use std::process::Command;

use super::*;

fn behind<'a>(service: &Service, client: &'a mut Command) -> &'a mut Command {
    let proxy = format!("http://app:{TOKEN}@{}", service.proxy);
    client.envs([("http_proxy", &proxy), ("https_proxy", &proxy)])
}

/// `client` gets each URL on its command line, and prints a line for each.
fn reaches_only_public_hosts(client: impl Fn() -> Command) {
    let service = Service::start(&["--token-file", &token_file()]);
    let (site, canary) = (open_site(), Canary::start());
    let private = canary.url(layout::PRIVATE_V4);
    let urls = [
        (site.http("/plain"), "page /plain"),
        (site.https("/secure"), "page /secure"),
        (format!("http://[{}]/six", site.host.public_v6), "page /six"),
        (private.clone(), "403"),
        (private.replace("http", "https"), "403"),
    ];
    let mut guarded = client();
    let outcome = behind(&service, guarded.args(urls.iter().map(|(url, _)| url))).finish();
    let lines: Vec<_> = outcome.stdout.lines().collect();
    assert_eq!(lines.len(), urls.len(), "{outcome}");
    for (line, (_, expected)) in lines.iter().zip(urls) {
        assert!(line.contains(expected), "expected {expected:?}: {outcome}");
    }
    canary.assert_untouched();
    client().arg(&private).finish().prints(canary::SECRET);
}

#[test]
fn curl() {
    reaches_only_public_hosts(|| {
        let mut curl = command("curl");
        curl.args(["-s", "-w", " %{http_code} %{http_connect}\n"]);
        curl
    });
}

#[test]
fn python_requests() {
    reaches_only_public_hosts(|| clients::python_driver("python_requests.py"));
}

#[test]
fn node_undici() {
    reaches_only_public_hosts(|| clients::node_driver("undici.mjs"));
}

#[test]
fn an_mcp_client_gets_a_streaming_reply_from_a_public_server_only() {
    let service = Service::start(&["--token-file", &token_file()]);
    let (host, folder) = (Host::fresh(), scratch());
    let release = folder.path().join("release");
    let mut server = clients::python_driver("streaming_server.py");
    server.arg(host.public_v4.to_string()).arg(&release);
    server.env("PATH", "/usr/bin:/bin");
    let _server = Daemon::start(&server, (host.public_v4, 8000));
    let client = |address| clients::python_sdk("legacy", &[&format!("http://{address}:8000/mcp")]);

    let mut sdk = Mcp::connect(behind(&service, &mut client(host.public_v4)));
    let id = sdk.send("tools/call", json!({ "name": "wait", "arguments": {} }));
    // The server holds its result back until the first part of the same reply has arrived.
    sdk.receive(|message| message["params"]["message"] == "waiting");
    std::fs::write(&release, "").unwrap();
    sdk.result(id).shows("released");
    service
        .process
        .logged("address", &format!("{}:8000", host.public_v4));

    let canary = Canary::at((host.private_v4, 8000));
    behind(&service, &mut client(host.private_v4))
        .finish()
        .exits(1);
    service
        .process
        .logged("denied_address", &host.private_v4.to_string());
    canary.assert_untouched();
    let _unguarded = client(host.private_v4).start();
    canary.await_hits(1);
}
