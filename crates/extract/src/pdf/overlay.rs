//! Applies a page's annotations and drawn strikes to its glyphs.

use hayro_interpret::kurbo::Rect;
use rustc_hash::FxHashMap;

use super::annotations::{Annotation, Kind, Remark};
use super::baselines::Baselines;
use super::fields::Value;
use super::marks::{self, MAX_LINKS};
use super::page::{Glyph, Page, Rule};
use super::widgets::Field;
use super::{spans, strikes};

const MAX_QUOTE_GLYPHS: usize = 200;

/// Adds the page's link targets to the document's, and returns the number of each.
pub(super) fn number_links(
    annotations: &[Annotation],
    links: &mut Vec<String>,
) -> FxHashMap<String, u16> {
    let mut numbers = FxHashMap::default();
    for annotation in annotations {
        if let Kind::Link(target) = &annotation.kind
            && links.len() < MAX_LINKS
            && !numbers.contains_key(target)
        {
            links.push(target.clone());
            numbers.insert(target.clone(), links.len() as u16);
        }
    }
    numbers
}

/// Styles the glyphs, and takes those of form fields out. Returns the fields' values, and what
/// follows the page.
pub(super) fn apply(
    page: &mut Page,
    horizontals: &[Rule],
    annotations: Vec<Annotation>,
    link_numbers: &FxHashMap<String, u16>,
) -> (Vec<Value>, Vec<Remark>) {
    let (mut values, mut remarks) = (Vec::new(), Vec::new());
    if annotations.is_empty() && horizontals.is_empty() {
        return (values, remarks);
    }
    let (glyphs, mut taken) = (&mut page.glyphs, Vec::new());
    let mut baselines = Baselines::of(glyphs);
    for Annotation { areas, kind } in annotations {
        let within = |area: &Rect| baselines.within(glyphs, *area);
        let under: Vec<usize> = areas.iter().flat_map(within).collect();
        match kind {
            Kind::Strike => under.iter().for_each(|&at| glyphs[at].style.struck = true),
            Kind::Link(target) => match link_numbers.get(&target) {
                Some(&link) if !under.is_empty() => {
                    under.iter().for_each(|&at| glyphs[at].style.link = link);
                }
                _ => remarks.push(Remark::Link(target)),
            },
            Kind::Comment {
                author,
                text,
                quotes,
            } => {
                let quoted = if quotes { MAX_QUOTE_GLYPHS } else { 0 };
                let mut quote = words(glyphs, under.iter().take(quoted));
                quote.extend((quotes && under.len() > quoted).then_some('…'));
                remarks.push(Remark::Comment {
                    author,
                    quote,
                    text,
                });
            }
            Kind::Field(field) => {
                let (own, printed): (Vec<_>, Vec<_>) =
                    under.iter().partition(|&&at| at >= page.printed_glyphs);
                let value = value(field, areas[0], words(glyphs, own.iter()));
                let words_printed = words(glyphs, printed.iter());
                // The blank that was filled in.
                let is_blank = |&at: &usize| "_☐□❏❑".contains(glyphs[at].ch);
                if !value.text.is_empty() && !words_printed.contains(&value.text) {
                    taken.extend(printed.into_iter().filter(is_blank));
                    values.push(value);
                }
                taken.extend(own);
            }
        }
    }
    strikes::mark(glyphs, &mut baselines, horizontals);
    taken.into_iter().for_each(|at: usize| glyphs[at].ch = ' ');
    (values, remarks)
}

/// An appearance comes first, since it shows a value in its format.
fn value(field: Field, area: Rect, drawn: String) -> Value {
    let is_tick = matches!(field, Field::Tick(_));
    let text = match field {
        Field::Tick(true) => "☒".to_owned(),
        Field::Tick(false) => "☐".to_owned(),
        Field::Text { value, is_stale } if drawn.is_empty() || (is_stale && !value.is_empty()) => {
            let value = value.replace(marks::is_mark, "");
            value.split_whitespace().collect::<Vec<_>>().join(" ")
        }
        Field::Text { .. } => drawn,
    };
    Value {
        area,
        text,
        is_tick,
    }
}

fn words<'i>(glyphs: &[Glyph], indexes: impl Iterator<Item = &'i usize>) -> String {
    let chosen: Vec<Glyph> = indexes.map(|&index| glyphs[index]).collect();
    let spans = spans::build(&chosen, &[], &[]);
    let texts: Vec<_> = spans.iter().map(|span| marks::plain(&span.text)).collect();
    texts.join(" ")
}
