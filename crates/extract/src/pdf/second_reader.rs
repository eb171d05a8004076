//! pdf-extract, for the files that hayro cannot read. It reports neither colour nor fonts.

use hayro_interpret::kurbo::{Point, Rect, Vec2};
use pdf_extract::{Document, MediaBox, OutputDev, OutputError, Transform};

use super::layout::{self, Drawing};
use super::page::{Direction, Page};
use super::reading::Reading;

pub(super) fn read(bytes: &[u8]) -> Option<Reading> {
    let document = Document::load_mem(bytes).ok()?;
    let mut collector = Collector::default();
    // The pages before a fault are still worth having.
    let whole = crate::attempt(|| pdf_extract::output_doc(&document, &mut collector).ok());
    let mut reading = collector.reading;
    if whole.is_none() {
        let pages = document.get_pages().len();
        reading.tally.unread_pages = pages.saturating_sub(reading.pages.len());
    }
    Some(reading)
}

#[derive(Default)]
struct Collector {
    reading: Reading,
    page: Page,
    bounds: Rect,
}

type Outcome = Result<(), OutputError>;

impl OutputDev for Collector {
    fn begin_page(&mut self, _: u32, media: &MediaBox, _: Option<(f64, f64, f64, f64)>) -> Outcome {
        self.bounds = Rect::new(media.llx, media.lly, media.urx, media.ury).abs();
        Ok(())
    }

    fn end_page(&mut self) -> Outcome {
        let page = std::mem::take(&mut self.page);
        self.reading.tally.count_glyphs(&page);
        let drawing = Drawing {
            page,
            ..Drawing::default()
        };
        self.reading.pages.push(layout::arrange(drawing));
        Ok(())
    }

    fn output_character(
        &mut self,
        at: &Transform,
        width: f64,
        _: f64,
        size: f64,
        text: &str,
    ) -> Outcome {
        let right = Vec2::new(at.m11, -at.m12) * size;
        let size = Vec2::new(at.m21, at.m22).length() * size.abs();
        if size < 1.0 || !self.bounds.inflate(size, size).contains((at.m31, at.m32)) {
            self.reading.tally.hidden += text.trim().chars().count();
            return Ok(());
        }
        let origin = Point::new(at.m31, self.bounds.y1 - at.m32);
        let place = Direction::of(right).place(origin, width * right.length(), size, None);
        self.page.push_text(place, text);
        Ok(())
    }

    fn begin_word(&mut self) -> Outcome {
        Ok(())
    }

    fn end_word(&mut self) -> Outcome {
        Ok(())
    }

    fn end_line(&mut self) -> Outcome {
        Ok(())
    }
}
