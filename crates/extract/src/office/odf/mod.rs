//! OpenDocument text and slides to HTML, and the parts of that which its sheets share.

mod chart;
mod controls;
mod coordinates;
mod data_styles;
mod lists;
mod styles;
mod text;

use super::fault::Fault;
use super::markup::Markup;
use super::package::Package;
use super::xml;
pub(super) use data_styles::{DataStyles, shown_value};
pub(super) use styles::Styles;
pub(super) use text::{Context, Writer};

pub(super) fn read(package: &mut Package<'_>) -> Result<Markup, Fault> {
    let (shared, content) = (
        package.optional_text("styles.xml")?,
        package.text("content.xml")?,
    );
    let (shared, content) = (xml::parse(&shared)?, xml::parse(&content)?);
    let body = content.child("body").ok_or(Fault::Damaged)?;
    let mut styles = Styles::default();
    for group in shared.all("styles").chain(content.all("automatic-styles")) {
        styles.add(group);
    }
    let mut writer = Writer::new(&styles, package);
    writer.contents(body, Context::default())?;
    let mut out = writer.finish()?;

    // The master pages of slides hold only prompts.
    if body.child("text").is_some() {
        // These have the same names as the body's.
        shared
            .all("automatic-styles")
            .for_each(|group| styles.add(group));
        let mut margins = super::notes::Margins::default();
        let pages = shared
            .all("master-styles")
            .flat_map(|pages| pages.all("master-page"));
        for margin in pages.flat_map(xml::Element::elements) {
            if margin.flag("display") != Some(false) {
                let mut writer = Writer::new(&styles, package);
                writer.contents(margin, Context::default())?;
                margins.add(
                    writer.finish()?,
                    margin.find("page-number").is_some(),
                    &mut out,
                );
            }
        }
    }
    Ok(out)
}
