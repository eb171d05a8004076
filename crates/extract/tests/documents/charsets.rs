//! The HTML standard's rules for a text's encoding.

use encoding_rs::{EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use fetch_guard_extract::{Mode, Source, charset_for};

use crate::{read, served};

fn charset(bytes: &[u8], content_type: &str) -> &'static str {
    charset_for(Source {
        bytes,
        content_type: Some(content_type),
        url: None,
    })
    .unwrap()
}

#[test]
fn shift_jis_named_only_in_a_meta_element() {
    let (page, ..) = SHIFT_JIS.encode("<meta charset=Shift_JIS><p>満潮は正午です。</p>");
    let extracted = served(&page, Some("text/html"), Mode::Main).unwrap();
    assert_eq!(extracted.text.trim(), "満潮は正午です。");
}

#[test]
fn the_mark_beats_the_header_which_beats_the_page() {
    let header = "text/html; Charset=\"KOI8-R\"";
    assert_eq!(charset(b"\xef\xbb\xbf<meta charset=gbk>", header), "UTF-8");
    assert_eq!(charset(b"<meta charset=gbk>", header), "KOI8-R");
    assert_eq!(
        charset(b"<meta charset=gbk>", "text/html; charset=none"),
        "GBK"
    );
}

#[test]
fn a_declaration_counts_only_where_the_standard_finds_it() {
    let late = |markup| format!("<p>{}{markup}", "padding ".repeat(500));
    let cases = [
        (
            "<META HTTP-EQUIV=Content-Type CONTENT='text/html; CHARSET = gbk'>".into(),
            "GBK",
        ),
        (
            "<meta content='text/html; charset=gbk'>".into(),
            "windows-1252",
        ),
        (
            "<!-- <meta charset=big5> --><meta/charset=gbk>".into(),
            "GBK",
        ),
        (
            "<a title='<meta charset=big5>'><meta charset=none><meta charset=gbk>".into(),
            "GBK",
        ),
        ("<meta charset=utf-16>".into(), "UTF-8"),
        ("<meta charset=latin1>".into(), "windows-1252"),
        ("<?xml version='1.0' encoding='gbk'?><html>".into(), "GBK"),
        (late("<meta charset=gbk>"), "GBK"),
        (
            late("<script>'<meta charset=big5>'</SCRIPT><meta charset=gbk>"),
            "GBK",
        ),
    ];
    for (page, expected) in cases {
        assert_eq!(charset(page.as_bytes(), "text/html"), expected, "{page}");
    }
    assert_eq!(charset(b"<meta charset=gbk>", "text/plain"), "windows-1252");
    assert_eq!(
        charset(b"<?xml version='1.0' encoding='gbk'?><a/>", "text/xml"),
        "GBK"
    );
}

#[test]
fn unlabelled_text_is_detected() {
    let texts = [
        (encoding_rs::UTF_8, "Marée haute, 満潮"),
        (WINDOWS_1252, "La marée est haute à midi, près de l’église."),
        (
            WINDOWS_1251,
            "Прилив начинается в полдень, а отлив вечером.",
        ),
        (SHIFT_JIS, "満潮は正午ごろで、干潮は夕方になります。"),
        (GBK, "今天中午涨潮，傍晚的时候退潮，请大家注意安全。"),
        (EUC_KR, "오늘 만조는 정오이고 간조는 저녁입니다."),
    ];
    for (encoding, text) in texts {
        assert_eq!(read(&encoding.encode(text).0).text, text);
    }
}

#[test]
fn one_bad_byte_spoils_one_character_and_is_noted() {
    let extracted = read(&["満潮は正午です".as_bytes(), b"\xe6"].concat());
    assert_eq!(extracted.text, "満潮は正午です\u{fffd}");
    assert_eq!(
        crate::notes(&extracted),
        ["Some bytes are not valid UTF-8, and show as U+FFFD."]
    );
}

#[test]
fn a_page_saved_in_other_ways_reads_the_same() {
    let page =
        "<html><meta charset=utf-8>\n<h1>Marée</h1>\n<p>Haute\nà midi</p>\n<pre>a\n  b</pre>";
    let marked = format!("\u{feff}{page}");
    let saved: [Vec<u8>; 6] = [
        page.replace('\n', "\r\n").into(),
        page.replace('\n', "\r").into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        page.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let clean = read(page.as_bytes());
    assert!(clean.text.contains("Haute à midi"), "{}", clean.text);
    for bytes in saved {
        assert_eq!(read(&bytes), clean);
    }
}
