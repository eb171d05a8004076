//! Tables without a full grid.

use super::{LEFT, text_of};
use crate::fixtures::pdf::{Pdf, lines, set};
use crate::read;

/// A `/` stands where a cell wraps.
const PORTS: [[&str; 3]; 5] = [
    ["Port", "Approach", "Depth"],
    [
        "North Quay/of Oban",
        "Keep the green buoy/to starboard until/the light",
        "12.5",
    ],
    ["Brest", "Open water", "9.0"],
    ["Wick", "Wait for the pilot at/the outer mark", "4.2"],
    ["Little Haven/and its creek", "Dries out", "0.5"],
];
const COLUMNS: [usize; 3] = [72, 150, 270];

fn markdown<const N: usize>(rows: &[[&str; N]]) -> String {
    let line =
        |row: &[&str; N]| format!("| {} |", row.join(" | ").replace('/', " ")).replace("  ", " ");
    let mut lines: Vec<String> = rows.iter().map(line).collect();
    lines.insert(1, line(&["---"; N]));
    lines.join("\n")
}

#[derive(Clone, Copy, Debug, Default)]
struct Look {
    /// 0 at the top of its row, 1 in the middle and 2 at the bottom.
    alignment: usize,
    padding: usize,
    is_ruled: bool,
    is_drawn_by_line: bool,
}

fn draw(rows: &[[&str; 3]], mut top: usize, look: Look) -> String {
    let mut page = String::new();
    for row in rows {
        let height = |cell: &str| cell.split('/').count();
        let tallest = row.map(height).into_iter().max().unwrap();
        let font = if *row == PORTS[0] { "Bold" } else { "Text" };
        let mut placed = Vec::new();
        for (cell, x) in row.iter().zip(COLUMNS).filter(|(cell, _)| !cell.is_empty()) {
            let y = top - 6 * look.alignment * (tallest - height(cell));
            let cell_lines = cell.split('/').enumerate();
            placed.extend(cell_lines.map(|(index, text)| (x, y - 12 * index, text)));
        }
        if look.is_drawn_by_line {
            placed.sort_by_key(|&(x, y, _)| (usize::MAX - y, x));
        }
        page.extend(placed.iter().map(|&(x, y, text)| set(font, 10, x, y, text)));
        top -= 12 * tallest + look.padding;
        if look.is_ruled {
            page += &format!("70 {0} m 310 {0} l S\n", top + 9 + look.padding / 2);
        }
    }
    page
}

#[test]
fn wrapped_cells_keep_their_rows_however_they_are_set() {
    for (padding, is_ruled) in [(0, false), (6, false), (6, true)] {
        for (alignment, is_drawn_by_line) in [(0, false), (1, false), (2, false), (0, true)] {
            let look = Look {
                alignment,
                padding,
                is_ruled,
                is_drawn_by_line,
            };
            let page = lines(72, 740, &LEFT[..2]) + &draw(&PORTS, 700, look);
            let expected = format!("{}\n\n{}", LEFT[..2].join(" "), markdown(&PORTS));
            assert_eq!(text_of(&page), expected, "{look:?}");
        }
    }
}

/// Figures that end at `right`, give or take `wobble` from row to row.
fn figures<const N: usize>(rows: &[[&str; N]], right: [f32; N], wobble: f32) -> String {
    let mut page = String::new();
    for (index, row) in rows.iter().enumerate() {
        for (text, right) in row.iter().zip(right) {
            let x = right - 5.56 * text.len() as f32 + wobble * (index % 3) as f32;
            page += &format!(
                "BT /Text 10 Tf {x} {} Td ({text}) Tj ET\n",
                700 - 14 * index
            );
        }
    }
    page
}

#[test]
fn close_sparse_and_uneven_columns_keep_each_value_under_its_header() {
    let rows = [
        ["2021", "2022", "2023", "2024"],
        ["15", "7301245", "8800112", "40"],
        ["16", "", "75", ""],
        ["17", "92", "", "6120500"],
        ["18", "310", "4", "77"],
    ];
    assert_eq!(
        text_of(&figures(&rows, [100.0, 142.0, 184.0, 226.0], 0.0)),
        markdown(&rows)
    );
    assert_eq!(
        text_of(&figures(&rows, [100.0, 160.0, 220.0, 280.0], 2.5)),
        markdown(&rows)
    );
}

#[test]
fn rows_that_share_a_ruled_box_stay_apart() {
    let rows = [["2023", "2024"], ["15", "16"], ["25", "26"], ["35", "36"]];
    let grid = "60 652 120 60 re 60 696 m 180 696 l 60 668 m 180 668 l 120 652 m 120 712 l S";
    assert_eq!(
        text_of(&(figures(&rows, [110.0, 170.0], 0.0) + grid)),
        markdown(&rows)
    );
}

#[test]
fn a_table_beside_a_column_of_prose_takes_none_of_it() {
    let look = Look::default();
    let page = draw(&PORTS, 700, look) + &lines(340, 700, &[LEFT, LEFT].concat());
    let text = text_of(&page);
    assert!(
        text.starts_with(&(markdown(&PORTS) + "\n\nThe moon")),
        "{text}"
    );
}

#[test]
fn a_numbered_list_is_no_table() {
    let item = |(index, text): (usize, &&str)| {
        let y = 700 - 16 * index;
        lines(72, y, &[&format!("1.{index}")]) + &lines(110, y, &[text])
    };
    let items = ["Check the chart", "Check the tide", "Cast off"];
    let text = text_of(&items.iter().enumerate().map(item).collect::<String>());
    assert!(
        !text.contains('|') && text.contains("1.2 Cast off"),
        "{text}"
    );
}

#[test]
fn a_table_that_runs_over_a_page_keeps_its_header_and_its_split_row() {
    let look = Look {
        padding: 6,
        ..Look::default()
    };
    let cut = ["Leith", "Call the harbour office", "7.1"];
    let first = draw(&[&PORTS[..], &[cut]].concat(), 260, look);
    let whole = [
        &PORTS[..],
        &[["Leith", "Call the harbour office before noon", "7.1"]],
    ]
    .concat();
    let later = [
        ["Ayr", "Open water", "5.0"],
        ["Troon", "Dredged", "6.5"],
        ["Largs", "Narrow", "3.0"],
    ];
    let expected = format!(
        "<!-- page 1 -->\n\n{}\n\n<!-- page 2 -->\n\n{}",
        markdown(&whole),
        markdown(&[&PORTS[..1], &later].concat())
    );
    let rest = [&[["", "before noon", ""]][..], &later].concat();
    for header in [&PORTS[..1], &[]] {
        let second = draw(&[header, &rest].concat(), 740, look);
        assert_eq!(read(&Pdf::of(&[&first, &second]).bytes()).text, expected);
    }
}

/// Cells that line up in no way, tagged as `rows` says.
fn tagged(rows: &[&[usize]]) -> String {
    let cells = [
        (72, 700, "Port"),
        (300, 700, "Depth"),
        (160, 620, "Oban"),
        (400, 620, "9.0"),
    ];
    let section =
        |(id, (x, y, text))| format!("/P <</MCID {id}>> BDC {} EMC\n", lines(x, y, &[text]));
    let mut pdf = Pdf::of(&[&cells
        .into_iter()
        .enumerate()
        .map(section)
        .collect::<String>()]);
    let row = |ids: &&[usize]| {
        let cells: String = ids
            .iter()
            .map(|id| format!("<</S/TD/K<</S/P/K {id}>>>>"))
            .collect();
        format!("<</S/TR/K[{cells}]>>")
    };
    let rows: String = rows.iter().map(row).collect();
    pdf.catalog = "/StructTreeRoot<</K 4 0 R>>".into();
    pdf.objects = vec![format!(
        "<</S/Document/K[<</S/Table/Pg 10 0 R/K[{rows}]>> 4 0 R]>>"
    )];
    read(&pdf.bytes()).text
}

#[test]
fn tags_make_a_table_only_where_the_page_bears_them_out() {
    assert_eq!(
        tagged(&[&[0, 1], &[2, 3]]),
        markdown(&[["Port", "Depth"], ["Oban", "9.0"]])
    );
    let upside_down: &[&[usize]] = &[&[2, 3], &[0, 1]];
    let ragged: &[&[usize]] = &[&[0, 1], &[3]];
    for rows in [upside_down, ragged] {
        let text = tagged(rows);
        assert!(!text.contains('|') && text.contains("Oban 9.0"), "{text}");
    }
}

#[test]
fn however_words_and_lines_are_scattered_each_word_appears_once() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..60 {
        let (mut page, mut words) = (String::new(), Vec::new());
        let (pitch, leading) = (random.usize(45..90), random.usize(6..24));
        let mut places: Vec<_> = (0..60).map(|at| (at % 5, at / 5)).collect();
        match random.u8(..3) {
            0 => places.sort_unstable(),
            1 => random.shuffle(&mut places),
            _ => {}
        }
        for (column, row) in places {
            let (x, y) = (72 + pitch * column + random.usize(..4), 700 - leading * row);
            if random.u8(..4) > 0 {
                let lead = ["w", "W", "7"][random.usize(..3)];
                words.push(format!("{lead}{}z", 100 + words.len()));
                page += &set("Text", random.u32(9..11), x, y, &words[words.len() - 1]);
            }
            match random.u8(..12) {
                0 => page += &format!("60 {0} m 560 {0} l S\n", y - 3),
                1 => page += &format!("{0} 400 m {0} 720 l S\n", x - 5),
                _ => {}
            }
        }
        let text = text_of(&page);
        for word in &words {
            assert_eq!(
                text.matches(word).count(),
                1,
                "{word} in\n{text}\nfrom\n{page}"
            );
        }
    }
}

/// Each cell at its `x`, row by row, in one font.
fn placed(font: &str, rows: &[&[(usize, &str)]]) -> String {
    let row = |(index, cells): (usize, &&[(usize, &str)])| {
        let cells = cells
            .iter()
            .map(|&(x, text)| set(font, 10, x, 700 - 14 * index, text));
        cells.collect::<String>()
    };
    rows.iter().enumerate().map(row).collect()
}

#[test]
fn accounts_keep_their_signs_and_their_sections() {
    let page = placed(
        "Text",
        &[
            &[(72, "Item"), (180, "2024"), (240, "2023")],
            &[
                (72, "Dues"),
                (150, "$"),
                (186, "310"),
                (210, "$"),
                (246, "280"),
            ],
            &[(72, "Costs that the town has agreed to")],
            &[(72, "Dredging"), (191, "95"), (251, "88")],
        ],
    );
    let rows = [
        ["Item", "2024", "2023"],
        ["Dues", "$ 310", "$ 280"],
        ["Costs that the town has agreed to", "", ""],
        ["Dredging", "95", "88"],
    ];
    assert_eq!(text_of(&page), markdown(&rows));
}

#[test]
fn a_typewritten_report_keeps_its_empty_cells() {
    let page = placed(
        "Mono",
        &[
            &[(72, "Pilot"), (150, "Debit"), (230, "Credit")],
            &[(72, "Inner"), (150, "20.00")],
            &[(72, "Outer"), (230, "90.00")],
            &[(72, "Total"), (150, "20.00"), (230, "90.00")],
        ],
    );
    assert!(text_of(&page).contains("| Inner | 20.00 | |\n| Outer | | 90.00 |"));
}

#[test]
fn a_label_that_is_centred_on_its_rows_leads_the_first() {
    let row = |y, port, depth| lines(150, y, &[port]) + &lines(230, y, &[depth]);
    let page = [
        lines(72, 700, &["Coast"]),
        row(700, "Port", "Depth"),
        lines(72, 672, &["West"]),
        row(686, "Oban", "9.0"),
        row(672, "Ayr", "5.0"),
        row(658, "Troon", "6.5"),
    ];
    assert!(text_of(&page.concat()).contains("| West | Oban | 9.0 |\n| | Ayr |"));
}

#[test]
fn a_title_in_the_top_box_is_the_caption() {
    let rows = [["Port", "Tide", "Depth"], ["Oban", "High", "9.0"]];
    let cells = rows.map(|row| [(72, row[0]), (132, row[1]), (192, row[2])]);
    let grid = "68 668 180 42 re 68 696 m 248 696 l 68 682 m 248 682 l
        128 668 m 128 696 l 188 668 m 188 696 l S";
    let page = placed("Text", &[&[(140, "Soundings")], &cells[0], &cells[1]]) + grid;
    assert_eq!(text_of(&page), format!("Soundings\n\n{}", markdown(&rows)));
}
