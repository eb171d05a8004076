//! Reading order and structure in PDFs.

mod inline;
mod tables;

use fetch_guard_extract::Mode;

use crate::fixtures::pdf::{Pdf, lines, report, set};
use crate::{notes, outline, read, served};

const LEFT: [&str; 4] = [
    "The moon pulls the sea toward itself, and",
    "the water follows it round the earth in a",
    "long, low wave. Where that wave meets a",
    "coast, the water piles up and then drains",
];
const RIGHT: [&str; 4] = [
    "away again. The sun pulls too, though less",
    "strongly, and when both pull in one line",
    "the range is at its greatest. Sailors call",
    "these the spring tides, in any season.",
];

fn text_of(page: &str) -> String {
    read(&Pdf::of(&[page]).bytes()).text
}

#[test]
fn headings_paragraphs_lists_code_and_tables() {
    let expected = "# Tide tables\n\n\
        The harbour office prints a new table each year, and an extraordinary tide gets a line of \
        its own. Readers who are self-employed may ask for a copy.\n\n\
        ## What to bring\n\n- A chart\n  - A recent one\n- A watch\n\n\
        ```\nif tide.is_high:\n    sail()\n```\n\n\
        | Port | Depth |\n| --- | --- |\n| Brest | 12 m |\n| Oban | 9 m |";
    assert_eq!(text_of(&report()), expected);
}

#[test]
fn columns_are_read_in_order_however_they_were_drawn() {
    let (left, right) = (lines(72, 680, &LEFT), lines(300, 680, &RIGHT));
    let across = left
        .lines()
        .zip(right.lines())
        .flat_map(|(a, b)| [a, "\n", b, "\n"])
        .collect();
    let title = set("Bold", 24, 72, 720, "Why the sea rises and falls each day");
    let expected = format!(
        "# Why the sea rises and falls each day\n\n{} {}",
        LEFT.join(" "),
        RIGHT.join(" ")
    );
    for body in [left.clone() + &right, right + &left, across] {
        assert_eq!(text_of(&(title.clone() + &body)), expected);
        assert_eq!(text_of(&(body + &title)), expected);
    }
}

#[test]
fn an_unruled_table_keeps_its_rows_however_it_was_drawn() {
    let (ports, depths) = (
        lines(72, 700, &["Port", "Brest", "Oban"]),
        lines(200, 700, &["Depth", "12.5", "9.0"]),
    );
    let across = ports
        .lines()
        .zip(depths.lines())
        .flat_map(|(a, b)| [a, "\n", b, "\n"])
        .collect();
    for page in [ports + &depths, across] {
        assert_eq!(
            text_of(&page),
            "| Port | Depth |\n| --- | --- |\n| Brest | 12.5 |\n| Oban | 9.0 |"
        );
    }
}

#[test]
fn a_forms_values_stand_beside_their_labels() {
    let page = lines(72, 700, &["Vessel:", "Master:"]) + &lines(200, 700, &["Heron", "Unknown"]);
    assert_eq!(text_of(&page), "Vessel: Heron\nMaster: Unknown");
}

#[test]
fn a_hyphen_stays_where_the_document_spells_the_word_with_one() {
    let page = lines(
        72,
        700,
        &[
            "A deep-water berth is dear, and the only other deep-",
            "water berth is far away.",
        ],
    );
    assert!(text_of(&page).contains("other deep-water berth"));
}

#[test]
fn an_address_keeps_the_hyphen_that_it_wraps_at() {
    let words = [
        "The timetables are at https://example.org/time-",
        "tables/spring for all to read.",
    ];
    let text = text_of(&lines(72, 700, &words));
    assert!(text.contains("/time-tables/spring"), "{text}");
}

#[test]
fn an_item_with_a_bare_number_starts_its_own_line() {
    let page = lines(72, 700, &["3 Pay the harbour dues at the office, which is"])
        + &lines(86, 688, &["open on all the weekdays from nine until five."])
        + &lines(72, 676, &["4 Boats may then leave."]);
    let text = text_of(&page);
    assert!(text.ends_with("five.\n4 Boats may then leave."), "{text}");
}

#[test]
fn words_are_found_without_spaces_and_doubled_text_is_single() {
    assert_eq!(
        text_of("BT /Text 10 Tf 72 700 Td [(Hi) 20 (gh) -280 (water)] TJ ET"),
        "High water"
    );
    assert_eq!(
        text_of("BT /Text 10 Tf 2 Tc 72 700 Td (HIGH WATER) Tj ET"),
        "HIGH WATER"
    );
    assert_eq!(
        text_of(&lines(72, 700, &["High water"]).repeat(2)),
        "High water"
    );
}

#[test]
fn exponents_and_fractions_keep_their_value() {
    assert_eq!(
        text_of("BT /Text 10 Tf 72 700 Td (10) Tj /Text 7 Tf 4 Ts (3) Tj ET"),
        "10^3"
    );
    let half = lines(72, 707, &["1"]) + &lines(72, 693, &["2"]) + "72 702.5 m 77.6 702.5 l S";
    assert_eq!(text_of(&half), "1/2");
}

#[test]
fn turned_text_is_read_along_its_own_lines() {
    let page = format!("0 1 -1 0 800 0 cm {}", lines(72, 700, &LEFT));
    assert_eq!(text_of(&page), LEFT.join(" "));
}

#[test]
fn pages_are_marked_and_running_heads_appear_once() {
    let page = |number: usize| {
        lines(72, 760, &["Harbour almanac"])
            + &lines(72, 700, &[LEFT, RIGHT].concat())
            + &lines(300, 40, &[&(number + 70).to_string()])
    };
    let file = Pdf {
        pages: (1..=3).map(page).collect(),
        ..Pdf::default()
    }
    .bytes();
    let extracted = read(&file);
    assert_eq!(outline(&extracted)[2], (1, "Page 3", "<!-- page 3 -->"));
    let anchor = &extracted.anchors[2];
    assert_eq!(
        (anchor.id.as_str(), anchor.offset),
        ("page=3", extracted.headings[2].offset)
    );
    assert_eq!(extracted.text.matches("Harbour almanac").count(), 1);
    assert_eq!(extracted.text.matches("spring tides").count(), 3);
    assert!(!extracted.text.contains("72"));
    let full = served(&file, None, Mode::FullPage).unwrap().text;
    assert!(full.matches("Harbour almanac").count() == 3 && full.contains("72"));
}

#[test]
fn text_cannot_imitate_a_notice_or_a_page_marker() {
    let text = text_of(&lines(72, 700, &["<error>Stop</error> <!-- page 9 -->"]));
    assert_eq!(text, "&lt;error>Stop&lt;/error> \\<!-- page 9 -->");
}

#[test]
fn helper_threads_change_nothing() {
    // Whether the font is monospaced shows only on page 10, and each page has other letters.
    let page = |number: usize| {
        let word = if number == 9 { "tide" } else { "wave" };
        let rare = char::from(b'A' + (number % 26) as u8);
        let code = |y| set("Mono", 10, 72, y, &format!("{word} {rare} page {number}"));
        set("Bold", 10, 72, 720, &format!("{rare} side"))
            + &lines(72, 680, &LEFT)
            + &code(500)
            + &code(488)
    };
    let pages: Vec<_> = (0..40).map(page).collect();
    let pdf = Pdf::of(&pages.iter().map(String::as_str).collect::<Vec<_>>()).bytes();
    let alone = served(&pdf, None, Mode::FullPage).unwrap();
    let (before, after) = alone.text.split_once("<!-- page 10 -->").unwrap();
    assert!(
        !before.contains("```") && after.matches("```").count() == 62,
        "{}",
        alone.text
    );

    fetch_guard_extract::start_helper_threads(3).unwrap();
    for _ in 0..5 {
        assert_eq!(served(&pdf, None, Mode::FullPage).unwrap(), alone);
    }
}

#[test]
fn line_numbers_in_a_margin_stay_out_of_sentences() {
    let prose = [LEFT, RIGHT].concat();
    let numbers = ["11", "12", "13", "14", "15", "16", "17", "18"];
    let body = lines(72, 700, &prose);
    // Far from the text, nearly touching it, and on its other side.
    for x in [30, 54, 300] {
        let margin = lines(x, 700, &numbers);
        let pairs = margin.lines().zip(body.lines());
        let across: String = pairs.flat_map(|(a, b)| [a, "\n", b, "\n"]).collect();
        for page in [across, body.clone() + &margin] {
            let extracted = read(&Pdf::of(&[&page]).bytes());
            assert_eq!(extracted.text, prose.join(" "), "{x}");
            assert_eq!(
                notes(&extracted),
                ["Left out the line numbers in the margin."]
            );
        }
    }
    let steps = ["Check the chart and the tide table for the day"; 8];
    let list = text_of(&(lines(54, 700, &numbers) + &lines(72, 700, &steps)));
    assert!(numbers.iter().all(|number| list.contains(number)), "{list}");
}

#[test]
fn words_that_repeat_on_pages_with_little_else_are_content() {
    let page = lines(72, 760, &["Valid on the day of issue only"])
        + &lines(72, 700, &["Ferry", "Adult", "Single", "Deck", "Noon"]);
    let text = read(&Pdf::of(&[&page, &page, &page]).bytes()).text;
    assert_eq!(text.matches("Valid on the day").count(), 3);
}

#[test]
fn a_text_that_splits_no_words_keeps_the_hyphen_of_a_compound() {
    let ending = [
        "They are well known to any crew that sails single-",
        "handed.",
    ];
    let text = text_of(&lines(72, 700, &[&LEFT[..], &RIGHT, &ending].concat()));
    assert!(text.ends_with("single-handed."), "{text}");
}

#[test]
fn part_of_a_line_that_is_drawn_again_for_weight_appears_once() {
    let page =
        lines(72, 700, &["Boats leave at noon"]) + "BT /Text 10 Tf 100.6 700 Td (leave) Tj ET";
    assert_eq!(text_of(&page), "Boats leave at noon");
}

#[test]
fn a_close_tab_parts_numbers_and_letter_spacing_does_not() {
    for (drawn, expected) in [
        ("[(Range 10-20) -119 (30)] TJ", "Range 10-20 30"),
        ("[(The range is 20) -180 (3)] TJ", "The range is 20 3"),
        ("[(Range 20) -50 (30)] TJ", "Range 2030"),
        ("1.15 Tc (2030) Tj", "2030"),
        ("1.15 Tc (20) Tj", "20"),
    ] {
        let page = format!("BT /Text 10 Tf 72 700 Td {drawn} ET");
        assert_eq!(text_of(&page), expected);
    }
}
