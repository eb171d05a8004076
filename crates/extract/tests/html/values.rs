//! Numbers, signs and labels read as a person sees them.

use crate::{check, has_note, main_content};

#[test]
fn raised_and_lowered_text_never_joins_a_number() {
    check(&[
        (
            "10<sup>6</sup>, 10<sup><i>−n</i></sup>, 2<sup> 8 </sup>",
            "10^6, 10^−n, 2 ^8",
        ),
        (
            "x<sup>2</sup>y 2<sup>n+1</sup> 2<sup>2<sup>3</sup></sup>",
            "x^(2)y 2^(n+1) 2^2^3",
        ),
        (
            "45<sup><a href=#n>2</a></sup> 7<a href=#m><sup>3</sup></a>",
            "45[2] 7[3]",
        ),
        ("45<a href=#n>2</a>, see <a href=#n>3</a>", "45[2], see 3"),
        ("9<sup><a href=#n>[4]</a></sup> 4<sup>th</sup>", "9[4] 4th"),
        (
            "H<sub>2</sub>O 101<sub>2</sub> V<sub>max</sub>",
            "H₂O 101_2 V_max",
        ),
        ("$<b>698</b><sup>.50</sup>", "$**698**.50"),
        ("10<sup>−</sup><sup>1</sup><sup>2</sup>", "10^−12"),
        ("1<sup>3</sup>/<sub>4</sub> cups", "1 3/4 cups"),
        ("10<sup>2n</sup> x<sub>i2</sub>", "10^(2n) x_i2"),
        ("<code>2<sup>32</sup></code>", "`2^32`"),
    ]);
}

#[test]
fn struck_text_is_marked_wherever_it_stands() {
    check(&[
        ("<s>120</s>95 euros", "~~120~~ 95 euros"),
        ("was<del>$40</del>now", "was ~~$40~~ now"),
        ("colo<del>u</del>r", "colo~~u~~r"),
        ("<code>n = <del>1</del>2</code>", "`n = ~~1~~2`"),
    ]);
}

#[test]
fn keys_and_the_parts_of_an_endpoint_stay_apart() {
    check(&[
        (
            "<kbd>Ctrl</kbd><kbd>C</kbd> <code>a</code><code>b</code>",
            "`Ctrl` `C` `ab`",
        ),
        (
            "<h2><span class=method>GET</span><span class=path>/tides</span></h2>",
            "## GET /tides",
        ),
    ]);
}

#[test]
fn a_cell_gives_what_its_controls_show() {
    for (controls, shown) in [
        (
            "<input value=12><input type=number value=40> kg",
            "12 40 kg",
        ),
        ("<select><option>S<option selected>M<option>L</select>", "M"),
        ("<select><option>S<option>M</select>", "S M"),
        (
            "1<input type=hidden value=x><input type=password value=x>",
            "1",
        ),
        (
            "1<input hidden value=x><input style='display:none' value=x>",
            "1",
        ),
        (
            "1<input id=a class=sr-only value=x><input style='opacity:0' value=x>",
            "1",
        ),
    ] {
        check(&[(
            &format!("<table><tr><th>a<th>b<tr><td>c<td>{controls}</table>"),
            &format!("| a | b |\n| --- | --- |\n| c | {shown} |"),
        )]);
    }
}

#[test]
fn list_items_have_the_labels_that_a_browser_draws() {
    check(&[
        (
            "<ol reversed><li>a<li>b<ol><li>c</ol><li>d</ol>",
            "3. a\n2. b\n   1. c\n1. d",
        ),
        (
            "<ol reversed start=1><li>a<li>b<li>c</ol>",
            "1. a\n0. b\n- -1. c",
        ),
        ("<ol><li value=7>a<li hidden>b<li>c</ol>", "7. a\n8. c"),
        ("<ol type=a start=26><li>x<li>y</ol>", "- z. x\n- aa. y"),
        (
            "<ol type=I start='4.'><li>x<li type=i>y<li><li>z</ol>",
            "- IV. x\n- v. y\n- VII. z",
        ),
        (
            "<ol type=A><li><pre>x</pre></ol>",
            "- A.\n\n  ```\n  x\n  ```",
        ),
    ]);
}

#[test]
fn styles_raise_lower_strike_and_label_as_tags_do() {
    check(&[
        ("10<span style='vertical-align:super'>6</span>", "10^6"),
        (
            "<style>.n{position:relative;top:-.5em;font-size:75%}</style>45<span class=n>2</span>",
            "45^2",
        ),
        ("<style>i{vertical-align:sub}</style>101<i>2</i>", "101_2"),
        ("$24<small class=align-top>99</small>", "$24.99"),
        (
            "<style>.was{text-decoration:red line-through}</style><p class=was>$40<p>$38",
            "~~$40~~\n\n$38",
        ),
        (
            "<span class=line-through>120</span><span>95</span>",
            "~~120~~ 95",
        ),
        (
            "<table><tr><th>a<th>b<tr style='text-decoration:line-through'><td>1<td>2</table>",
            "| a | b |\n| --- | --- |\n| ~~1~~ | ~~2~~ |",
        ),
        (
            "<style>ol ol{list-style:lower-roman inside}</style><ol><li>a<ol><li>b<li>c</ol></ol>",
            "1. a\n   - i. b\n   - ii. c",
        ),
        (
            "<ul style='list-style-type:decimal'><li>a</ul><hr><ol style='list-style:none'><li>(b)</ol>",
            "1. a\n\n- (b)",
        ),
        (
            "<style>ol{list-style:none}li::before{content:counter(n,upper-alpha)}</style><ol><li>x</ol>",
            "- A. x",
        ),
        (
            "<pre>2<sup>32</sup> <del>a</del>b</pre>",
            "```\n2^32 ~~a~~b\n```",
        ),
    ]);
}

#[test]
fn symbol_fonts_give_their_signs() {
    check(&[
        ("50 <font face=Symbol>m</font>g", "50 µg"),
        (
            "<style>.s{font-family:'Wingdings 2',serif}</style><span class=s><b>P</b></span>",
            "✓",
        ),
        (
            "<span style='font:9pt/1 Symbol'>&#xF0A3; <span style='font:7pt Times'>m</span></span>",
            "≤ m",
        ),
        ("<span style='font-family:Arial,Symbol'>m</span>", "m"),
        (
            "<font face=Symbol>left over from the bullet</font>",
            "left over from the bullet",
        ),
    ]);
}

#[test]
fn neighbouring_boxes_stay_apart_and_one_number_stays_whole() {
    check(&[
        (
            "<div style='display:grid'>7<b>12</b><span>-3</span><span>kg</span></div>",
            "7 **12** -3 kg",
        ),
        (
            "<style>p>span{display:block}</style><p><span>12</span><span>40</span>",
            "12 40",
        ),
        ("<p><span style='display:inline-block'>12</span>40", "12 40"),
        (
            "<p class=d-flex><span>$</span><span>24</span><span>.99</span>",
            "$24.99",
        ),
        (
            "<p><span class=name>cargo</span><span class=type>string</span>",
            "cargo string",
        ),
        (
            "<p><span class=won>12</span><span class=lost>40</span>",
            "12 40",
        ),
        (
            "<p class=flex><span>1.</span><span>25</span><span>.300</span><span>-</span><span>S</span><span>M</span>",
            "1\\. 25 .300 - S M",
        ),
        (
            "<p class=grid><span style='display:contents'><span>1</span><span>2</span></span>",
            "1 2",
        ),
        (
            "<p class=flex><span>4</span><span>1</span><span>,</span><span aria-hidden=true>7</span><span>1</span><span>2</span>",
            "41,712",
        ),
        ("<p>12<svg></svg>40", "12 40"),
        (
            "<style>.a{color:red}</style><p><span class=a>20</span><span class=a>24</span>",
            "2024",
        ),
        ("<p><span>20</span><b>24</b>", "2024"),
    ]);
}

#[test]
fn a_value_and_its_twin_for_screen_readers_are_written_once() {
    check(&[
        (
            "<span class=sr-only>$7.50</span><span aria-hidden=true>$7<sup>50</sup></span>",
            "$7.50",
        ),
        (
            "<span class=away>$7.50</span> <span aria-hidden=true><s>$7.50</s></span>",
            "~~$7.50~~",
        ),
        (
            "<span aria-hidden=true>31</span><span class=away>31 votes</span>",
            "31 votes",
        ),
        (
            "<span aria-hidden=true>31</span><span class=sr-only>31 secrets</span>",
            "31",
        ),
    ]);
}

#[test]
fn raised_cents_get_their_point_and_powers_and_notes_do_not() {
    check(&[
        ("$5<sup>99</sup> each", "$5.99 each"),
        ("<sup>£</sup>1,299<sup>00</sup>", "£1,299.00"),
        ("$5.<sup>25</sup>", "$5.25"),
        (
            "1.299<sup>95</sup> € or 7<sup>50€</sup>",
            "1.299,95 € or 7.50€",
        ),
        ("$10<sup>12</sup>", "$10^12"),
        ("$5.50<sup>99</sup>", "$5.50^99"),
        ("$5<sup><a href=#n>99</a></sup>", "$5[99]"),
        ("5<sup>99</sup> $3", "5^99 $3"),
    ]);
}

#[test]
fn a_filled_form_gives_its_values_and_choices() {
    check(&[
        ("<label>Crew <input type=number value=3></label>", "Crew 3"),
        (
            "<form><label><input type=radio checked>Yes</label><input type=radio id=n><label for=n>No</label></form>",
            "☑ Yes ☐ No",
        ),
        (
            "<select><option>S<option selected>M<option>L</select>",
            "S (selected: M) L",
        ),
        ("Done <progress value=3 max=10></progress>", "Done 3 of 10"),
        ("Full <meter value=.07></meter>", "Full 7%"),
        (
            "Heat <meter value=50 min=10 max=40></meter>",
            "Heat 40 (from 10 to 40)",
        ),
        ("Done <progress value=.3>30%</progress>", "Done 30%"),
        ("Wait <progress></progress>", "Wait"),
        ("<form>Find <input name=q value=tide></form>", "Find"),
        (
            "<form>User <input value=ann><input type=password value=x></form>",
            "User",
        ),
        (
            "<input type=radio id=t checked><label for=t>Tab</label>",
            "Tab",
        ),
        ("Crew <input hidden value=3>", "Crew"),
    ]);
}

#[test]
fn the_main_content_keeps_a_value_with_its_label_or_says_so() {
    let prose = "<p>The harbour office has the booking below, and will hold the berth until noon on the day.".repeat(4);
    let page = main_content(&format!(
        "<main><h1>Booking</h1>{prose}<p>The number of nights that you have booked is <input value=14>{prose}</main>
        <footer><a href=/a>About</a><form>Town <input value=Oban> Year <input value=2031></form></footer>"
    ));
    assert!(page.text.contains("booked is 14"), "{}", page.text);
    assert!(!page.text.contains("Oban") && has_note(&page, "2 filled-in form fields"));
}
