//! DOCX to HTML.

use rustc_hash::FxHashSet;

use super::markup::{Look, Markup, heading_tag};
use super::numbering::{Label, Numbering};
use super::package::{Package, Relationships};
use super::styles::{Format, Styles};
use super::xml::{self, Element};
use super::{Fault, math};

pub(super) fn to_html(package: &mut Package<'_>) -> Result<String, Fault> {
    let main = package.main_part("word/document.xml")?;
    let links = package.relationships(&main)?;
    let styles = package.linked_text(&links, "styles")?;
    let styles = xml::parse(&styles)?;
    let body = package.text(&main)?;
    let mut writer = Writer {
        out: Markup::default(),
        styles: Styles::new(&styles),
        numbering: Numbering::new(&xml::parse(&package.linked_text(&links, "numbering")?)?),
        links: package.relationships(&main)?,
        bare_paper: ![":background", ":anchor ", ":pict"]
            .iter()
            .any(|art| body.contains(art)),
    };
    writer.blocks(&xml::parse(&body)?);
    drop(body);

    for kind in ["footnotes", "endnotes", "comments"] {
        for part in links.of_kind(kind) {
            writer.links = package.relationships(part)?;
            writer.notes(&xml::parse(&package.optional_text(part)?)?);
        }
    }
    let mut seen = FxHashSet::default();
    for part in [links.of_kind("header"), links.of_kind("footer")].concat() {
        let text = package.optional_text(part)?;
        let margin = xml::parse(&text)?;
        let mut wording = String::new();
        verbatim(&margin, &mut wording);
        wording.retain(char::is_alphabetic);
        let only_counts_pages = text.contains("PAGE") && wording.len() <= "Pageof".len() * 2;
        if !only_counts_pages && seen.insert(wording) {
            writer.links = package.relationships(part)?;
            writer.blocks(&margin);
        }
    }
    Ok(writer.out.finish())
}

struct Writer<'a> {
    out: Markup,
    styles: Styles<'a>,
    numbering: Numbering,
    links: Relationships,
    /// Nothing lies behind the text, so white text can't be seen.
    bare_paper: bool,
}

impl Writer<'_> {
    fn blocks(&mut self, parent: &Element<'_>) {
        let mut code = String::new();
        for block in parent.elements() {
            let format = self.styles.apply(Format::default(), block.child("pPr"));
            if format.look.code && block.find("vanish").is_none() && !format.look.hidden {
                verbatim(block, &mut code);
                code.push('\n');
                continue;
            }
            self.code(&mut code);
            match block.name() {
                "p" => self.paragraph(block, format),
                "tbl" => self.table(block),
                "del" | "moveFrom" | "Fallback" => {}
                _ if block.name().ends_with("Pr") => {}
                _ => self.blocks(block),
            }
        }
        self.code(&mut code);
        if parent.name() != "sdtContent" && parent.name() != "sdt" {
            self.out.close_lists(0);
        }
    }

    fn code(&mut self, code: &mut String) {
        if !code.is_empty() {
            self.out.close_lists(0);
            self.out.element("pre", &std::mem::take(code));
        }
    }

    fn paragraph(&mut self, paragraph: &Element<'_>, mut format: Format) {
        let label = format
            .list
            .and_then(|(id, depth)| self.numbering.next(id, depth));
        let depth = format.list.unwrap_or_default().1.max(format.indent);
        let tag = match (format.heading, &label) {
            (None, Some(Label::Number(number))) => {
                self.out.item(depth, Some(*number));
                None
            }
            (None, Some(Label::Bullet)) => {
                self.out.item(depth, None);
                None
            }
            (heading, _) => Some(heading.map_or("p", heading_tag)),
        };
        if let Some(tag) = tag {
            self.out.close_lists(0);
            self.out.open(tag, &[]);
            match label {
                Some(Label::Number(number)) => {
                    self.out.text(&format!("{number}. "), Look::default())
                }
                Some(Label::Text(text)) => self.out.text(&format!("{text} "), Look::default()),
                _ => {}
            }
        }
        // A whole paragraph's style is not emphasis.
        format.look = Look {
            hidden: format.look.hidden,
            ..Look::default()
        };
        let mut boxes = Vec::new();
        self.inline(paragraph, format, &mut boxes);
        if let Some(tag) = tag {
            self.out.close(tag);
        }
        for text_box in boxes {
            self.blocks(text_box);
        }
    }

    /// Writes a paragraph's contents, and sets aside the text boxes that hang from it.
    fn inline<'e>(
        &mut self,
        parent: &'e Element<'e>,
        format: Format,
        boxes: &mut Vec<&'e Element<'e>>,
    ) {
        let look = Look {
            hidden: format.look.hidden || (format.white && !format.shaded && self.bare_paper),
            bold: format.look.bold && format.heading.is_none(),
            ..format.look
        };
        for element in parent.elements() {
            match element.name() {
                "r" => self.inline(
                    element,
                    self.styles.apply(format, element.child("rPr")),
                    boxes,
                ),
                "t" => self.out.text(&element.text(), look),
                "tab" | "ptab" => self.out.text(" ", look),
                "noBreakHyphen" => self.out.text("-", look),
                "br" | "cr" => self.out.raw("<br>"),
                "hyperlink" => {
                    let id = element.attribute("id").unwrap_or_default();
                    let target = self.links.target(&id).map(str::to_owned);
                    self.out.open(
                        "a",
                        target.as_deref().map(|target| ("href", target)).as_slice(),
                    );
                    self.inline(element, format, boxes);
                    self.out.close("a");
                }
                "footnoteReference" | "endnoteReference" | "commentReference" => {
                    self.out.text(&note_label(element), Look::default());
                }
                "docPr" if !look.hidden => self
                    .out
                    .picture(&element.attribute("descr").unwrap_or_default()),
                "oMath" if element.find("vanish").is_none() => math::write(element, &mut self.out),
                "txbxContent" if !look.hidden => boxes.push(element),
                // A fallback repeats the choice before it, for older readers.
                "del" | "moveFrom" | "Fallback" | "txbxContent" | "pPr" | "rPr" | "sdtPr" => {}
                _ => self.inline(element, format, boxes),
            }
        }
    }

    fn table(&mut self, table: &Element<'_>) {
        self.out.close_lists(0);
        self.out.raw("<table>");
        // A table's style can shade its cells.
        let bare_paper = std::mem::replace(&mut self.bare_paper, false);
        self.cells(table);
        self.bare_paper = bare_paper;
        self.out.close("table");
    }

    fn cells(&mut self, parent: &Element<'_>) {
        for element in parent.elements() {
            let property = |group, name| element.child(group)?.child(name);
            match element.name() {
                "tr" if property("trPr", "del").is_some() => {}
                "tr" => {
                    self.out.raw("<tr>");
                    if let Some(skipped @ 1..) =
                        property("trPr", "gridBefore").and_then(|p| p.number("val"))
                    {
                        self.out.open_cell(Some(skipped), None);
                    }
                    self.cells(element);
                }
                "tc" => {
                    self.out.open_cell(
                        property("tcPr", "gridSpan").and_then(|p| p.number("val")),
                        None,
                    );
                    self.blocks(element);
                }
                "sdt" | "sdtContent" | "customXml" => self.cells(element),
                _ => {}
            }
        }
    }

    fn notes(&mut self, notes: &Element<'_>) {
        // The notes with a type are the lines that set the others off.
        for note in notes
            .elements()
            .filter(|note| note.attribute("type").is_none_or(|kind| kind == "normal"))
        {
            self.out.raw("<p>");
            let author = note.attribute("author").map(|name| format!("{name}: "));
            self.out.text(
                &format!("{} {}", note_label(note), author.unwrap_or_default()),
                Look::default(),
            );
            for paragraph in note.all("p") {
                self.inline(paragraph, Format::default(), &mut Vec::new());
                self.out.raw(" ");
            }
            self.out.close("p");
            note.all("tbl").for_each(|table| self.table(table));
        }
    }
}

/// The same label for a note and for the reference to it.
fn note_label(element: &Element<'_>) -> String {
    let id = element.attribute("id").unwrap_or_default();
    match element.name().trim_end_matches("Reference") {
        "footnote" => format!("[^{id}]"),
        kind => format!("[^{kind}-{id}]"),
    }
}

fn verbatim(parent: &Element<'_>, code: &mut String) {
    for element in parent.elements() {
        match element.name() {
            "t" => code.push_str(&element.text()),
            "tab" => code.push('\t'),
            "br" | "cr" => code.push('\n'),
            "pPr" | "del" | "moveFrom" => {}
            _ => verbatim(element, code),
        }
    }
}
