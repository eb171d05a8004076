//! The text and tables in the shapes of Office Open XML, as on slides, sheets and charts.

use super::label::MAX_LIST_DEPTH;
use super::look::{Look, Script};
use super::markup::{Markup, Paragraph};
use super::math;
use super::numbering::{SlideNumbering, SlideRule};
use super::package::Relationships;
use super::xml::Element;
use crate::symbols::SymbolFont;

/// For each depth, the rule of a paragraph that has none of its own.
pub(super) type Rules = [SlideRule; MAX_LIST_DEPTH];

pub(super) const NO_RULES: Rules = [SlideRule::Plain; MAX_LIST_DEPTH];

/// Applies an `lstStyle` element.
pub(super) fn with_list_style(mut rules: Rules, style: Option<&Element<'_>>) -> Rules {
    for (depth, inherited) in rules.iter_mut().enumerate() {
        *inherited = rule(level_style(style, depth)).unwrap_or(*inherited);
    }
    rules
}

fn level_style<'a>(style: Option<&'a Element<'a>>, depth: usize) -> Option<&'a Element<'a>> {
    let mut levels = style?.elements().take(MAX_LIST_DEPTH + 1);
    levels.find(|level| level.name().as_bytes().get(3) == Some(&(b'1' + depth as u8)))
}

fn rule(properties: Option<&Element<'_>>) -> Option<SlideRule> {
    properties?
        .elements()
        .find_map(|bullet| match bullet.name() {
            "buNone" => Some(SlideRule::Plain),
            "buChar" | "buBlip" => Some(SlideRule::Bullet),
            "buAutoNum" => Some(SlideRule::numbered(
                &bullet.attribute("type").unwrap_or_default(),
                bullet.number("startAt").unwrap_or(1),
            )),
            _ => None,
        })
}

/// Applies an `rPr` element or the like.
fn with_properties(mut look: Look, properties: Option<&Element<'_>>) -> Look {
    let Some(properties) = properties else {
        return look;
    };
    look.bold = properties.flag("b").unwrap_or(look.bold);
    look.italic = properties.flag("i").unwrap_or(look.italic);
    look.struck = properties
        .attribute("strike")
        .map_or(look.struck, |line| line != "noStrike");
    // In hundredths of a point.
    look.hidden |= properties.number("sz").is_some_and(|size| size <= 100);
    if let Some(shift) = properties.attribute("baseline") {
        let percent = match shift.strip_suffix('%') {
            Some(percent) => percent.parse(),
            None => shift.parse().map(|thousandths: f32| thousandths / 1000.0),
        };
        look.script = Script::shifted(percent.unwrap_or_default() as i32);
    }
    look.font = font(properties, "latin");
    look
}

fn font(properties: &Element<'_>, kind: &str) -> Option<SymbolFont> {
    SymbolFont::named(&properties.child(kind)?.attribute("typeface")?)
}

pub(super) struct Writer<'a> {
    pub out: &'a mut Markup,
    pub links: &'a Relationships,
    pub on_sheet: bool,
}

impl<'a> Writer<'a> {
    pub fn new(out: &'a mut Markup, links: &'a Relationships) -> Self {
        Self {
            out,
            links,
            on_sheet: false,
        }
    }

    pub fn paragraphs(&mut self, body: &Element<'_>, inherited: Rules) {
        let style = body.child("lstStyle");
        let rules = with_list_style(inherited, style);
        let looks: [Look; MAX_LIST_DEPTH] = std::array::from_fn(|depth| {
            let default = level_style(style, depth).and_then(|level| level.child("defRPr"));
            with_properties(Look::default(), default).of_paragraph()
        });
        let mut numbering = SlideNumbering::default();
        for paragraph in body.all("p").filter(|line| !line.text().trim().is_empty()) {
            let properties = paragraph.child("pPr");
            let depth = properties.and_then(|properties| properties.number("lvl"));
            let depth = depth.unwrap_or(0).min(MAX_LIST_DEPTH - 1);
            let label = numbering.next(depth, rule(properties).unwrap_or(rules[depth]));
            self.out.open_paragraph(&Paragraph::item(label, depth));
            self.runs(paragraph, looks[depth], false);
            self.out.close_paragraph();
        }
        self.out.close_lists(0);
    }

    pub fn runs(&mut self, paragraph: &Element<'_>, inherited: Look, is_title: bool) {
        for run in paragraph.elements() {
            match run.name() {
                "r" | "fld" => self.run(run, inherited, is_title),
                "br" => self.out.raw(if is_title { " " } else { "<br>" }),
                "m" => math::write(run.find("oMath").unwrap_or(run), self.out),
                "AlternateContent" | "Choice" => self.runs(run, inherited, is_title),
                _ => {}
            }
        }
    }

    fn run(&mut self, run: &Element<'_>, inherited: Look, is_title: bool) {
        let (properties, text) = (run.child("rPr"), run.child("t").map(Element::text));
        let text = text.unwrap_or_default();
        let look = with_properties(inherited, properties);
        let look = if is_title { look.of_paragraph() } else { look };
        let link = properties.and_then(|properties| self.link(properties));
        if let Some(target) = &link {
            self.out.open_link(target);
        }
        let signs = properties.and_then(|properties| font(properties, "sym"));
        self.out.text(&look.with_signs(&text, signs), look);
        self.out.close_link();
    }

    /// The address on the web that a run or a shape leads to.
    pub fn link(&self, properties: &Element<'_>) -> Option<String> {
        let target = self.links.named_by(properties.child("hlinkClick")?, "id")?;
        target.contains(':').then(|| target.to_owned())
    }

    /// A merged cell's other parts are there too, so every row is whole.
    pub fn table(&mut self, table: &Element<'_>) {
        self.out.raw("<table>");
        for row in table.all("tr") {
            self.out.raw("<tr>");
            for cell in row.all("tc") {
                self.out.raw("<td>");
                cell.all("txBody")
                    .for_each(|body| self.paragraphs(body, NO_RULES));
            }
        }
        self.out.raw("</table>");
    }
}
