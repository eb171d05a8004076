//! A shared address is no way round a domain list.

use super::*;

/// One server with two names, of which the second is barred.
fn shared_address() -> (Server, [String; 2]) {
    let names =
        ["allowed", "barred"].map(|word| format!("{word}{}.lab.test", hosts::next_number("name")));
    let site = Server::builder().name(&names[0]).name(&names[1]);
    (
        site.start(|request| Reply::text(format!("for {}", request.header("host").unwrap()))),
        names,
    )
}

#[test]
fn a_tunnel_carries_tls_only_for_the_name_that_was_asked_for() {
    let (site, [allowed, barred]) = shared_address();
    let through = |service: &Service, asked: &str, named: &str| {
        let mut curl = command("curl");
        curl.args([
            "-sS",
            "--proxy",
            &service.proxy.to_string(),
            "--connect-to",
            &format!("::{asked}:443"),
        ]);
        curl.arg(format!("https://{named}/")).finish()
    };
    let address = site.host.public_v4.to_string();
    let (listed, blocking) = (
        Service::start(&["--allow-domain", &allowed]),
        Service::start(&["--block-domain", &barred]),
    );
    for (service, asked) in [
        (&listed, &allowed),
        (&blocking, &allowed),
        (&blocking, &address),
    ] {
        assert!(!through(service, asked, &barred).status.success());
        assert_eq!(
            service.process.logged("decision", "refused")["reason"],
            "blocked_domain"
        );
    }
    assert!(site.requests().is_empty());
    through(&listed, &allowed, &allowed).succeeds();
    through(&blocking, &address, &allowed).succeeds();
    through(&Service::start(&[]), &allowed, &barred)
        .succeeds()
        .prints(&barred);
}

#[test]
fn each_plain_request_in_a_tunnel_names_the_host_that_was_asked_for() {
    let (site, [allowed, barred]) = shared_address();
    let get = |host: &str| format!("GET / HTTP/1.1\r\nHost: {host}\r\n\r\n");
    let service = Service::start(&["--allow-domain", &allowed]);
    for second in [
        get(&barred),
        format!("GET http://{barred}/ HTTP/1.1\r\nHost: {allowed}\r\n\r\n"),
    ] {
        let (mut tunnel, _) = connect(&service, &format!("{allowed}:80"));
        tunnel.send(get(&allowed));
        tunnel.response().is(200);
        tunnel.send(second);
        assert_eq!(tunnel.await_close(), "");
    }
    assert_eq!(site.requests().len(), 2);

    let open = Service::start(&[]);
    let (mut tunnel, _) = connect(&open, &format!("{allowed}:80"));
    tunnel.send(get(&barred));
    assert!(tunnel.response().body.contains(&barred));
}

#[test]
fn under_a_list_a_websocket_and_a_site_that_speaks_first_still_work() {
    let address = Host::fresh().public_v4;
    let listeners =
        [80, 25].map(|port| on_servers(|| std::net::TcpListener::bind((address, port))).unwrap());
    let service = Service::start(&["--block-domain", "elsewhere.test"]);
    for (listener, port) in listeners.iter().zip([80, 25]) {
        let (mut client, _) = connect(&service, &format!("{address}:{port}"));
        let mut site = Connection::over(listener.accept().unwrap().0);
        if port == 80 {
            let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\n\r\n";
            client.send(format!("GET / HTTP/1.1\r\nHost: {address}\r\n{upgrade}"));
            site.read_through("\r\n\r\n");
            site.send(format!("HTTP/1.1 101 Switching Protocols\r\n{upgrade}"));
            client.head().is(101);
        }
        site.send("hello\n");
        assert_eq!(client.read_through("\n"), "hello\n");
        client.send("there\n");
        assert_eq!(site.read_through("\n"), "there\n");
    }
}
