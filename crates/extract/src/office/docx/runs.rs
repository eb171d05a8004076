//! The contents of a DOCX paragraph.

use rustc_hash::FxHashMap;

use super::styles::{Format, Styles};
use crate::office::fields::{Fields, tick_box, with_fragment};
use crate::office::look::Look;
use crate::office::markup::Markup;
use crate::office::math;
use crate::office::notes::{NoteKind, NoteLabels};
use crate::office::package::Relationships;
use crate::office::xml::Element;
use crate::symbols::SymbolFont;

pub(super) struct Runs<'a> {
    pub out: Markup,
    pub styles: &'a Styles,
    pub links: Relationships,
    pub fields: Fields,
    /// Nothing lies behind the text, so white text can't be seen.
    pub bare_paper: bool,
    labels: NoteLabels,
    /// The label of each note, by its id.
    notes: FxHashMap<(NoteKind, String), String>,
}

impl<'a> Runs<'a> {
    pub fn new(styles: &'a Styles, links: Relationships, bare_paper: bool) -> Self {
        Self {
            out: Markup::default(),
            styles,
            links,
            fields: Fields::default(),
            bare_paper,
            labels: NoteLabels::default(),
            notes: FxHashMap::default(),
        }
    }

    /// The same label for a note and for a reference to it.
    pub fn note_label(&mut self, kind: NoteKind, element: &Element<'_>) -> String {
        let id = element.attribute("id").unwrap_or_default().into_owned();
        let label = self.notes.entry((kind, id));
        label.or_insert_with(|| self.labels.next(kind)).clone()
    }

    /// Writes what `parent` holds, and sets aside the text boxes and charts that hang from it.
    pub fn write<'e>(
        &mut self,
        parent: &'e Element<'e>,
        format: Format,
        floats: &mut Vec<&'e Element<'e>>,
    ) {
        let look = Look {
            hidden: format.look.hidden || (format.white && !format.shaded && self.bare_paper),
            bold: format.look.bold && format.heading.is_none(),
            ..format.look
        };
        for element in parent.elements() {
            let attribute = |name| element.attribute(name).unwrap_or_default();
            match element.name() {
                "r" => self.write(
                    element,
                    self.styles.apply(format, element.child("rPr")),
                    floats,
                ),
                "t" => self.text(&element.text(), look),
                "instrText" if self.fields.in_instruction() => self.text(&element.text(), look),
                "tab" | "ptab" => self.text("\t", look),
                "noBreakHyphen" => self.text("-", look),
                "br" | "cr" => self.out.raw("<br>"),
                "sym" | "symEx" => {
                    let code = usize::from_str_radix(&attribute("char"), 16).unwrap_or(0xFFFD);
                    let sign = Look::symbol(SymbolFont::named(&attribute("font")), code);
                    self.text(&sign.to_string(), Look { font: None, ..look });
                }
                "fldChar" => match &*attribute("fldCharType") {
                    "begin" => {
                        self.fields.begin();
                        self.fields.choose(element.child("ffData").and_then(choice));
                    }
                    "separate" => self.fields.separate(&mut self.out),
                    _ => self.fields.end(look, &mut self.out),
                },
                "fldSimple" => {
                    self.fields.begin();
                    self.text(&attribute("instr"), look);
                    if element.elements().next().is_some() {
                        self.fields.separate(&mut self.out);
                        self.write(element, format, floats);
                    }
                    self.fields.end(look, &mut self.out);
                }
                "hyperlink" => {
                    let address = self.links.named_by(element, "id");
                    let target =
                        address.map(|address| with_fragment(address, Some(&attribute("anchor"))));
                    target.iter().for_each(|target| self.out.open_link(target));
                    self.write(element, format, floats);
                    target.iter().for_each(|_| self.out.close_link());
                }
                "footnoteReference" => self.refer(NoteKind::Footnote, element),
                "endnoteReference" => self.refer(NoteKind::Endnote, element),
                "commentReference" => self.refer(NoteKind::Comment, element),
                "ruby" => {
                    element
                        .all("rubyBase")
                        .for_each(|base| self.write(base, format, floats));
                    self.text("(", look);
                    element
                        .all("rt")
                        .for_each(|reading| self.write(reading, format, floats));
                    self.text(")", look);
                }
                "docPr" if !look.hidden => self.out.picture(&attribute("descr")),
                "OLEObject" | "objectEmbed" => self.out.unread_object(look),
                // WordArt, which is how a watermark is set.
                "textpath" => self.text(&attribute("string"), look),
                "oMath" if element.find("vanish").is_none() => math::write(element, &mut self.out),
                "txbxContent" | "chart" | "relIds" => {
                    floats.extend((!look.hidden).then_some(element))
                }
                // A fallback repeats the choice before it, for older readers.
                "del" | "moveFrom" | "Fallback" | "pPr" | "rPr" | "sdtPr" => {}
                _ => self.write(element, format, floats),
            }
        }
    }

    fn text(&mut self, text: &str, look: Look) {
        self.fields.text(text, look, &mut self.out);
    }

    fn refer(&mut self, kind: NoteKind, reference: &Element<'_>) {
        let label = self.note_label(kind, reference);
        self.out.plain(&label);
    }
}

/// What a tick box or a drop-down shows.
fn choice(form: &Element<'_>) -> Option<String> {
    if let Some(tick) = form.child("checkBox") {
        let state = tick.child("checked").or(tick.child("default"));
        return Some(tick_box(state.is_some_and(Element::is_on)).into());
    }
    let list = form.child("ddList")?;
    let index = list.number_value("result").or(list.number_value("default"));
    let entry = list.all("listEntry").nth(index.unwrap_or(0))?;
    entry.attribute("val").map(String::from)
}
