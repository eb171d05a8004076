//! Writes generated inputs: `samples growth DIR` for the benchmark, `samples seeds DIR` for fuzzing.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/documents/fixtures/mod.rs"]
mod fixtures;

use std::error::Error;
use std::path::Path;
use std::{env, fs, io};

use fetch_guard_extract::{Mode, Source, extract, wire};
use fixtures::pdf::{self, Pdf};
use fixtures::{binary, doc, office, ppt, rtf};

const SECTION: &str = "<section><h2 id=tides>Tides</h2><p>High water comes <b>twice</b> a day, and \
    the <a href='../tables_(2)'>tables</a> say when. <span style='display:none'>Unseen.</span>\
    <ul><li>A chart<ol start=2><li><img src=a.png alt=Chart></ol></ul>\
    <pre><code class=language-rust>fn main() {\n    sail();\n}</code></pre>\
    <table><tr><th>Port<th>Depth<tr><td colspan=2>Oban</table>\
    <blockquote><math><msup><mi>x</mi><mn>2</mn></msup></math> &amp; more</blockquote></section>\n";

const MARKDOWN: &str = "---\ntitle: Tides\n---\n# Tides\n\nSee [tables](../t) <!-- x --> \
    <span hidden>y</span> `code`\n\n```sh\nsail\n```\n\n| a | b |\n| - | - |\n| 1 | 2 |\n\n> - é\n";

fn main() -> Result<(), Box<dyn Error>> {
    match &env::args().collect::<Vec<_>>()[..] {
        [_, kind, folder] if kind == "growth" => Ok(growth(folder.as_ref())?),
        [_, kind, folder] if kind == "seeds" => seeds(folder.as_ref()),
        _ => Err("usage: samples growth|seeds DIR".into()),
    }
}

fn write(folder: &Path, name: &str, contents: impl AsRef<[u8]>) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    fs::write(folder.join(name), contents)
}

fn page(sections: usize) -> String {
    format!(
        "<!doctype html><meta charset=utf-8><title>Tides</title><style>.x{{opacity:0}}</style>\
        <nav><a href=/>Home</a></nav><main>{}</main><footer class=x>Contact</footer>",
        SECTION.repeat(sections)
    )
}

fn growth(folder: &Path) -> io::Result<()> {
    let prose = pdf::lines(
        72,
        430,
        &["The tide turns about every six hours, a little later each day."; 30],
    );
    for (name, scale) in [("small", 1), ("large", 10)] {
        write(
            folder,
            &format!("{name}.html"),
            page(scale * 1_000_000 / SECTION.len()),
        )?;
        let pages = vec![pdf::report() + &prose; scale * 100];
        write(
            folder,
            &format!("{name}.pdf"),
            Pdf {
                pages,
                ..Pdf::default()
            }
            .bytes(),
        )?;
        let row = |row: usize| {
            let figures = ["B", "C", "D", "E", "F"]
                .map(|column| format!("<c r='{column}{row}'><v>{row}.5</v></c>"));
            format!(
                "<row>{}{}</row>",
                office::text_cell(&format!("A{row}"), &format!("Port {row}")),
                figures.concat()
            )
        };
        let rows: String = (1..=scale * 10_000).map(row).collect();
        write(
            folder,
            &format!("{name}.xlsx"),
            office::zipped(&office::xlsx(&rows)),
        )?;
    }
    Ok(())
}

fn seeds(folder: &Path) -> Result<(), Box<dyn Error>> {
    let page = page(1);
    write(&folder.join("html"), "page", &page)?;
    write(&folder.join("markdown"), "page", MARKDOWN)?;
    let source = Source {
        bytes: page.as_bytes(),
        ..Source::default()
    };
    write(
        &folder.join("wire"),
        "reply",
        &wire::encode(&extract(source, Mode::Main))?[4..],
    )?;

    let bytes = folder.join("bytes");
    write(
        &bytes,
        "legacy",
        b"<meta http-equiv=content-type content='text/html;charset=sjis'>\x93\xfa",
    )?;
    write(
        &bytes,
        "report",
        Pdf::of(&[&pdf::report(), pdf::SCAN, &pdf::report()]).bytes(),
    )?;
    let mut bookmarked =
        Pdf::of(&["/Span<</ActualText(fi)>>BDC BT /Wide 9 Tf 90 600 Td <93FA967B> Tj ET EMC"]);
    bookmarked.fonts = pdf::cjk_font("90ms-RKSJ-V", "Japan1");
    bookmarked.catalog =
        "/Outlines<</First<</Title(A)/Dest(a)>>>>/Names<</Dests<</Names[(a)[10 0 R/Fit]]>>>>"
            .into();
    write(&bytes, "bookmarked", bookmarked.bytes())?;

    let files = [
        office::docx_report(),
        office::xlsx_report(),
        office::pptx_report(),
        office::odt_report(),
        office::ods_report(),
        office::epub_report(),
    ];
    for (index, parts) in files.iter().enumerate() {
        write(&folder.join("office"), &index.to_string(), joined(parts))?;
    }
    write(
        &folder.join("office"),
        "xlsb",
        joined(&binary::xlsb_report()),
    )?;
    // A compound file has no checksums, so a changed byte reaches its reader.
    write(&bytes, "doc", binary::compound(&doc::doc_report()))?;
    write(&bytes, "ppt", binary::compound(&ppt::ppt_report()))?;
    write(&bytes, "xls", binary::compound(&binary::xls_report()))?;
    write(&bytes, "rtf", rtf::RTF_REPORT)?;
    Ok(write(&bytes, "zipped", office::zipped(&files[0]))?)
}

/// A package's names and parts, as the `office` target takes them.
fn joined(parts: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let fields = parts
        .iter()
        .flat_map(|(name, contents)| [name.as_bytes(), contents.as_ref()]);
    Vec::from_iter(fields).join(&b"\n--\n"[..])
}
