//! Files made to exhaust a reader give text or a typed error.

use fetch_guard_extract::{ExtractError, Mode};

use crate::fixtures::office::*;
use crate::fixtures::pdf::{Pdf, lines, report, stream};
use crate::{read, refusal, served};

const DEEP: usize = 100_000;

fn assert_failed(file: &[u8], cause: &str) {
    let error = refusal(file);
    assert!(
        matches!(&error, ExtractError::Failed(message) if message.contains(cause)),
        "{error:?}"
    );
}

/// Rewrites the size that the archive's directory gives for each part.
fn claiming(size: u32, mut file: Vec<u8>) -> Vec<u8> {
    let entries: Vec<usize> = memchr::memmem::find_iter(&file, b"PK\x01\x02").collect();
    for entry in entries {
        file[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
    }
    file
}

#[test]
fn a_zip_that_expands_to_gigabytes_is_refused_whatever_it_claims() {
    let blank = " ".repeat(1 << 20);
    for parts in [docx(&blank), xlsx(&blank)] {
        assert_failed(
            &claiming(4_000_000_000, zipped(&parts)),
            "expands to more than 256 MiB",
        );
        assert_failed(&claiming(2000, zipped(&parts)), "damaged");
    }
}

#[test]
fn deeply_nested_xml_is_refused() {
    let nested = |name| format!("<{name}>").repeat(DEEP) + &format!("</{name}>").repeat(DEEP);
    assert_failed(&zipped(&docx(&nested("w:tbl"))), "nests elements");
    assert_failed(&zipped(&odt(&nested("text:span"))), "nests elements");
}

#[test]
fn deeply_nested_pdf_objects_give_text_or_an_error() {
    let text = lines(72, 700, &["Tide tables"]);
    for (open, close) in [
        ("[", "]"),
        ("<</A ", ">>"),
        ("(", ")"),
        ("q ", "Q "),
        ("/A BMC ", "EMC "),
    ] {
        let nested = |depth| open.repeat(depth) + &close.repeat(depth);
        let in_page = Pdf::of(&[&format!("{text} {}", nested(DEEP))]);
        assert_eq!(read(&in_page.bytes()).text, "Tide tables");
        // A reader that recovers from damage tries each dictionary afresh, which is slow in a debug
        // build. A tenth as many still overflow a test's stack at 210 bytes a level.
        let depth = if close == ">>" { DEEP / 10 } else { DEEP };
        let in_catalog = Pdf {
            catalog: format!("/Deep {}", nested(depth)),
            ..Pdf::of(&[&text])
        };
        match served(&in_catalog.bytes(), None, Mode::Main) {
            Ok(extracted) => assert_eq!(extracted.text, "Tide tables"),
            Err(error) => assert!(matches!(error, ExtractError::Failed(_)), "{error:?}"),
        }
    }
}

#[test]
fn a_form_that_draws_itself_twice_is_refused() {
    let mut pdf = Pdf::of(&["/Form Do"]);
    pdf.objects = vec![stream("/Subtype/Form/BBox[0 0 9 9]", "/Form Do /Form Do")];
    assert_failed(&pdf.bytes(), "draws more than");
}

#[test]
fn far_corners_and_vast_spans_cost_only_their_text() {
    let corners = format!(
        "<row>{}</row><row>{}</row>",
        text_cell("A1", "near"),
        text_cell("XFD1048576", "far")
    );
    let wide = format!(
        "<w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val='1000000'/></w:tcPr>{}</w:tc></w:tr></w:tbl>",
        paragraph("", "near and far")
    );
    for parts in [
        xlsx(&corners),
        docx(&wide),
        odt("<text:p>near<text:s text:c='2000000000'/>far</text:p>"),
    ] {
        let text = read(&zipped(&parts)).text;
        assert!(
            text.contains("near") && text.contains("far") && text.len() < 1000,
            "{text}"
        );
    }
}

#[test]
fn damage_anywhere_in_a_pdf_leaves_offsets_valid() {
    let file = Pdf::of(&[&report(), &report()]).bytes();
    let mut random = fastrand::Rng::with_seed(7);
    let mut readable = 0;
    for _ in 0..200 {
        let mut damaged = file.clone();
        for _ in 0..8 {
            damaged[random.usize(9..file.len())] = random.choice(*b"09-. /[(<\xff").unwrap();
        }
        if let Ok(extracted) = served(&damaged, None, Mode::Main) {
            readable += 1;
            assert!(
                extracted
                    .headings
                    .iter()
                    .all(|heading| extracted.text.is_char_boundary(heading.offset))
            );
        }
    }
    assert!(readable > 100, "{readable}");
}
