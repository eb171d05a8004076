//! Has hayro draw one page after another.

use hayro_interpret::hayro_syntax::{self, Pdf};
use hayro_interpret::kurbo::Rect;
use hayro_interpret::{
    Context, InterpreterCache, InterpreterSettings, RenderContent, TransformExt, interpret_page,
};

use super::annotations::{self, Annotation};
use super::device::Collector;
use super::fonts::Fonts;
use super::page::Page;
use super::reading::Tally;
use super::tags::PageTags;
use super::typefaces::Sample;
use super::{signs, unnamed};
use crate::attempt;

#[derive(Default)]
pub(super) struct Drawn {
    pub page: Page,
    pub annotations: Vec<Annotation>,
    pub samples: Vec<Sample>,
    pub tally: Tally,
}

/// What one thread keeps from page to page.
#[derive(Default)]
pub(super) struct PageReader<'a> {
    cache: InterpreterCache<'a>,
    settings: InterpreterSettings,
    fonts: Fonts,
}

impl<'a> PageReader<'a> {
    pub fn draw(
        &mut self,
        pdf: &'a Pdf,
        source: &hayro_syntax::page::Page<'a>,
        tags: Option<&PageTags>,
        stale_fields: bool,
    ) -> Drawn {
        let (mut tally, mut annotations) = (Tally::default(), Vec::new());
        let page = attempt(|| {
            let (width, height) = source.render_dimensions();
            let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
            let to_page = source.initial_transform(true).to_kurbo();
            let read = || annotations::read(source.raw(), to_page, bounds, stale_fields);
            annotations = attempt(read).unwrap_or_default();
            let mut collector = Collector::new(bounds, &mut self.fonts, &mut tally, tags);
            for render_content in [RenderContent::PAGE, RenderContent::ANNOTATIONS] {
                let settings = InterpreterSettings {
                    render_content,
                    ..self.settings.clone()
                };
                let mut context = Context::new(to_page, bounds, &self.cache, pdf.xref(), settings);
                interpret_page(source, &mut context, &mut collector);
                if render_content == RenderContent::PAGE {
                    collector.end_content();
                }
            }
            let mut page = collector.finish();
            signs::name_the_rest(&mut page.glyphs, &source.resources().fonts);
            unnamed::recover(&mut page.glyphs);
            Some(page)
        });
        let lost_content = source.raw().contains_key(b"Contents") && source.page_stream().is_none();
        tally.unread_pages = usize::from(page.is_none() || lost_content);
        let page = page.unwrap_or_default();
        tally.scanned_pages = usize::from(page.glyphs.is_empty() && tally.images > 0);
        tally.count_glyphs(&page);
        Drawn {
            page,
            annotations,
            samples: self.fonts.end_page(),
            tally,
        }
    }
}
