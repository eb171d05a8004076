//! Small office files that ask for much, and damaged ones.

use fetch_guard_extract::Mode;

use super::text_of;
use crate::fixtures::binary::*;
use crate::fixtures::doc::doc_report;
use crate::fixtures::office::*;
use crate::fixtures::ppt::ppt_report;
use crate::fixtures::rtf::RTF_REPORT;
use crate::{read, refusal, served};

fn block(rows: u32, columns: u32, text: &str) -> String {
    format!(
        "<table-row number-rows-repeated='{rows}'><table-cell number-columns-repeated='{columns}'><p>{text}</p></table-cell></table-row>"
    )
}

#[test]
fn a_far_cell_costs_only_its_text() {
    let far = "<table-row><table-cell number-columns-repeated='4000000000'/><table-cell value-type='float' value='7'/></table-row>";
    let ods = ods(
        "",
        &[
            block(1, 1, "5"),
            block(4_000_000_000, 16_384, ""),
            far.into(),
        ]
        .concat(),
    );
    let number = |row, column, value: usize| {
        biff(
            0x27E,
            &[&shorts(&[row, column, 0]), &longs(&[value << 2 | 2])],
        )
    };
    let xls = xls(0x0600, &[], &[number(0, 0, 5), number(65_535, 65_535, 7)]);
    let number = |row, column, value: usize| {
        [
            xlsb_record(0, &[&longs(&[row, 0, 0])]),
            xlsb_record(2, &[&longs(&[column, 0, value << 2 | 2])]),
        ]
        .concat()
    };
    let xlsb = xlsb(&[number(0, 0, 5), number(4_000_000_000, 4_000_000_000, 7)]);
    for file in [zipped(&ods), compound(&xls), zipped(&xlsb)] {
        assert_eq!(
            read(&file).text,
            "## Ports\n\n| 5 | |\n| --- | --- |\n| | 7 |"
        );
    }
}

#[test]
fn repeated_cells_are_given_up_to_a_limit() {
    assert_eq!(
        text_of(&ods("", &block(2, 2, "x"))),
        "## Ports\n\n| x | x |\n| --- | --- |\n| x | x |"
    );
    let error = refusal(&zipped(&ods("", &block(1_000_000, 16_384, "x"))));
    assert!(error.to_string().contains("repeats more than"), "{error}");
    let error = refusal(&zipped(&ods("", &block(1000, 1000, &"x".repeat(1000)))));
    assert!(error.to_string().contains("128 MiB of text"), "{error}");
}

#[test]
fn a_diagonal_of_cells_is_listed_by_place() {
    let row = |index| {
        format!(
            "<table-row><table-cell number-columns-repeated='{index}'/><table-cell><p>{index}</p></table-cell></table-row>"
        )
    };
    let text = text_of(&ods("", &String::from_iter((1..=2000).map(row))));
    assert!(
        text.contains("| AA26 | 26 |") && text.len() < 40_000,
        "{}",
        text.len()
    );
}

#[test]
fn deep_or_cut_off_rtf_is_refused() {
    let deep = format!("{{\\rtf1{}", "{".repeat(100_000));
    assert!(
        refusal(deep.as_bytes())
            .to_string()
            .contains("nests groups")
    );
    assert!(
        refusal(&RTF_REPORT.as_bytes()[..500])
            .to_string()
            .contains("cut short")
    );
}

#[test]
fn damage_anywhere_gives_text_or_an_error() {
    let bytes = |parts: Parts| {
        parts
            .into_iter()
            .map(|(name, text)| (name, text.into_bytes()))
            .collect()
    };
    type Pack = fn(&Streams) -> Vec<u8>;
    let files: [(Streams, Pack); 6] = [
        (doc_report(), compound),
        (ppt_report(), compound),
        (xls_report(), compound),
        (xlsb_report(), |parts| zipped(parts)),
        (bytes(ods_report()), |parts| zipped(parts)),
        (vec![("", RTF_REPORT.into())], |parts| parts[0].1.clone()),
    ];
    let mut random = fastrand::Rng::with_seed(11);
    for (streams, pack) in files {
        let mut readable = 0;
        for _ in 0..100 {
            let mut damaged = streams.clone();
            let (_, stream) = &mut damaged[random.usize(..streams.len())];
            for _ in 0..random.usize(1..4) {
                let place = random.usize(..stream.len());
                stream[place] = random.choice(*b"\0\x01\x7f\x80\xff9-{}\\").unwrap();
            }
            if let Ok(extracted) = served(&pack(&damaged), None, Mode::Main) {
                readable += 1;
                let mut offsets = extracted.headings.iter().map(|heading| heading.offset);
                assert!(offsets.all(|offset| extracted.text.is_char_boundary(offset)));
            }
        }
        assert!(readable > 5, "{readable}");
    }
}
