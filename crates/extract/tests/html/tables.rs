//! Each value stays under its header, in tables and in what is laid out as one.

use crate::check;

const PLANS: &str =
    "| Plan | Free | Pro |\n| --- | --- | --- |\n| Export | ✗ | ✓ |\n| Seats | 1 | 5 |";

#[test]
fn rows_and_captions_come_in_the_order_that_they_are_drawn() {
    check(&[
        (
            "<table><tfoot><tr><td>Sum<td>3<tbody><tr><td>x<td>3<thead><tr><th>a<th>b</thead><caption>1. Costs</table>",
            "1\\. Costs\n\n| a | b |\n| --- | --- |\n| x | 3 |\n| Sum | 3 |",
        ),
        (
            "<figure><div><table><tr><th>a<th>b<tr><td>1<td><ol type=a><li>x<li>y</ol></table></div><figcaption>Costs</figcaption></figure>",
            "Costs\n\n| a | b |\n| --- | --- |\n| 1 | a. x<br>b. y |",
        ),
    ]);
}

#[test]
fn hidden_rows_and_columns_move_no_value() {
    let expected = "| a | c |\n| --- | --- |\n| 1 | 3 |";
    let rows = "<tr><th>a<th>b<th>c<tr><td>1<td>2<td>3<tr hidden><td>7<td>8<td>9</table>";
    check(&[
        (
            &format!("<style>tr>:nth-child(2){{display:none}}</style><table>{rows}"),
            expected,
        ),
        (
            &format!("<table><col><col style='visibility:collapse'>{rows}"),
            expected,
        ),
        (
            "<table><tr><th class=sr-only>a<th>b<th>c<tr><td>1<td style='opacity:0'>2<td>3</table>",
            "| | b | c |\n| --- | --- | --- |\n| 1 | | 3 |",
        ),
    ]);
}

#[test]
fn aria_roles_make_a_table() {
    check(&[(
        "<div role=grid><div role=row><span role=columnheader>a</span><span role=columnheader>b</span></div>\
         <div role=rowgroup><div role=row><div>5</div><div role=gridcell>49</div></div></div></div>",
        "| a | b |\n| --- | --- |\n| 5 | 49 |",
    )]);
}

#[test]
fn icons_answer_in_tables_and_grids() {
    for [no, yes] in [
        ["<i class='fa fa-times'></i>", "<i class='fa fa-check'></i>"],
        [
            "<svg><use href='#icon-close'/></svg>",
            "<svg><title>Included</title></svg>",
        ],
        ["<img src=/i/cross.svg>", "<img src=a.png alt=Tick>"],
        [
            "<span class=material-icons>close</span>",
            "<span class=material-icons>done</span>",
        ],
        [
            "<style>.n::before{content:'\\2717'}.y:after{content:'✔'}</style><b class=n></b>",
            "<b class=y></b>",
        ],
        [
            "<svg><path d='M6 18L18 6M6 6l12 12'/></svg>",
            "<svg><polyline points='20 6 9 17 4 12'/></svg>",
        ],
    ] {
        let rows = [
            ["Plan", "Free", "Pro"],
            ["Export", no, yes],
            ["Seats", "1", "5"],
        ];
        let page = |outer: &str, row: &str, cell: &str| {
            let cells = |cells: [&str; 3]| {
                cells
                    .map(|text| format!("<{cell}>{text}</{cell}>"))
                    .concat()
            };
            let wrap = |cells: String| {
                if row.is_empty() {
                    cells
                } else {
                    format!("<{row}>{cells}</{row}>")
                }
            };
            format!("<{outer}>{}</{outer}>", rows.map(cells).map(wrap).concat())
        };
        check(&[
            (&page("table", "tr", "td"), PLANS),
            (&page("div", "div", "div"), PLANS),
            (&page("div", "", "div"), PLANS),
        ]);
    }
}

#[test]
fn icons_answer_in_lines_and_lists_but_decoration_stays_out() {
    let (yes, no) = ("<i class=icon-check></i>", "<i class=icon-x></i>");
    check(&[
        (
            &format!("<div><div>Export</div><div>{no}</div><div>{yes}</div></div>"),
            "Export ✗ ✓",
        ),
        (
            &format!("<ul><li>{yes}Mail<li><div>{no}</div><p>Calls</ul>"),
            "- ✓ Mail\n- ✗ Calls",
        ),
        (
            &format!("<ul><li>{yes}Mail<li>{yes}Calls</ul>"),
            "- Mail\n- Calls",
        ),
        (
            &format!("<ul><li>Red{no}<li>Blue<button>{no}</button><li>Tan{no}</ul>"),
            "- Red\n- Blue\n- Tan",
        ),
    ]);
}

#[test]
fn an_icon_without_a_name_is_marked_as_unread_where_a_value_is_due() {
    check(&[(
        "<table><tr><th><th>a<th>b<tr><td><svg></svg><td>1<td><svg><path d='M0 0h9'/></svg></table>",
        "| a | b |\n| --- | --- |\n| 1 | [icon] |",
    )]);
}
