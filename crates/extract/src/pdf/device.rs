//! Collects what hayro draws on a page.

use std::ops::Range;

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_syntax::object::{self, Dict};
use hayro_interpret::kurbo::{Affine, BezPath, PathEl, PathSeg, Point, Rect, Shape};
use hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, Paint, SoftMask,
};

use super::Tally;
use super::canvas::{Canvas, Ink, Mark};
use super::fonts::Fonts;
use super::lettering;
use super::page::{Page, Rule};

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
    /// For each open marked section, its first glyph and the text that it claims to show.
    marked: Vec<(usize, Option<String>)>,
}

impl<'f> Collector<'f> {
    pub fn new(bounds: Rect, fonts: &'f mut Fonts, tally: &'f mut Tally) -> Self {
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
            marked: Vec::new(),
        }
    }

    /// The page without the text that no one can see.
    pub fn finish(mut self) -> Page {
        let mut kept = 0;
        for run in self.runs {
            let shows = |&point| self.canvas.shows(point, run.ink, run.depth);
            if !run.lost && run.probes.iter().any(shows) {
                self.page.glyphs.copy_within(run.glyphs.clone(), kept);
                kept += run.glyphs.len();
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
        let (centre, clip) = (line.center(), self.scope.clip);
        let rule = |at: f64, from: f64, to: f64| Rule {
            at: at as f32,
            from: from as f32,
            to: to as f32,
        };
        if line.size().min_side() > RULE_THICKNESS || !line.overlaps(clip) {
            return;
        }
        if line.width() > RULE_THICKNESS {
            self.page.horizontals.push(rule(centre.y, line.x0, line.x1));
        } else if line.height() > RULE_THICKNESS {
            self.page.verticals.push(rule(centre.x, line.y0, line.y1));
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
            self.add_rule(area);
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
        self.paint(props.transform.transform_rect_bbox(pixels), Mark::Picture);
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
        let actual = properties.and_then(|dict| dict.get::<object::String<'_>>(b"ActualText"));
        let actual = actual.and_then(|text| super::text_string(text.as_bytes()));
        self.marked.push((self.runs.len(), actual));
    }

    /// Ligatures and the clusters of Indic scripts say what they stand for in `ActualText`. A long
    /// one is ignored: it would be a place to hide text.
    fn end_marked_content(&mut self) {
        let Some((first_run, Some(actual))) = self.marked.pop() else {
            return;
        };
        let Some(start) = self.runs.get(first_run).map(|run| run.glyphs.start) else {
            return;
        };
        let drawn = &self.page.glyphs[start..];
        let (Some(&first), Some(last)) = (drawn.first(), drawn.last()) else {
            return;
        };
        if drawn.len() > 8
            || !(1..=8).contains(&actual.chars().count())
            || (last.y - first.y).abs() > first.size / 2.0
        {
            return;
        }
        let x = drawn.iter().map(|glyph| glyph.x).fold(first.x, f32::min);
        let width = drawn.iter().map(|glyph| glyph.end()).fold(x, f32::max) - x;
        self.page.glyphs.truncate(start);
        self.page
            .push_text(super::page::Glyph { x, width, ..first }, &actual);
        self.runs.truncate(first_run + 1);
        self.runs[first_run].glyphs.end = self.page.glyphs.len();
    }
}

/// Whether a path is the whole of its bounding box.
fn fills(path: &BezPath, transform: Affine, area: Rect) -> bool {
    let straight = |element: &PathEl| !matches!(element, PathEl::QuadTo(..) | PathEl::CurveTo(..));
    path.elements().len() <= 6
        && path.elements().iter().all(straight)
        && (path.area() * transform.determinant()).abs() > 0.99 * area.area()
}
