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
