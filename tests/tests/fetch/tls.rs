//! Certificates are checked, against the system's roots and the operator's.

use fetch_guard_tests::layout::*;
use fetch_guard_tests::*;

use crate::*;

#[test]
fn a_companys_certificate_is_named_and_works_once_it_is_trusted() {
    let url = format!("https://{COMPANY}/python/index.html");
    let message = fetch_error(&[&url], FAILED, "tls_failed");
    assert_mentions(&message, &["certificate", "--ca-file"]);
    assert!(!message.contains("robots"), "{message}");

    // Only root can read it, as is usual in an administrator's home.
    let folder = tempfile::TempDir::new_in(DIR).unwrap();
    rustix::fs::chmod(folder.path(), 0o700.into()).unwrap();
    let root = folder.path().join("company.pem").display().to_string();
    std::fs::copy(Authority::Company.certificate(), &root).unwrap();

    fetched(&["--ca-file", &root, &url]);
    fetch_guard(["fetch", &url])
        .env("SSL_CERT_FILE", &root)
        .finish()
        .succeeds()
        .prints("Python");
    // The file adds to the system's roots.
    fetched(&[
        "--ca-file",
        &root,
        &format!("https://{DOCS}/python/index.html"),
    ]);
}

#[test]
fn a_certificate_for_another_name_is_refused() {
    let site = Server::start(|_| Reply::text("page"));
    resolve_to("impostor.test", &[site.host.public_v4.into()]);
    assert_mentions(
        &fetch_error(&["https://impostor.test/"], FAILED, "tls_failed"),
        &["certificate"],
    );
    assert!(site.requests().is_empty());
    fetched(&[&site.https("/")]);
}

#[test]
fn a_certificate_for_an_ip_address_works() {
    let site = Server::builder()
        .name("by-address.test")
        .start(|_| Reply::text("page"));
    fetched(&[&format!("https://{}/", site.host.public_v4)]);
    fetched(&[&format!("https://[{}]/", site.host.public_v6)]);
}

#[test]
fn a_ca_file_without_certificates_is_an_error_that_names_it() {
    for file in ["/no/such/file.pem", "/etc/passwd"] {
        let outcome =
            fetch_guard(["fetch", "--ca-file", file, &format!("https://{DOCS}/")]).finish();
        assert!(!outcome.logs(file).status.success());
    }
}

#[test]
fn a_body_that_ends_without_a_closing_alert_is_read_and_not_called_whole() {
    let script = |request: &Request| {
        let framing = match request.path.as_str() {
            "/length" => "Content-Length: 100\r\n\r\n",
            "/chunks" => "Transfer-Encoding: chunked\r\n\r\n64\r\n",
            _ => "\r\n",
        };
        Reply::raw(format!(
            "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n{framing}the text"
        ))
    };
    let site = Server::builder().without_closing_alert().start(script);
    let page = fetched(&[&site.https("/")]);
    assert_eq!(page["content"], "the text");
    assert_mentions(&page["notes"].to_string(), &["may be cut short"]);
    for path in ["/length", "/chunks"] {
        fetch_error(&[&site.https(path)], FAILED, "incomplete_body");
    }

    let orderly = Server::start(script);
    assert_eq!(
        fetched(&[&orderly.https("/")])["notes"],
        serde_json::json!([])
    );
}

/// openssl's own server, with a certificate that an intermediate authority signed. Returns the root.
fn chained_site(curve: &str, version: &str, sends_chain: bool) -> (String, String, impl Sized) {
    let (host, folder) = (Host::fresh(), scratch());
    resolve_to(&host.name(), &[host.public_v4.into()]);
    let script = format!(
        "cd {}; new() {{ name=$1; shift; openssl req -config /dev/null -x509 -days 2 -nodes -sha512 -newkey ec \
           -pkeyopt ec_paramgen_curve:{curve} -subj /CN=$name -out $name.pem -keyout $name.key \"$@\"; }}
         new root -addext basicConstraints=CA:TRUE
         new middle -CA root.pem -CAkey root.key -addext basicConstraints=CA:TRUE
         new leaf -CA middle.pem -CAkey middle.key -addext subjectAltName=DNS:{}
         printf 'HTTP/1.0 200 OK\\r\\nContent-Length: 4\\r\\n\\r\\npage' >page
         exec openssl s_server -HTTP {version} -accept {}:443 -cert leaf.pem -key leaf.key {}",
        folder.path().display(),
        host.name(),
        host.public_v4,
        if sends_chain { "-cert_chain middle.pem" } else { "" },
    );
    let server = Daemon::start(command("sh").args(["-ec", &script]), (host.public_v4, 443));
    let root = folder.path().join("root.pem").display().to_string();
    (
        format!("https://{}/page", host.name()),
        root,
        (server, folder),
    )
}

#[test]
fn certificates_on_the_curve_p521_are_checked() {
    for version in ["-tls1_2", "-tls1_3"] {
        let (url, root, _site) = chained_site("P-521", version, true);
        assert_eq!(
            fetched(&["--ignore-robots-txt", "--ca-file", &root, &url])["content"],
            "page"
        );
        // Another root of the same name has not signed it.
        let (_, other_root, _other) = chained_site("P-521", version, true);
        fetch_error(
            &["--ignore-robots-txt", "--ca-file", &other_root, &url],
            FAILED,
            "tls_failed",
        );
    }
}

#[test]
fn a_missing_intermediate_certificate_is_named() {
    let (url, root, _site) = chained_site("P-256", "-tls1_3", false);
    assert_mentions(
        &fetch_error(&["--ca-file", &root, &url], FAILED, "tls_failed"),
        &["intermediate certificate"],
    );
}
