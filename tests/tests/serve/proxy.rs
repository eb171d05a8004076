//! What the forward proxy carries.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};

use socket2::{Domain, Socket, Type};

use super::*;

/// A public port at which the test itself plays the site.
struct Site {
    listener: TcpListener,
    address: SocketAddr,
}

impl Site {
    fn start() -> Self {
        let address = SocketAddr::from((Host::fresh().public_v4, 8443));
        let listener = on_servers(|| TcpListener::bind(address)).unwrap();
        listener.set_nonblocking(true).unwrap();
        Self { listener, address }
    }

    fn accept(&self) -> Connection {
        let mut accepted = None;
        wait_until("the proxy connects", || {
            accepted = self.listener.accept().ok();
            accepted.is_some()
        });
        Connection::over(accepted.unwrap().0)
    }

    /// Sends a request's head through the proxy. Returns the client's end, and the site's.
    fn ask(&self, service: &Service, method: &str, headers: &str) -> (Connection, Connection) {
        let (mut client, at) = (Connection::to(service.proxy), self.address);
        client.send(format!(
            "{method} http://{at}/ HTTP/1.1\r\nHost: {at}\r\n{headers}\r\n"
        ));
        let mut site = self.accept();
        site.read_through("\r\n\r\n");
        (client, site)
    }
}

#[test]
fn any_method_passes_with_its_headers_and_body() {
    let site = Server::start(|request| {
        let reply = Reply::status(418)
            .header("Set-Cookie", "a=1")
            .header("Set-Cookie", "b=2");
        reply.body(request.body.clone())
    });
    let service = Service::start(&[]);
    let path = "/a/../b%2Fc?d=%20&e='";
    for method in [
        "GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "PROPFIND",
    ] {
        let headers = [("Authorization", "Bearer the-sites"), ("X-Plugin", "1")];
        let start = format!("{method} {}", site.http(path));
        let response = exchange(service.proxy, &start, &headers, method).is(418);
        assert_eq!(response.body, method);
        let cookies = response
            .headers
            .iter()
            .filter(|(name, _)| name == "set-cookie");
        assert_eq!(cookies.count(), 2);

        let request = site.requests().pop().unwrap();
        assert_eq!((&*request.method, &*request.path), (method, path));
        for (name, value) in headers {
            assert_eq!(request.header(name), Some(value));
        }
    }
    assert!(site.requests_for("/robots.txt").is_empty());
}

#[test]
fn headers_for_one_hop_stop_here() {
    let (site, service) = (open_site(), Service::start(&[]));
    let headers = [
        ("Connection", "X-Hop"),
        ("X-Hop", "1"),
        ("Proxy-Connection", "keep-alive"),
        ("Proxy-Authorization", "Bearer ours"),
    ];
    exchange(
        service.proxy,
        &format!("GET {}", site.http("/")),
        &headers,
        "",
    )
    .is(200);
    let request = site.requests().remove(0);
    assert_eq!(headers.map(|(name, _)| request.header(name)), [None; 4]);
    assert_eq!(request.header("via"), Some("1.1 fetch-guard"));
}

#[test]
fn bodies_stream_both_ways_at_once() {
    let (site, service) = (Site::start(), Service::start(&[]));
    // A body of unknown length must survive on a method that usually has none, too.
    for method in ["POST", "DELETE", "GET"] {
        let (mut client, mut site) = site.ask(&service, method, "Transfer-Encoding: chunked\r\n");
        site.send("HTTP/1.1 200 OK\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n");
        client.head().is(200);
        for word in ["one", "two"] {
            client.send(format!("3\r\n{word}\r\n"));
            site.read_through(word);
            site.send(format!("3\r\n{word}\r\n"));
            client.read_through(word);
        }
        client.send("0\r\n\r\n");
        site.read_through("0\r\n\r\n");
        site.send("0\r\n\r\n");
        client.read_through("0\r\n\r\n");
    }
}

#[test]
fn a_message_framed_in_two_ways_is_passed_on_in_one() {
    let (site, service) = (Site::start(), Service::start(&[]));
    let both = "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n0\r\n\r\n";
    let mut client = Connection::to(service.proxy);
    client.send(format!("POST http://{}/ HTTP/1.1\r\n{both}", site.address));
    let mut site = site.accept();
    let request = site.read_through("abc").to_lowercase();
    assert!(
        request.contains("chunked") && !request.contains("content-length"),
        "{request}"
    );
    site.send(format!("HTTP/1.1 200 OK\r\n{both}"));
    let response = client.response();
    assert_eq!(
        (&*response.body, response.header("content-length")),
        ("abc", None)
    );
}

#[test]
fn an_http_1_0_client_gets_no_chunks() {
    let chunked = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n0\r\n\r\n";
    let (site, service) = (
        Server::start(move |_| Reply::raw(chunked)),
        Service::start(&[]),
    );
    let mut client = Connection::to(service.proxy);
    client.send(format!("GET {} HTTP/1.0\r\n\r\n", site.http("/")));
    assert_eq!(client.head().header("transfer-encoding"), None);
    assert_eq!(client.await_close(), "abc");
}

#[test]
fn a_large_upload_and_download_arrive_whole() {
    let site = Server::start(|request| Reply::text(request.body.clone()));
    // The limit is for pages that we convert.
    let (service, folder) = (Service::start(&["--max-bytes", "9"]), scratch());
    let text: String = (0..500_000).map(|number| format!("{number}\n")).collect();
    let file = folder.path().join("upload");
    std::fs::write(&file, &text).unwrap();
    for url in [site.http("/up"), site.https("/up")] {
        let mut curl = command("curl");
        curl.args(["-x", &service.proxy.to_string(), &url, "-T"])
            .arg(&file);
        assert!(curl.finish().succeeds().stdout == text, "{url}");
    }
}

#[test]
fn a_body_that_is_cut_short_passes_up_to_the_cut_and_does_not_look_whole() {
    let service = Service::start(&[]);
    let site = Server::start(|request| {
        let (framing, length) = request.path[1..].split_once('/').unwrap();
        let length: usize = length.parse().unwrap();
        let framing = match framing {
            "chunked" => format!("Transfer-Encoding: chunked\r\n\r\n{length:x}\r\n"),
            _ => format!("Content-Length: {}\r\n\r\n", length + 1),
        };
        Reply::raw(format!(
            "HTTP/1.1 200 OK\r\n{framing}{}",
            "x".repeat(length)
        ))
    });
    // Some of these overfill a narrow socket by a little, which the proxy holds when the site breaks off.
    let mut stalled = Vec::new();
    for length in (1..200_000).step_by(20_000) {
        for framing in ["chunked", "declared"] {
            let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
            socket.set_tcp_mss(536).unwrap();
            socket.set_recv_buffer_size(4096).unwrap();
            socket.connect(&service.proxy.into()).unwrap();
            let mut client = Connection::over(socket.into());
            let url = site.http(&format!("/{framing}/{length}"));
            client.send(format!("GET {url} HTTP/1.1\r\nHost: a\r\n\r\n"));
            stalled.push((client, url, length));
        }
    }
    std::thread::sleep(std::time::Duration::from_millis(300));
    for (mut client, url, length) in stalled {
        client.head().is(200);
        let body = client.await_close();
        assert_eq!(body.matches('x').count(), length, "{url}");
        assert!(body.trim_end().ends_with('x'), "{url} got a last chunk");
        let line = service.process.logged("url", &url);
        assert_eq!(line["reason"], "incomplete_body");
    }
}

#[test]
fn the_audit_line_says_ok_only_of_a_reply_that_ended() {
    let service = Service::start(&[]);
    let chunked = "Transfer-Encoding: chunked\r\n\r\n1\r\nx\r\n0\r\n";
    for rest in [
        "Content-Length: 0\r\n\r\n",
        "Content-Length: 1\r\n\r\nx",
        "\r\nx",
        &format!("{chunked}\r\n"),
        &format!("Trailer: Sum\r\n{chunked}Sum: 1\r\n\r\n"),
    ] {
        let reply = format!("HTTP/1.1 200 OK\r\n{rest}");
        let site = Server::start(move |_| Reply::raw(reply.clone()));
        let url = site.http("/");
        let mut client = Connection::over(TcpStream::connect(service.proxy).unwrap());
        client.send(format!(
            "GET {url} HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n"
        ));
        client.head().is(200);
        client.await_close();
        assert_eq!(
            service.process.logged("url", &url)["reason"],
            "ok",
            "{rest}"
        );
    }

    let (site, _) = endless_site();
    let url = site.http("/");
    let mut client = Connection::over(TcpStream::connect(service.proxy).unwrap());
    client.send(format!("GET {url} HTTP/1.1\r\nHost: a\r\n\r\n"));
    client.head().is(200);
    drop(client);
    assert_eq!(service.process.logged("url", &url)["reason"], "cancelled");
}

#[test]
fn an_http_1_0_client_can_tell_a_cut_from_an_end() {
    let service = Service::start(&[]);
    let receive_error = 56;
    for (end, status) in [("0\r\n\r\n", 0), ("", receive_error)] {
        let reply = format!("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n{end}");
        let site = Server::start(move |_| Reply::raw(reply.clone()));
        let mut curl = command("curl");
        curl.args([
            "--http1.0",
            "-x",
            &service.proxy.to_string(),
            &site.http("/"),
        ]);
        curl.finish().exits(status);
    }
}

#[test]
fn a_reply_that_a_drain_cuts_off_does_not_look_whole_over_http_1_0() {
    let (site, service) = (Site::start(), Service::start(&["--timeout", "5"]));
    let mut client = Connection::to(service.proxy);
    client.send(format!("GET http://{}/ HTTP/1.0\r\n\r\n", site.address));
    let mut site = site.accept();
    site.read_through("\r\n\r\n");
    site.send("HTTP/1.1 200 OK\r\n\r\nstarted");
    client.read_through("started");
    service.process.signal(rustix::process::Signal::TERM);
    let end = client.0.read(&mut [0]).map_err(|error| error.kind());
    assert_eq!(end, Err(std::io::ErrorKind::ConnectionReset));
}

#[test]
fn a_client_that_hangs_up_frees_the_site() {
    let (site, service) = (Site::start(), Service::start(&[]));
    for answer in ["", "HTTP/1.1 200 OK\r\n\r\nstarted"] {
        let (mut client, mut site) = site.ask(&service, "GET", "");
        site.send(answer);
        if !answer.is_empty() {
            client.read_through("started");
        }
        drop(client);
        site.await_close();
    }
}

#[test]
fn connections_are_kept_and_one_that_the_site_closed_is_replaced() {
    let (site, service) = (Site::start(), Service::start(&[]));
    let (mut client, mut kept) = site.ask(&service, "HEAD", "");
    kept.send("HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\n");
    assert_eq!(client.head().header("content-length"), Some("7"));

    client.send(format!(
        "GET http://{}/again HTTP/1.1\r\nHost: a\r\n\r\n",
        site.address
    ));
    drop(kept);
    let mut fresh = site.accept();
    fresh.read_through("GET /again");
    fresh.send("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok");
    assert_eq!(client.response().body, "ok");

    let busy = open_site();
    for _ in 0..20 {
        proxied_get(&service, &busy.http("/")).is(200);
    }
    assert!(busy.connections() < 10, "{}", busy.connections());
}

#[test]
fn a_tunnel_carries_any_bytes_and_a_half_close() {
    let (site, service) = (Site::start(), Service::start(&[]));
    let mut client = Connection::to(service.proxy);
    // Some clients start TLS without waiting for the answer.
    client.send(format!("CONNECT {} HTTP/1.0\r\n\r\nearly", site.address));
    client.head().is(200);
    let (mut site, bytes) = (site.accept(), Vec::from_iter(0..=255_u8));
    site.read_through("early");
    client.send(&bytes);
    client.0.get_ref().shutdown(Shutdown::Write).unwrap();

    let mut received = Vec::new();
    site.0.read_to_end(&mut received).unwrap();
    assert_eq!(received, bytes);
    site.0.into_inner().write_all(b"farewell").unwrap();
    assert_eq!(client.await_close(), "farewell");
}

#[test]
fn a_silent_connection_times_out_and_a_slow_one_does_not() {
    let (site, service) = (
        Site::start(),
        Service::start(&["--proxy-idle-timeout", "6"]),
    );
    let tunnel = || {
        (
            connect(&service, &site.address.to_string()).0,
            site.accept(),
        )
    };
    let (mut silent, mut silent_site) = tunnel();
    let (mut unanswered, _mute_site) = site.ask(&service, "GET", "");
    let (mut slow, mut slow_site) = tunnel();
    for _ in 0..45 {
        std::thread::sleep(std::time::Duration::from_millis(200));
        slow.send("drip");
        slow_site.read_through("drip");
    }
    silent.await_close();
    silent_site.await_close();
    unanswered.response().fails(504, "timeout");
}

#[test]
fn a_client_that_stops_reading_loses_its_place() {
    let large = Server::start(|_| {
        Reply::stream(|out| {
            out.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            (0..1024).try_for_each(|_| out.write_all(&[b'x'; 32 << 10]))
        })
    });
    let options = ["--max-calls", "1", "--proxy-idle-timeout", "5"];
    let (site, service) = (open_site(), Service::start(&options));
    let mut stalled = Connection::to(service.proxy);
    stalled.send(format!(
        "GET {} HTTP/1.1\r\nHost: a\r\n\r\n",
        large.http("/")
    ));
    stalled.head().is(200);
    wait_until("its place is free", || {
        proxied_get(&service, &site.http("/")).status == 200
    });
}

#[test]
fn sloppy_headers_are_passed_on_clean() {
    let many: String = (0..120)
        .map(|number| format!("X-{number}: 1\r\n"))
        .collect();
    let response = format!(
        "HTTP/1.1 200 OK\r\nX-Spaced : a\r\nX-Folded: b\r\n c\r\n{many}Content-Length: 2\r\n\r\nok"
    );
    let site = Server::start(move |_| Reply::raw(response.clone()));
    let response = proxied_get(&Service::start(&[]), &site.http("/")).is(200);
    let values = ["x-spaced", "x-folded", "x-119"].map(|name| response.header(name));
    assert_eq!(values, [Some("a"), Some("b c"), Some("1")]);
}

#[test]
fn a_failure_is_502_with_its_cause() {
    let (site, service) = (
        Server::start(|_| Reply::raw("220 mail\r\n\r\n")),
        Service::start(&[]),
    );
    let closed = Host::fresh().public_v4;
    proxied_get(&service, &site.http("/")).fails(502, "bad_response");
    proxied_get(&service, &format!("http://{closed}/")).fails(502, "connection_failed");
    proxied_get(&service, "http://nowhere.lab.test/").fails(502, "unresolvable");
    connect(&service, &format!("{closed}:443")).1.is(502);
    connect(&service, "docs.lab.test").1.is(400);
    proxied_get(&service, "https://docs.lab.test/").fails(400, "invalid_arguments");
}
