//! Collects what hayro draws on a page.

use std::ops::Range;

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_syntax::object::Dict;
use hayro_interpret::kurbo::{Affine, BezPath, PathSeg, Point, Rect, Shape};
use hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, Paint, SoftMask,
};

use super::canvas::{Canvas, Ink, Mark};
use super::fonts::Fonts;
use super::lettering;
use super::page::Page;
use super::reading::Tally;
use super::sections::{self, Sections};
use super::shapes::{self, fills};
use super::tags::PageTags;

/// No one can read text under this share of the page's shorter side: a point on A4 paper.
const SMALLEST_TEXT: f64 = 1.0 / 600.0;
const FAINTEST: f32 = 0.02;
/// A filled rectangle no thicker than this is a line.
const RULE_THICKNESS: f64 = 3.0;

/// Glyphs, shapes and scopes on one page. Forms that draw each other can ask for billions.
pub(super) const MAX_STEPS: usize = 2_000_000;

/// What encloses the current drawing.
#[derive(Clone, Copy)]
struct Scope {
    clip: Rect,
    opacity: f32,
    /// Paint lands as it is, with no mask, blend or irregular clip.
    plain: bool,
}

struct Run {
    glyphs: Range<usize>,
    /// Inside its first, middle and last glyph.
    probes: [Point; 3],
    ink: Ink,
    depth: u32,
    /// Too small, or clipped away.
    lost: bool,
}

pub(super) struct Collector<'f> {
    page: Page,
    fonts: &'f mut Fonts,
    tally: &'f mut Tally,
    canvas: Canvas,
    runs: Vec<Run>,
    scope: Scope,
    outer: Vec<Scope>,
    smallest: f64,
    steps: usize,
    sections: Sections<'f>,
    /// How many of the runs are the page's own.
    printed_runs: usize,
}

impl<'f> Collector<'f> {
    pub fn new(
        bounds: Rect,
        fonts: &'f mut Fonts,
        tally: &'f mut Tally,
        tags: Option<&'f PageTags>,
    ) -> Self {
        Self {
            page: Page::default(),
            fonts,
            tally,
            canvas: Canvas::new(bounds),
            runs: Vec::new(),
            scope: Scope {
                clip: bounds,
                opacity: 1.0,
                plain: true,
            },
            outer: Vec::new(),
            smallest: (bounds.size().min_side() * SMALLEST_TEXT).min(1.0),
            steps: 0,
            sections: Sections::new(tags),
            printed_runs: usize::MAX,
        }
    }

    /// What is drawn from now on belongs to annotations.
    pub fn end_content(&mut self) {
        self.printed_runs = self.runs.len();
        self.sections.close_all();
    }

    /// The page without the text that no one can see.
    pub fn finish(mut self) -> Page {
        let mut kept = 0;
        for (index, run) in self.runs.into_iter().enumerate() {
            let shows = |&point| self.canvas.shows(point, run.ink, run.depth);
            if !run.lost && run.probes.iter().any(shows) {
                self.page.glyphs.copy_within(run.glyphs.clone(), kept);
                kept += run.glyphs.len();
                if index < self.printed_runs {
                    self.page.printed_glyphs = kept;
                }
            } else {
                let glyphs = self.page.glyphs[run.glyphs].iter();
                self.tally.hidden += glyphs.filter(|glyph| !glyph.ch.is_whitespace()).count();
            }
        }
        self.page.glyphs.truncate(kept);
        self.page
    }

    fn ink(&self, props: &DrawProps<'_>) -> Ink {
        let Paint::Color(colour) = &props.paint else {
            return Ink::Other;
        };
        let [red, green, blue, alpha] = colour.to_rgba().to_rgba8();
        if f32::from(alpha) / 255.0 * self.scope.opacity < FAINTEST {
            Ink::None
        } else if props.blend_mode == BlendMode::Normal {
            Ink::Colour([red, green, blue])
        } else {
            Ink::Other
        }
    }

    fn add_rule(&mut self, line: Rect) {
        if line.size().min_side() <= RULE_THICKNESS
            && line.size().max_side() > RULE_THICKNESS
            && line.overlaps(self.scope.clip)
        {
            self.page.strokes.push(line);
        }
    }

    fn paint(&mut self, area: Rect, mark: Mark) {
        let area = area.intersect(self.scope.clip);
        if area.size().min_side() > self.smallest {
            self.canvas.paint(area, mark);
        }
    }

    /// The interpreter has no way to stop but unwinding.
    fn count_steps(&mut self, steps: usize) {
        self.steps += steps;
        if self.steps > MAX_STEPS {
            self.tally.overdrawn_pages += 1;
            std::panic::resume_unwind(Box::new(()));
        }
    }

    fn leave_scope(&mut self) {
        // Each form opens a scope, and costs far more than a glyph.
        self.count_steps(4);
        self.scope = self.outer.pop().unwrap_or(self.scope);
    }
}

impl<'a> Device<'a> for Collector<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let glyphs = run.glyphs();
        if glyphs.is_empty() {
            return;
        }
        self.count_steps(glyphs.len());
        let start = self.page.glyphs.len();
        let (size, probes) = lettering::add_run(&mut self.page, self.fonts, run, props.transform);
        let ink = match (mode, &*glyphs[0]) {
            (DrawMode::Invisible, _) => Ink::None,
            // Its glyphs may choose their own colours.
            (_, Glyph::Type3(_)) => Ink::Other,
            _ => self.ink(&props),
        };
        if ink == Ink::None {
            // A recognised text's font says nothing about the print.
            self.page.glyphs[start..]
                .iter_mut()
                .for_each(|glyph| glyph.font = None);
        }
        if let cell @ 1.. = self.sections.cell() {
            self.page.glyphs[start..]
                .iter_mut()
                .for_each(|glyph| glyph.cell = cell);
        }
        let extent = Rect::from_points(probes[0], probes[2]).inflate(size / 3.0, size / 3.0);
        let clip = self.scope.clip;
        self.runs.push(Run {
            glyphs: start..self.page.glyphs.len(),
            probes,
            ink,
            depth: self.canvas.depth(),
            lost: size < self.smallest || clip.is_zero_area() || !extent.overlaps(clip),
        });
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        self.count_steps(1);
        let ink = self.ink(&props);
        if ink == Ink::None {
            return;
        }
        let area = props.transform.transform_rect_bbox(path.control_box());
        if let DrawMode::Stroke(stroke) | DrawMode::FillAndStroke(_, stroke) = mode {
            for segment in path.segments() {
                if let PathSeg::Line(line) = segment {
                    self.add_rule((props.transform * line).bounding_box());
                }
            }
            let reach =
                f64::from(stroke.line_width) * lettering::axes(props.transform).0.length() / 2.0;
            if reach > RULE_THICKNESS {
                self.paint(area.inflate(reach, reach), Mark::Picture);
            }
        }
        if let DrawMode::Fill(_) | DrawMode::FillAndStroke(..) = mode {
            if area.size().min_side() <= RULE_THICKNESS {
                self.add_rule(area);
            } else {
                shapes::boxes(path, props.transform).for_each(|part| self.add_rule(part));
            }
            if area.size().min_side() > RULE_THICKNESS && fills(path, props.transform, area) {
                self.page.shades.push(area);
            }
            let opaque = matches!(&props.paint, Paint::Color(c) if c.to_rgba().components()[3] == 1.0)
                && self.scope.plain
                && props.soft_mask.is_none();
            let mark = match ink {
                Ink::Colour(colour) if opaque && fills(path, props.transform, area) => {
                    Mark::Solid(colour)
                }
                _ => Mark::Picture,
            };
            self.paint(area, mark);
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        self.tally.images += 1;
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        // A scan may come in strips that are one pixel high.
        let area = props.transform.transform_rect_bbox(pixels);
        self.paint(area.inflate(0.0, self.smallest / 2.0), Mark::Picture);
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.outer.push(self.scope);
        let area = clip.path.control_box();
        self.scope.clip = self.scope.clip.intersect(area);
        self.scope.plain &= fills(&clip.path, Affine::IDENTITY, area);
    }

    fn push_transparency_group(
        &mut self,
        opacity: f32,
        mask: Option<SoftMask<'a>>,
        blend: BlendMode,
        _: bool,
        _: bool,
    ) {
        self.outer.push(self.scope);
        self.scope.opacity *= opacity;
        self.scope.plain &= opacity == 1.0 && mask.is_none() && blend == BlendMode::Normal;
    }

    fn pop_clip(&mut self) {
        self.leave_scope();
    }

    fn pop_transparency_group(&mut self) {
        self.leave_scope();
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        self.sections
            .open(properties, self.runs.len(), &mut self.page.cells);
    }

    fn end_marked_content(&mut self) {
        if let Some((first_run, actual)) = self.sections.close()
            && let Some(run) = self.runs.get_mut(first_run)
            && sections::substitute(&mut self.page, run.glyphs.start, &actual)
        {
            run.glyphs.end = self.page.glyphs.len();
            self.runs.truncate(first_run + 1);
        }
    }
}
