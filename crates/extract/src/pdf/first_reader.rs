//! hayro, on as many threads as there are. Each draws whole pages, and then lays them out.
//!
//! A page's layout uses what the pages up to it show about fonts. So pages pass one point in their
//! order, and the result does not depend on which thread drew which.

use std::collections::BTreeMap;
use std::sync::Mutex;

use hayro_interpret::hayro_syntax::{self, Pdf};
use hayro_interpret::kurbo::Rect;
use hayro_interpret::{
    Context, InterpreterCache, InterpreterSettings, TransformExt, interpret_page,
};

use super::device::Collector;
use super::fonts::Fonts;
use super::layout::{self, Block};
use super::page::Page;
use super::typefaces::{Sample, Typeface, Typefaces};
use super::{Reading, Tally, bookmarks, text_string};
use crate::{attempt, threads};

/// Each takes a second or so to give up on.
const MAX_OVERDRAWN_PAGES: usize = 3;
/// Drawn pages are large, so only so many wait for a slow one before them.
const MOST_WAITING: usize = 64;
const MOST_WAITING_GLYPHS: usize = 1 << 20;

struct Drawn {
    page: Page,
    samples: Vec<Sample>,
    tally: Tally,
}

#[derive(Default)]
struct Progress {
    /// How many pages were given to a thread, and how many of those have passed in order.
    begun: usize,
    passed: usize,
    waiting: BTreeMap<usize, Drawn>,
    typefaces: Typefaces,
    tally: Tally,
    pages: Vec<Vec<Block>>,
}

pub(super) fn read(pdf: &Pdf) -> Reading {
    let (pages, mut progress) = (pdf.pages(), Progress::default());
    progress.pages.resize_with(pages.len(), Vec::new);
    let progress = Mutex::new(progress);
    let lock = || progress.lock().expect("no update panics");
    let work = || {
        let mut artist = Artist::default();
        let next = || lock().begin();
        while let Some(index) = next() {
            let drawn = artist.draw(pdf, &pages[index]);
            let passed = lock().pass(index, drawn);
            for (index, page, typefaces) in passed {
                let blocks = layout::arrange(page, &typefaces);
                lock().pages[index] = blocks;
            }
        }
    };
    threads::together(pages.len(), work);

    let Progress {
        passed,
        mut tally,
        pages,
        ..
    } = progress.into_inner().expect("no update panics");
    tally.unread_pages += pages.len() - passed;
    Reading {
        pages,
        title: pdf.metadata().title.as_deref().and_then(text_string),
        bookmarks: attempt(|| bookmarks::read(pdf)).unwrap_or_default(),
        tally,
    }
}

impl Progress {
    fn has_given_up(&self) -> bool {
        self.tally.overdrawn_pages == MAX_OVERDRAWN_PAGES
    }

    /// A thread that is turned away leaves the rest to the one that draws the slow page.
    fn begin(&mut self) -> Option<usize> {
        let index = self.begun;
        let glyphs = self
            .waiting
            .values()
            .map(|drawn| drawn.page.glyphs.capacity());
        let has_room = glyphs.len() < MOST_WAITING && glyphs.sum::<usize>() < MOST_WAITING_GLYPHS;
        (index < self.pages.len() && has_room && !self.has_given_up()).then(|| {
            self.begun += 1;
            index
        })
    }

    /// Returns the pages that can now be laid out, with their indexes and fonts.
    fn pass(&mut self, index: usize, drawn: Drawn) -> Vec<(usize, Page, Vec<Typeface>)> {
        self.waiting.insert(index, drawn);
        let mut passed = Vec::new();
        while !self.has_given_up()
            && let Some(drawn) = self.waiting.remove(&self.passed)
        {
            self.tally.add(&drawn.tally);
            passed.push((self.passed, drawn.page, self.typefaces.learn(drawn.samples)));
            self.passed += 1;
        }
        passed
    }
}

/// What one thread keeps from page to page.
#[derive(Default)]
struct Artist<'a> {
    cache: InterpreterCache<'a>,
    settings: InterpreterSettings,
    fonts: Fonts,
}

impl<'a> Artist<'a> {
    fn draw(&mut self, pdf: &'a Pdf, source: &hayro_syntax::page::Page<'a>) -> Drawn {
        let mut tally = Tally::default();
        let page = attempt(|| {
            let (width, height) = source.render_dimensions();
            let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
            let to_page = source.initial_transform(true).to_kurbo();
            let settings = self.settings.clone();
            let mut context = Context::new(to_page, bounds, &self.cache, pdf.xref(), settings);
            let mut collector = Collector::new(bounds, &mut self.fonts, &mut tally);
            interpret_page(source, &mut context, &mut collector);
            Some(collector.finish())
        });
        let lost_content = source.raw().contains_key(b"Contents") && source.page_stream().is_none();
        tally.unread_pages = usize::from(page.is_none() || lost_content);
        let page = page.unwrap_or_default();
        tally.scanned_pages = usize::from(page.glyphs.is_empty() && tally.images > 0);
        tally.count_glyphs(&page);
        Drawn {
            page,
            samples: self.fonts.end_page(),
            tally,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(count: usize) -> Progress {
        let mut progress = Progress::default();
        progress.pages.resize_with(count, Vec::new);
        progress
    }

    fn pass(progress: &mut Progress, index: usize, overdrawn: bool) -> Vec<usize> {
        let drawn = Drawn {
            page: Page::default(),
            samples: Vec::new(),
            tally: Tally {
                overdrawn_pages: overdrawn.into(),
                ..Tally::default()
            },
        };
        let passed = progress.pass(index, drawn).into_iter();
        passed.map(|(index, ..)| index).collect()
    }

    #[test]
    fn a_slow_page_holds_back_a_bounded_number() {
        let mut progress = of(1000);
        let slow = progress.begin().unwrap();
        while let Some(index) = progress.begin() {
            assert!(pass(&mut progress, index, false).is_empty());
        }
        assert_eq!(
            pass(&mut progress, slow, false),
            Vec::from_iter(0..=MOST_WAITING)
        );
        assert_eq!(progress.begin(), Some(MOST_WAITING + 1));
    }

    #[test]
    fn pages_after_the_last_overdrawn_one_stay_unread_though_a_thread_drew_them() {
        let mut progress = of(9);
        let begun: Vec<_> = (0..5).filter_map(|_| progress.begin()).collect();
        let passed = begun.into_iter().rev();
        let passed = passed.flat_map(|index| pass(&mut progress, index, (1..4).contains(&index)));
        assert_eq!(passed.collect::<Vec<_>>(), [0, 1, 2, 3]);
        assert_eq!(progress.begin(), None);
    }
}
