//! Scripts, locks, scans, hidden text and outlines in PDFs.

mod annotations;
mod properties;

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS};
use fetch_guard_extract::ExtractError;
use pdf_extract::{Document, EncryptionState, EncryptionVersion, Permissions};

use crate::fixtures::pdf::{Pdf, SCAN, cjk_font, hex, lines, report, stream};
use crate::{notes, outline, read, refusal};

fn wide(bytes: &[u8], x: usize, y: usize) -> String {
    format!("BT /Wide 10 Tf {x} {y} Td {} Tj ET\n", hex(bytes))
}

#[test]
fn chinese_japanese_and_korean_through_predefined_cmaps() {
    let cases = [
        ("90ms-RKSJ-H", "Japan1", SHIFT_JIS, "満潮は正午です"),
        ("GBK-EUC-H", "GB1", GBK, "中午涨潮"),
        ("ETen-B5-H", "CNS1", BIG5, "中午漲潮"),
        ("KSCms-UHC-H", "Korea1", EUC_KR, "만조는 정오입니다"),
    ];
    for (cmap, collection, encoding, text) in cases {
        let mut pdf = Pdf::of(&[&wide(&encoding.encode(text).0, 72, 700)]);
        pdf.fonts = cjk_font(cmap, collection);
        assert_eq!(read(&pdf.bytes()).text, text);
    }
}

#[test]
fn wrapped_japanese_joins_without_spaces_across_or_down() {
    let halves = ["満潮は正午ごろで干潮は夕方", "になります"];
    let [first, second] = halves.map(|text| {
        text.encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect::<Vec<_>>()
    });
    for (cmap, x, y) in [("UniJIS-UCS2-H", 300, 686), ("UniJIS-UCS2-V", 286, 700)] {
        let mut pdf = Pdf::of(&[&(wide(&first, 300, 700) + &wide(&second, x, y))]);
        pdf.fonts = cjk_font(cmap, "Japan1");
        assert_eq!(read(&pdf.bytes()).text, halves.concat(), "{cmap}");
    }
}

/// A page whose codes are UTF-16, drawn from left to right.
fn drawn(text: &str) -> Pdf {
    let code = |ch: char| hex(&(ch as u16).to_be_bytes());
    let pairs: String = text
        .chars()
        .map(|ch| format!("{0} {0}\n", code(ch)))
        .collect();
    let map = format!(
        "begincmap 1 begincodespacerange <0000> <FFFF> endcodespacerange
        {} beginbfchar {pairs} endbfchar endcmap",
        text.chars().count()
    );
    let codes: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let mut pdf = Pdf::of(&[&wide(&codes, 72, 700)]);
    pdf.fonts = cjk_font("Identity-H/ToUnicode 4 0 R", "Identity");
    pdf.objects = vec![stream("", &map)];
    pdf
}

#[test]
fn right_to_left_text_comes_in_logical_order() {
    let backward = |text: &str| text.chars().rev().collect::<String>();
    let hebrew = format!("{} 2024 {}", backward("עולם"), backward("שלום"));
    assert_eq!(read(&drawn(&hebrew).bytes()).text, "שלום 2024 עולם");
    // The joined forms of meem, lam-alef and seen.
    assert_eq!(read(&drawn("\u{fee1}\u{fefc}\u{feb3}").bytes()).text, "سلام");
}

fn encrypted(user_password: &str) -> Vec<u8> {
    let mut document =
        Document::load_mem(&Pdf::of(&[&lines(72, 700, &["Tide tables"])]).bytes()).unwrap();
    let version = EncryptionVersion::V2 {
        document: &document,
        owner_password: "owner",
        user_password,
        key_length: 128,
        permissions: Permissions::empty(),
    };
    let state = EncryptionState::try_from(version).unwrap();
    document.encrypt(&state).unwrap();
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    assert!(!String::from_utf8_lossy(&bytes).contains("Tide"));
    bytes
}

#[test]
fn an_empty_user_password_opens_and_any_other_is_stated() {
    assert_eq!(read(&encrypted("")).text, "Tide tables");
    let error = refusal(&encrypted("secret"));
    assert!(
        matches!(&error, ExtractError::PasswordLocked(message) if message.contains("password")),
        "{error:?}"
    );
}

#[test]
fn a_scan_is_stated_unless_it_has_recognised_text() {
    let error = refusal(&Pdf::of(&[SCAN, SCAN]).bytes());
    assert!(
        matches!(&error, ExtractError::NoText(message) if message.contains("2 pages") && message.contains("scanned")),
        "{error:?}"
    );
    let text = lines(72, 700, &["Tide tables"]);
    for page in [format!("{SCAN} 3 Tr {text}"), format!("{text} {SCAN}")] {
        let extracted = read(&Pdf::of(&[&page]).bytes());
        assert_eq!(
            (extracted.text.as_str(), extracted.notes.len()),
            ("Tide tables", 0)
        );
    }
    assert_eq!(
        notes(&read(&Pdf::of(&[&text, SCAN]).bytes())),
        ["Found only images, and no text, on 1 page."]
    );
}

#[test]
fn text_that_no_one_can_see_is_removed_and_counted() {
    let secret = lines(72, 600, &["Secret"]);
    let hiding = [
        format!("3 Tr {secret}"),
        format!("1 g {secret}"),
        format!("/Clear gs {secret}"),
        format!("0.05 0 0 0.05 0 0 cm {secret}"),
        format!("1 0 0 1 -900 0 cm {secret}"),
        format!("0 0 9 9 re W n {secret}"),
        format!("60 590 200 30 re f {secret}"),
        format!("{secret} 1 g 60 590 200 30 re f"),
    ];
    for trick in hiding {
        let extracted = read(&Pdf::of(&[&(lines(72, 700, &["Seen"]) + &trick)]).bytes());
        assert_eq!(extracted.text, "Seen", "{trick}");
        assert_eq!(notes(&extracted), ["Removed 6 characters of hidden text."]);
        assert!(matches!(
            refusal(&Pdf::of(&[&trick]).bytes()),
            ExtractError::NoText(_)
        ));
    }
    let showing = [
        format!("60 590 200 30 re f 1 g {secret}"),
        format!("{SCAN} 1 g {secret}"),
        format!("{secret} 50 580 220 50 re 60 590 200 30 re f*"),
        format!("{secret} /Clear gs 60 590 200 30 re f"),
        // Two sides of a cell's border, as a path that is left open.
        format!("{secret} 61 590 m 60 590 l 60 620 l 260 620 l 259 619 l 61 619 l f"),
        format!("{secret} 259 619 m 260 620 l 260 590 l 60 590 l 61 591 l 259 591 l f"),
    ];
    for page in showing {
        assert_eq!(read(&Pdf::of(&[&page]).bytes()).text, "Secret", "{page}");
    }
}

#[test]
fn bookmarks_are_the_outline_even_in_a_circle() {
    let mut pdf = Pdf::of(&[&lines(72, 700, &["Cover"]), &report()]);
    pdf.catalog = "/Outlines<</First 4 0 R>>/Names<</Dests<</Names[(kit)[12 0 R/Fit]]>>>>".into();
    pdf.objects = vec![
        "<</Title<FEFF00C9007400E9>/Dest[10 0 R/Fit]/First 5 0 R>>".into(),
        "<</Title(1.1 What to bring)/A<</S/GoTo/D(kit)>>/Next 4 0 R>>".into(),
    ];
    let expected = [
        (1, "Été", "<!-- page 1 -->"),
        (2, "1.1 What to bring", "## What to bring"),
    ];
    assert_eq!(outline(&read(&pdf.bytes())), expected);
}

#[test]
fn the_second_reader_takes_a_font_that_the_first_cannot_load() {
    let mut pdf = Pdf::of(&["BT /Odd 10 Tf 72 700 Td (Mar\\351e haute) Tj ET"]);
    pdf.fonts = format!(
        "/Odd <</Subtype/Type9/BaseFont/Odd/Encoding/WinAnsiEncoding/FirstChar 32/LastChar 255/Widths[{}]>>",
        "500 ".repeat(224)
    );
    assert_eq!(read(&pdf.bytes()).text, "Marée haute");
}

#[test]
fn a_damaged_file_gives_its_text_or_says_so() {
    let file = Pdf::of(&[&lines(72, 700, &["Tide tables"])]).bytes();
    assert_eq!(read(&file[..file.len() - 20]).text, "Tide tables");
    assert!(
        matches!(refusal(&file[..40]), ExtractError::Failed(message) if message.contains("damaged"))
    );
}

#[test]
fn symbol_fonts_give_their_signs() {
    let dose = "BT /Text 10 Tf 72 700 Td (50 ) Tj /Signs 10 Tf (m) Tj /Text 10 Tf (g) Tj ET";
    let mut pdf = Pdf::of(&[dose]);
    pdf.fonts = "/Signs <</Subtype/Type1/BaseFont/Symbol>>".into();
    assert!(matches!(&*read(&pdf.bytes()).text, "50 µg" | "50 μg"));

    let mut pdf = drawn("\u{f06d}");
    pdf.fonts = pdf.fonts.replace("Absent", "OpenSymbol");
    pdf.pages[0] = format!("/Span <</ActualText(m)>> BDC {} EMC", pdf.pages[0]);
    pdf.fonts = pdf.fonts.replace("/CIDSystemInfo", "/DW 576/CIDSystemInfo");
    assert_eq!(read(&pdf.bytes()).text, "µ");

    for (typed, width, signs) in [("m£4", 576, "µ≤4"), ("ü", 786, "✓")] {
        let mut pdf = drawn(typed);
        let fonts = pdf.fonts.replace("Absent", "OpenSymbol");
        pdf.fonts = fonts.replace("/CIDSystemInfo", &format!("/DW {width}/CIDSystemInfo"));
        assert_eq!(read(&pdf.bytes()).text, signs);
    }

    for (font, private, signs) in [
        ("ABCDEF+SymbolMT", "\u{f0a3}\u{f0b1}", "≤±"),
        ("Wingdings-Regular", "\u{f0fc}\u{f0fb}", "✓✗"),
        // Old-style figures, in any font.
        ("Serif", "\u{f734}\u{f732}", "42"),
        ("Serif", "12\u{e001}5", "12\u{fffd}5"),
    ] {
        let mut pdf = drawn(private);
        pdf.fonts = pdf.fonts.replace("Absent", font);
        assert_eq!(read(&pdf.bytes()).text, signs);
    }
}

#[test]
fn a_font_that_names_no_characters_is_read_only_if_its_codes_spell_words() {
    let sentence = "The harbour opens at 6 and closes at sunset.";
    let page = |code: fn(u8) -> u8| {
        let codes: Vec<u8> = sentence.bytes().flat_map(|byte| [0, code(byte)]).collect();
        let mut pdf = Pdf::of(&[&wide(&codes, 72, 700)]);
        pdf.fonts = cjk_font("Identity-H", "Identity");
        pdf.bytes()
    };
    assert_eq!(read(&page(|byte| byte - 29)).text, sentence);
    let error = refusal(&page(|byte| byte - 28));
    assert!(error.to_string().contains("needs OCR"), "{error}");
}

#[test]
fn a_stream_that_is_compressed_twice_is_read_if_small_and_refused_if_large() {
    use std::io::Write;

    let deflate = |data: Vec<u8>| {
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(&data).unwrap();
        encoder.finish().unwrap()
    };
    let file = |padding: usize| {
        let mut content = lines(72, 700, &["Tide tables"]).into_bytes();
        content.resize(content.len() + padding, b' ');
        let data = deflate(deflate(content));
        let blank = "?".repeat(data.len());
        let mut pdf = Pdf::of(&["/Form Do"]);
        let entries = "/Subtype/Form/BBox[0 0 612 792]/Filter [/FlateDecode /Fl]";
        pdf.objects = vec![stream(entries, &blank)];
        let mut bytes = pdf.bytes();
        let start = bytes.iter().position(|&byte| byte == b'?').unwrap();
        bytes[start..start + data.len()].copy_from_slice(&data);
        bytes
    };
    assert_eq!(read(&file(1000)).text, "Tide tables");
    let error = refusal(&file(17 << 20));
    assert!(
        error.to_string().contains("compressed more than once"),
        "{error}"
    );
}
