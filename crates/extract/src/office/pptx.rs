//! PPTX to HTML: a heading for each slide, then its shapes, the speaker's notes and comments.

use rustc_hash::FxHashMap;

use super::drawing::{NO_RULES, Rules, Writer, with_list_style};
use super::fault::Fault;
use super::label::MAX_LIST_DEPTH;
use super::look::Look;
use super::markup::Markup;
use super::numbering::SlideRule;
use super::package::{Package, Relationships};
use super::xml::{self, Element};
use super::{shapes, slides};

/// The list rules of a layout's placeholders, by their indexes.
type Layout = FxHashMap<usize, Rules>;

pub(super) fn read(package: &mut Package<'_>) -> Result<Markup, Fault> {
    let main = package.main_part("ppt/presentation.xml")?;
    let links = package.relationships(&main)?;
    let text = package.text(&main)?;
    let presentation = xml::parse(&text)?;
    let authors = authors(package, &links)?;
    let mut layouts: FxHashMap<String, Layout> = FxHashMap::default();
    let mut out = Markup::default();
    for (index, slide) in presentation
        .all("sldIdLst")
        .flat_map(Element::elements)
        .enumerate()
    {
        let part = links.named_by(slide, ":id").ok_or(Fault::Damaged)?;
        let text = package.text(part)?;
        let links = package.relationships(part)?;
        let layout = links
            .of_kind("slideLayout")
            .first()
            .unwrap_or(&"")
            .to_string();
        if !layouts.contains_key(&layout) {
            let rules = read_layout(&xml::parse(&package.optional_text(&layout)?)?);
            layouts.insert(layout.clone(), rules);
        }
        let mut writer = Writer::new(&mut out, &links);
        write_slide(
            &xml::parse(&text)?,
            index + 1,
            &layouts[&layout],
            &mut writer,
            package,
        )?;
        for part in links.of_kind("notesSlide") {
            let links = package.relationships(part)?;
            write_notes(&xml::parse(&package.take_text(part)?)?, &links, &mut out);
        }
        for part in links.of_kind("comments") {
            write_comments(&xml::parse(&package.take_text(part)?)?, &authors, &mut out);
        }
    }
    Ok(out)
}

/// The role and index of a shape that fills a place in the slide's layout.
fn placeholder(shape: &Element<'_>) -> Option<(String, usize)> {
    let place = shape.child("nvSpPr")?.find("ph")?;
    let role = place.attribute("type").unwrap_or("body".into());
    Some((role.into_owned(), place.number("idx").unwrap_or(0)))
}

fn usual_rules(role: &str) -> Rules {
    match role {
        "body" | "obj" => [SlideRule::Bullet; MAX_LIST_DEPTH],
        _ => NO_RULES,
    }
}

fn top_shapes<'a>(slide: &'a Element<'a>) -> impl Iterator<Item = &'a Element<'a>> {
    slide
        .find("spTree")
        .into_iter()
        .flat_map(|tree| tree.all("sp"))
}

fn read_layout(layout: &Element<'_>) -> Layout {
    let rules = |shape: &Element<'_>| {
        let (role, index) = placeholder(shape)?;
        let style = shape.child("txBody")?.child("lstStyle");
        Some((index, with_list_style(usual_rules(&role), style)))
    };
    top_shapes(layout).filter_map(rules).collect()
}

fn write_slide(
    slide: &Element<'_>,
    number: usize,
    layout: &Layout,
    writer: &mut Writer<'_>,
    package: &mut Package<'_>,
) -> Result<(), Fault> {
    let title = top_shapes(slide).find(|shape| {
        let is_title =
            placeholder(shape).is_some_and(|(role, _)| role == "title" || role == "ctrTitle");
        is_title && !shapes::is_hidden(shape)
    });
    let mut wording = Markup::default();
    let mut heading = Writer::new(&mut wording, writer.links);
    for line in title
        .iter()
        .flat_map(|shape| shape.all("txBody"))
        .flat_map(|body| body.all("p"))
    {
        heading.runs(line, Look::default(), true);
        heading.out.raw(" ");
    }
    let is_hidden = slide.flag("show") == Some(false);
    slides::write_heading(wording, number, is_hidden, writer.out);

    let rules = |shape: &Element<'_>| match placeholder(shape) {
        _ if title.is_some_and(|title| std::ptr::eq(title, shape)) => None,
        Some((role, _)) if role == "sldNum" || role == "dt" => None,
        Some((role, index)) => {
            let own = layout.get(&index).filter(|_| index > 0);
            Some(own.copied().unwrap_or(usual_rules(&role)))
        }
        None => Some(NO_RULES),
    };
    match slide.find("spTree") {
        Some(tree) => shapes::write(tree, writer, package, &rules),
        None => Ok(()),
    }
}

fn write_notes(notes: &Element<'_>, links: &Relationships, out: &mut Markup) {
    let is_note = |shape: &&Element<'_>| placeholder(shape).is_none_or(|(role, _)| role == "body");
    let bodies = top_shapes(notes)
        .filter(is_note)
        .filter_map(|shape| shape.child("txBody"));
    for (index, body) in bodies
        .filter(|body| !body.text().trim().is_empty())
        .enumerate()
    {
        if index == 0 {
            out.line(slides::NOTES_LEAD);
        }
        Writer::new(out, links).paragraphs(body, NO_RULES);
    }
}

/// The names of those who commented, by their ids.
fn authors(
    package: &mut Package<'_>,
    links: &Relationships,
) -> Result<FxHashMap<String, String>, Fault> {
    let mut authors = FxHashMap::default();
    for kind in ["commentAuthors", "authors"] {
        for author in xml::parse(&package.linked_text(links, kind)?)?.elements() {
            let attribute = |name| author.attribute(name).unwrap_or_default().into_owned();
            authors.insert(attribute("id"), attribute("name"));
        }
    }
    Ok(authors)
}

fn write_comments(list: &Element<'_>, authors: &FxHashMap<String, String>, out: &mut Markup) {
    for comment in list.elements() {
        let author = comment
            .attribute("authorId")
            .and_then(|id| authors.get(&*id));
        let paragraphs = comment.all("txBody").flat_map(|body| body.all("p"));
        let lines: Vec<_> = comment
            .all("text")
            .chain(paragraphs)
            .map(Element::text)
            .collect();
        slides::write_comment(author.map_or("", String::as_str), &lines.join(" "), out);
        comment
            .all("replyLst")
            .for_each(|replies| write_comments(replies, authors, out));
    }
}
