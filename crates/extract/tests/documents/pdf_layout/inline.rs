//! Raised, lowered and struck text.

use super::text_of;
use crate::fixtures::pdf::{lines, set};

/// `middle` is set in `size`, and `rise` points above the words on either side.
fn shifted(before: &str, middle: &str, after: &str, size: u32, rise: i32) -> String {
    text_of(&format!(
        "BT /Text 10 Tf 72 700 Td ({before}) Tj /Text {size} Tf {rise} Ts ({middle}) Tj
        /Text 10 Tf 0 Ts ({after}) Tj ET"
    ))
}

#[test]
fn raised_and_lowered_digits_never_join_a_number() {
    assert_eq!(shifted("10", "6", " cells", 7, 4), "10^6 cells");
    assert_eq!(shifted("10", "-12", " m", 7, 4), "10^-12 m");
    assert_eq!(shifted("10", "6", " cells", 10, 4), "10^6 cells");
    assert_eq!(shifted("45", "2,3", " nests", 7, 4), "45^(2,3) nests");
    assert_eq!(shifted("x", "2", "3 more", 7, 4), "x^(2)3 more");
    assert_eq!(shifted("", "2", "40 were seen", 7, 4), "^2 40 were seen");
    assert_eq!(shifted("H", "2", "O", 7, -2), "H₂O");
    assert_eq!(shifted("101", "2", " is five", 7, -2), "101_2 is five");
    assert_eq!(shifted("the 4", "th", " day", 7, 4), "the 4th day");
    assert_eq!(shifted("10", "6", " cells", 7, 0), "106 cells");
    assert_eq!(shifted("10", "2n", " cells", 7, 4), "10^(2n) cells");
    assert_eq!(shifted("at 25", "o", "C", 7, 4), "at 25^(o)C");
}

#[test]
fn a_numerator_is_no_power() {
    let fraction = |whole: &str| {
        text_of(&format!(
            "BT /Text 10 Tf 72 700 Td ({whole}) Tj /Text 6 Tf 4 Ts (3) Tj /Text 10 Tf 0 Ts (/) Tj
            /Text 6 Tf (8) Tj /Text 10 Tf ( inch bolts) Tj ET"
        ))
    };
    assert_eq!(fraction("Use "), "Use 3/8 inch bolts");
    assert_eq!(fraction("Use 1"), "Use 1 3/8 inch bolts");
    assert_eq!(shifted("10", "6", "/5 cells", 7, 4), "10^6/5 cells");
}

#[test]
fn an_exponent_that_is_drawn_last_finds_its_place() {
    let page = lines(72, 700, &["10"])
        + &lines(90, 700, &["cells"])
        + &lines(72, 600, &["Later"])
        + &set("Text", 7, 83, 704, "6");
    assert_eq!(text_of(&page), "10^6 cells\n\nLater");
}

#[test]
fn a_line_through_words_strikes_them_out_and_other_lines_do_not() {
    // The first number lies between 93 and 110.
    let with = |line: &str| text_of(&(lines(72, 700, &["Pay: 120 95 euros"]) + line));
    for strike in ["95 703 m 112 703 l S", "95 702.6 17 0.6 re f"] {
        assert_eq!(with(strike), "Pay: ~~120~~ 95 euros");
    }
    let underline = "95 698.5 m 112 698.5 l S";
    let overline = "95 708 m 112 708 l S";
    let chart_line = "20 703 m 400 703 l S";
    for line in [underline, overline, chart_line] {
        assert_eq!(with(line), "Pay: 120 95 euros");
    }
}

#[test]
fn a_strike_goes_on_over_a_wrapped_line() {
    let words = ["Members may moor at the outer quay for", "two nights."];
    let page = lines(72, 700, &words) + "72 703 m 253 703 l 72 691 m 121 691 l S";
    assert_eq!(text_of(&page), format!("~~{}~~", words.join(" ")));
}
