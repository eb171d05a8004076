//! Writes stacked fractions on one line. Without its bar, a half would read as "1 2".

use super::page::Rule;
use super::span::Span;

/// Replaces the spans above and below each fraction bar with one span.
pub(super) fn flatten(spans: &mut Vec<Span>, horizontals: &[Rule]) {
    for bar in horizontals {
        let at_depth = |span: &Span, ems: std::ops::Range<f32>| {
            span.x0 > bar.from - 1.0
                && span.x1 < bar.to + 1.0
                && ems.contains(&((span.y - bar.at) / span.size))
        };
        // An underline is closer to its text than this.
        let Some(above) = spans.iter().position(|span| at_depth(span, -0.9..-0.25)) else {
            continue;
        };
        let Some(below) = spans.iter().position(|span| at_depth(span, 0.6..1.4)) else {
            continue;
        };
        let (numerator, denominator) = (&spans[above], &spans[below]);
        let slack = 0.3 * numerator.size;
        let centred = |span: &Span| (span.x0 + span.x1 - bar.from - bar.to).abs() < slack;
        let fits = bar.to - bar.from < numerator.width().max(denominator.width()) + slack;
        if fits && centred(numerator) && centred(denominator) {
            spans[above] = Span {
                text: format!("{}/{}", operand(numerator), operand(denominator)),
                x0: bar.from,
                x1: bar.to,
                y: bar.at + 0.25 * numerator.size,
                gaps: Vec::new(),
                ..*numerator
            };
            spans.remove(below);
        }
    }
}

fn operand(span: &Span) -> String {
    let text = span.text.trim();
    if text.chars().count() == 1 || text.bytes().all(|byte| byte.is_ascii_digit()) {
        text.to_owned()
    } else {
        format!("({text})")
    }
}
