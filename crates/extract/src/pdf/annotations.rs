//! Reads what lies over a page: links, comments, strike-outs and form fields.

use hayro_interpret::RectExt;
use hayro_interpret::hayro_syntax::object::{self, Array, Dict, Name};
use hayro_interpret::kurbo::{Affine, Point, Rect};
use url::Url;

use super::objects;
use super::widgets::{self, Field};

const HIDDEN: u32 = 1 << 1;
const NO_VIEW: u32 = 1 << 5;
/// A page's annotations can all share one long string, so their texts have a limit together.
const MAX_TEXT_BYTES: usize = 1 << 20;
/// A target is written once for each paragraph or cell that its link covers.
const MAX_LINK_BYTES: usize = 4096;

pub(super) struct Annotation {
    /// Several where it follows lines of text. There is at least one.
    pub areas: Vec<Rect>,
    pub kind: Kind,
}

pub(super) enum Kind {
    Link(String),
    Strike,
    /// `quotes` says that the areas hold the words that it is about.
    Comment {
        author: Option<String>,
        text: String,
        quotes: bool,
    },
    Field(Field),
}

/// What has no place in a page's text, and follows it.
pub(super) enum Remark {
    Comment {
        author: Option<String>,
        quote: String,
        text: String,
    },
    /// The target of a link on a picture.
    Link(String),
}

/// The annotations that show within `bounds`. `stale_fields` is the form's `NeedAppearances`.
pub(super) fn read(
    page: &Dict<'_>,
    to_page: Affine,
    bounds: Rect,
    stale_fields: bool,
) -> Option<Vec<Annotation>> {
    let (mut found, mut bytes) = (Vec::new(), 0);
    for dict in page.get::<Array<'_>>(b"Annots")?.filter_iter::<Dict<'_>>() {
        for kind in kinds(&dict, stale_fields).into_iter().flatten().flatten() {
            let mut areas = areas(&dict, to_page);
            areas
                .iter_mut()
                .for_each(|area| *area = area.intersect(bounds));
            areas.retain(|area| area.area() > 0.0);
            bytes += kind.len() + size_of_val(&areas[..]);
            if !areas.is_empty() {
                found.push(Annotation { areas, kind });
            }
        }
        if bytes > MAX_TEXT_BYTES {
            break;
        }
    }
    Some(found)
}

impl Kind {
    fn len(&self) -> usize {
        match self {
            Self::Link(text) | Self::Field(Field::Text { value: text, .. }) => text.len(),
            Self::Comment { author, text, .. } => {
                text.len() + author.as_ref().map_or(0, String::len)
            }
            _ => 0,
        }
    }
}

fn kinds(dict: &Dict<'_>, stale_fields: bool) -> Option<[Option<Kind>; 2]> {
    if dict.get::<u32>(b"F").unwrap_or(0) & (HIDDEN | NO_VIEW) != 0 {
        return None;
    }
    let comment = |quotes| {
        let text = objects::text(dict, "Contents").filter(|text| !text.trim().is_empty())?;
        let author = objects::text(dict, "T").filter(|name| !name.trim().is_empty());
        Some(Kind::Comment {
            author,
            text,
            quotes,
        })
    };
    Some(match dict.get::<Name<'_>>(b"Subtype")?.as_str() {
        "Link" => [
            link(dict)
                .filter(|target| target.len() <= MAX_LINK_BYTES)
                .map(Kind::Link),
            None,
        ],
        "Widget" => [widgets::read(dict, stale_fields).map(Kind::Field), None],
        "StrikeOut" => [Some(Kind::Strike), comment(true)],
        "Highlight" | "Underline" | "Squiggly" => [comment(true), None],
        // A pop-up repeats its parent, and an appearance is read with the page.
        "Popup" => return None,
        "FreeText" if dict.contains_key(b"AP") => return None,
        _ => [comment(false), None],
    })
}

fn areas(dict: &Dict<'_>, to_page: Affine) -> Vec<Rect> {
    let numbers = dict.get::<Vec<f64>>(b"QuadPoints").unwrap_or_default();
    let quads = numbers.as_chunks::<8>().0.iter().map(|quad| {
        let corner = |index: usize| Point::new(quad[2 * index], quad[2 * index + 1]);
        Rect::from_points(corner(0), corner(1)).union(Rect::from_points(corner(2), corner(3)))
    });
    let whole = dict
        .get::<object::Rect>(b"Rect")
        .map(|rect| rect.to_kurbo());
    let areas = quads.chain(whole.filter(|_| numbers.len() < 8));
    areas
        .map(|area| to_page.transform_rect_bbox(area))
        .collect()
}

fn link(dict: &Dict<'_>) -> Option<String> {
    let uri = dict
        .get::<Dict<'_>>(b"A")?
        .get::<object::String<'_>>(b"URI")?;
    let uri = String::from_utf8_lossy(uri.as_bytes());
    match Url::parse(&uri) {
        Ok(url) if matches!(url.scheme(), "javascript" | "vbscript" | "data" | "file") => None,
        Ok(url) => Some(url.into()),
        // A relative address, unless an escape could hide a scheme in it.
        Err(_) => Some(uri.trim().to_owned()).filter(|uri| {
            let is_plain = |ch: char| (ch == ' ' || ch.is_ascii_graphic()) && !":;".contains(ch);
            !uri.is_empty() && uri.chars().all(is_plain)
        }),
    }
}
