//! hayro, on as many threads as there are. Each draws whole pages, and then lays them out.
//!
//! A page's layout uses what the pages up to it show about fonts. So pages pass one point in their
//! order, and the result does not depend on which thread drew which.

use std::collections::BTreeMap;
use std::sync::Mutex;

use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::Dict;

use super::layout::{self, Drawing};
use super::page_reader::{Drawn, PageReader};
use super::reading::{Arranged, Reading, Tally};
use super::typefaces::Typefaces;
use super::{bookmarks, objects, overlay, properties, tags};
use crate::{attempt, threads};

/// Each takes a second or so to give up on.
const MAX_OVERDRAWN_PAGES: usize = 3;
/// Drawn pages are large, so only so many wait for a slow one before them.
const MAX_WAITING: usize = 64;
const MAX_WAITING_GLYPHS: usize = 1 << 20;

#[derive(Default)]
struct Progress {
    /// How many pages were given to a thread, and how many of those have passed in order.
    begun: usize,
    passed: usize,
    waiting: BTreeMap<usize, Drawn>,
    typefaces: Typefaces,
    tally: Tally,
    links: Vec<String>,
    pages: Vec<Arranged>,
}

pub(super) fn read(pdf: &Pdf) -> Reading {
    let (pages, mut progress) = (pdf.pages(), Progress::default());
    progress.pages.resize_with(pages.len(), Arranged::default);
    let progress = Mutex::new(progress);
    let lock = || progress.lock().expect("no update panics");
    let tags = attempt(|| tags::read(pdf)).unwrap_or_default();
    let form = attempt(|| objects::catalog(pdf)?.get::<Dict<'_>>(b"AcroForm"));
    let stale_fields = form.and_then(|form| form.get(b"NeedAppearances")) == Some(true);
    let work = || {
        let mut reader = PageReader::default();
        let next = || lock().begin();
        while let Some(index) = next() {
            let page = &pages[index];
            let tags = page.raw().obj_id().and_then(|id| tags.get(&id));
            let drawn = reader.draw(pdf, page, tags, stale_fields);
            let passed = lock().pass(index, drawn);
            for (index, drawing) in passed {
                let arranged = layout::arrange(drawing);
                lock().pages[index] = arranged;
            }
        }
    };
    threads::together(pages.len(), work);

    let Progress {
        passed,
        mut tally,
        links,
        pages,
        ..
    } = progress.into_inner().expect("no update panics");
    tally.unread_pages += pages.len() - passed;
    Reading {
        pages,
        links,
        properties: attempt(|| properties::read(pdf)).unwrap_or_default(),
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
        let has_room = glyphs.len() < MAX_WAITING && glyphs.sum::<usize>() < MAX_WAITING_GLYPHS;
        (index < self.pages.len() && has_room && !self.has_given_up()).then(|| {
            self.begun += 1;
            index
        })
    }

    /// Returns the pages that can now be laid out, with their indexes.
    fn pass(&mut self, index: usize, drawn: Drawn) -> Vec<(usize, Drawing)> {
        self.waiting.insert(index, drawn);
        let mut passed = Vec::new();
        while !self.has_given_up()
            && let Some(drawn) = self.waiting.remove(&self.passed)
        {
            self.tally.add(&drawn.tally);
            let drawing = Drawing {
                page: drawn.page,
                fonts: self.typefaces.learn(drawn.samples),
                link_numbers: overlay::number_links(&drawn.annotations, &mut self.links),
                annotations: drawn.annotations,
            };
            passed.push((self.passed, drawing));
            self.passed += 1;
        }
        passed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(count: usize) -> Progress {
        let mut progress = Progress::default();
        progress.pages.resize_with(count, Arranged::default);
        progress
    }

    fn pass(progress: &mut Progress, index: usize, overdrawn: bool) -> Vec<usize> {
        let drawn = Drawn {
            tally: Tally {
                overdrawn_pages: overdrawn.into(),
                ..Tally::default()
            },
            ..Drawn::default()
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
            Vec::from_iter(0..=MAX_WAITING)
        );
        assert_eq!(progress.begin(), Some(MAX_WAITING + 1));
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
