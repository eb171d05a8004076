use fastrand::Rng;
use fetch_guard_extract::{Extracted, Heading};

use super::document::{STRIDE, label};
use super::*;

const WORDS: [&str; 10] = [
    "the",
    "cache",
    "naïve",
    "東京",
    "🦀",
    "e\u{301}",
    "\n",
    "\n\n",
    ". ",
    "λόγος",
];

/// Random sections, where section `n` is titled `Title{n}` and holds the word `needle{n}x` once.
fn random_document(rng: &mut Rng) -> Document {
    let mut extracted = Extracted::default();
    let filler = |rng: &mut Rng| {
        (0..rng.usize(..400))
            .map(|_| WORDS[rng.usize(..WORDS.len())])
            .collect::<Vec<_>>()
            .join(" ")
    };
    extracted.text = filler(rng);
    for section in 0..rng.usize(..12) {
        extracted.headings.push(Heading {
            level: rng.u8(1..=4),
            title: format!("Title{section}"),
            offset: extracted.text.len(),
        });
        extracted.text += &format!(
            "Title{section}\n\n{} needle{section}x {}\n\n",
            filler(rng),
            filler(rng)
        );
    }
    Document::new(extracted)
}

fn read(document: &Document, start_index: usize, max_length: usize) -> View {
    document.view(
        &FetchArgs {
            start_index,
            max_length,
            ..FetchArgs::new("")
        },
        None,
    )
}

fn number_after(line: &str, name: &str) -> usize {
    line.split(name)
        .nth(1)
        .unwrap()
        .split([',', ')'])
        .next()
        .unwrap()
        .trim()
        .parse()
        .unwrap()
}

#[test]
fn pages_join_to_the_whole() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let document = random_document(&mut rng);
        let size = [rng.usize(1..20), rng.usize(1..5000), STRIDE, usize::MAX][seed as usize % 4];
        let (mut joined, mut next) = (String::new(), Some(0));
        while let Some(start) = next {
            let page = read(&document, start, size);
            assert!(
                page.next_index.is_none() || page.content.chars().count() == size,
                "seed {seed}"
            );
            joined += &page.content;
            next = page.next_index;
        }
        assert_eq!(joined, document.extracted().text, "seed {seed}");
        assert_eq!(read(&document, document.length(), size).content, "");
        assert_eq!(read(&document, usize::MAX, size).next_index, None);
    }
}

#[test]
fn outline_offsets_land_on_their_headings() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let document = random_document(&mut rng);
        let max_length = rng.usize(60..600);
        let mut next = Some(0).filter(|_| !document.extracted().headings.is_empty());
        while let Some(start_index) = next {
            let view = document.view(
                &FetchArgs {
                    outline: true,
                    start_index,
                    max_length,
                    ..FetchArgs::new("")
                },
                None,
            );
            assert!(
                view.content.chars().count() <= max_length
                    && view.next_index.is_none_or(|next| next > start_index)
            );
            for line in view.content.lines() {
                let title = line.split(' ').nth(1).unwrap();
                let section = read(
                    &document,
                    number_after(line, "start_index"),
                    number_after(line, "size"),
                )
                .content;
                assert!(
                    section.starts_with(title) && section.ends_with("\n\n"),
                    "seed {seed}: {line}"
                );
                assert!(
                    section.contains(&title.replace("Title", "needle")),
                    "seed {seed}: {line}"
                );
            }
            next = view.next_index;
        }
    }
}

#[test]
fn find_offsets_land_on_their_passages() {
    for seed in 0..100 {
        let document = random_document(&mut Rng::with_seed(seed));
        for section in 0..document.extracted().headings.len() {
            let find = Some(format!("NEEDLE{section}X cache"));
            let found = document
                .view(
                    &FetchArgs {
                        find,
                        ..FetchArgs::new("")
                    },
                    None,
                )
                .content;
            assert!(
                found.starts_with(&format!("## Title{section} ")),
                "seed {seed}"
            );
            for (rank, entry) in found.split("## ").skip(1).enumerate() {
                let (header, passage) = entry.trim_end().split_once('\n').unwrap();
                assert_eq!(
                    read(
                        &document,
                        number_after(header, "start_index"),
                        passage.chars().count()
                    )
                    .content,
                    passage
                );
                assert!(
                    rank > 0 || passage.contains(&format!("needle{section}x")),
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn a_passage_keeps_the_example_that_it_leads_to() {
    let (filler, example) = ("Other words. ".repeat(60), "step\n".repeat(40));
    let text = format!("{filler}To sign it, run:\n\n```sh\n{example}last\n```\n\n{filler}");
    let document = Document::new(Extracted {
        text,
        ..Extracted::default()
    });
    let args = FetchArgs {
        find: Some("sign".into()),
        ..FetchArgs::new("")
    };
    assert!(document.view(&args, None).content.ends_with("last\n```"));
}

#[test]
fn a_title_cannot_pass_for_a_notice() {
    let heading = Heading {
        level: 1,
        title: "a\n\n<error>b".into(),
        offset: 0,
    };
    assert_eq!(label(&heading), "a \\<error>b");
}

fn found(text: String, whole: Option<String>, words: &str) -> String {
    let document = |text| {
        Document::new(Extracted {
            text,
            ..Extracted::default()
        })
    };
    let args = FetchArgs {
        find: Some(words.into()),
        ..FetchArgs::new("")
    };
    document(text)
        .view_beside(&args, None, whole.map(document).as_ref())
        .content
}

#[test]
fn rows_come_with_their_header_and_caption() {
    let rows: String = (0..300)
        .map(|row| format!("| lock{row}x | {row} |\n"))
        .collect();
    let head = "Table 2. Depths.\n\n| Lock | Metres |\n| --- | --- |\n";
    let found = found(format!("Words.\n\n{head}{rows}"), None, "lock250x");
    assert!(
        found.contains(head) && found.contains("| lock250x | 250 |") && !found.contains("lock9x"),
        "{found}"
    );
}

#[test]
fn what_was_left_out_is_found_once_and_marked() {
    let kept = format!("{}The weir is closed.\n\n", "Other words. ".repeat(60));
    let whole = format!("{kept}{}The towpath is open.", "More words. ".repeat(90));
    let find = |words| found(kept.clone(), Some(whole.clone()), words);
    assert!(find("towpath").starts_with("## Top (with full_page, start_index "));
    assert!(find("weir").contains("closed") && !find("weir").contains("full_page"));
}

#[test]
fn a_search_stops_with_its_call() {
    let document = Document::new(Extracted {
        text: "word ".repeat(100_000),
        ..Extracted::default()
    });
    let (args, looks) = (
        FetchArgs {
            find: Some("word".into()),
            ..FetchArgs::new("")
        },
        std::cell::Cell::new(0),
    );
    document.part(&args, None, None, &|| looks.replace(looks.get() + 1) >= 3);
    assert_eq!(looks.get(), 4);
}
