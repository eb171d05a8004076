//! A site that serves every kind of unbounded work.

use std::sync::LazyLock;
use std::time::Duration;

pub use fetch_guard_tests::loads::gzip;
use fetch_guard_tests::*;
use flate2::{Compress, Compression, FlushCompress};

pub const ORDINARY: &str = "An ordinary page";
/// Twice the limit on a body.
pub const HUGE: usize = 128 << 20;

const DRIP: Duration = Duration::from_secs(5);
const DEPTH: usize = 100_000;
const DOCX: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";

pub fn site() -> Server {
    // Made ahead, so that making them does not count against a call's time.
    static BOMBS: LazyLock<[Vec<u8>; 5]> = LazyLock::new(|| {
        [
            gzip_bomb(),
            gzip(&gzip_bomb()),
            zeros_through("brotli -1"),
            zeros_through("zstd -1"),
            docx_bomb(),
        ]
    });
    let [gzip, gzip_twice, brotli, zstd, docx] = &*BOMBS;
    let encoded = |encoding, body: &[u8]| Reply::text(body).header("Content-Encoding", encoding);

    Server::start(
        move |request| match request.path.split('?').next().unwrap() {
            "/declared" => repeat(
                format!("Content-Length: {HUGE}\r\n\r\n"),
                "x".repeat(1 << 20),
                HUGE >> 20,
                Duration::ZERO,
            ),
            "/chunked" => repeat(
                "Transfer-Encoding: chunked\r\n\r\n".into(),
                format!("100000\r\n{}\r\n", "x".repeat(1 << 20)),
                HUGE >> 20,
                Duration::ZERO,
            ),
            "/gzip" => encoded("gzip", gzip),
            "/gzip-twice" => encoded("gzip, gzip", gzip_twice),
            "/brotli" => encoded("br", brotli),
            "/zstd" => encoded("zstd", zstd),
            "/drip" => repeat("\r\n".into(), "x".into(), 20, DRIP),
            "/endless-headers" => repeat(
                String::new(),
                "More: headers\r\n".repeat(100),
                10_000,
                Duration::ZERO,
            ),
            "/slow-headers" => repeat(String::new(), "More: headers\r\n".into(), 20, DRIP),
            "/deep-html" => Reply::html(format!(
                "{}The bottom{}",
                "<div><b>".repeat(DEPTH),
                "</b></div>".repeat(DEPTH)
            )),
            "/wide-cell" => Reply::html(format!(
                "<table>{}</table>",
                "<tr><td colspan=1000000 rowspan=65534>The cell<td>b".repeat(500)
            )),
            "/deep-pdf" => Reply::ok("application/pdf", deep_pdf()),
            "/zip-bomb" => Reply::ok(DOCX, docx.as_slice()),
            _ => Reply::html(format!("<p>{ORDINARY}</p>")),
        },
    )
}

/// Its robots.txt has 100 KB of rules, and the last bars `/barred`.
pub fn site_with_long_robots_txt() -> Server {
    Server::builder().scripts_robots().start(|_| {
        let rules: String = (0..5000)
            .map(|number| format!("Disallow: /a/{number:06}\n"))
            .collect();
        Reply::text(format!("User-agent: *\n{rules}Disallow: /barred\n"))
    })
}

fn repeat(head: String, piece: String, times: usize, pause: Duration) -> Reply {
    Reply::stream(move |out| {
        write!(out, "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n{head}")?;
        (0..times).try_for_each(|_| {
            out.write_all(piece.as_bytes())?;
            std::thread::sleep(pause);
            Ok(())
        })
    })
}

fn zeros_through(compressor: &str) -> Vec<u8> {
    let output = command("sh")
        .args(["-c", &format!("head -c {HUGE} /dev/zero | {compressor} -c")])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    output.stdout
}

fn deflated(bytes: &[u8], flush: FlushCompress) -> Vec<u8> {
    let mut piece = Vec::with_capacity(bytes.len() + 100);
    Compress::new(Compression::default(), false)
        .compress_vec(bytes, &mut piece, flush)
        .unwrap();
    piece
}

/// Deflates `start` and then 3 GiB of one letter.
fn gigabytes_after(start: &str) -> Vec<u8> {
    static MEBIBYTE: LazyLock<Vec<u8>> =
        LazyLock::new(|| deflated(&[b'x'; 1 << 20], FlushCompress::Full));
    [
        deflated(start.as_bytes(), FlushCompress::Full),
        MEBIBYTE.repeat(3 << 10),
        deflated(b"", FlushCompress::Finish),
    ]
    .concat()
}

fn gzip_bomb() -> Vec<u8> {
    [&gzip(b"")[..10], &gigabytes_after("x")].concat()
}

/// Its directory claims that the text is short.
fn docx_bomb() -> Vec<u8> {
    let relationships = r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="r" Target="word/document.xml" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>"#;
    let document = r#"<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body><w:p><w:r><w:t>"#;
    let whole = |text: &str| deflated(text.as_bytes(), FlushCompress::Finish);
    let entries = [
        ("[Content_Types].xml", "<Types/>", whole("<Types/>")),
        ("_rels/.rels", relationships, whole(relationships)),
        ("word/document.xml", document, gigabytes_after(document)),
    ];
    let word = |number: usize| (number as u32).to_le_bytes();
    let (mut files, mut directory) = (Vec::new(), Vec::new());
    for (name, claimed, data) in &entries {
        let mut crc = flate2::Crc::new();
        crc.update(claimed.as_bytes());
        let sizes = [crc.sum() as usize, data.len(), claimed.len(), name.len()]
            .map(word)
            .concat();
        let header = [&[20, 0, 0, 0, 8, 0, 0, 0, 33, 0], sizes.as_slice()].concat();
        directory.extend(
            [
                b"PK\x01\x02\x14\0",
                header.as_slice(),
                &[0; 10],
                &word(files.len()),
                name.as_bytes(),
            ]
            .concat(),
        );
        files.extend([b"PK\x03\x04", header.as_slice(), name.as_bytes(), data].concat());
    }
    [
        files.as_slice(),
        &directory,
        b"PK\x05\x06\0\0\0\0\x03\0\x03\0",
        &word(directory.len()),
        &word(files.len()),
        &[0; 2],
    ]
    .concat()
}

fn deep_pdf() -> String {
    let deep = format!("{}{}", "[<</A ".repeat(DEPTH), ">>]".repeat(DEPTH));
    let content = "BT /F 12 Tf 50 700 Td (The bottom) Tj ET";
    format!(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n\
         3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Deep {deep}\
         /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n\
         4 0 obj<</Length {}>>stream\n{content}\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%EOF",
        content.len()
    )
}
