//! Lays out lines of a fixed pitch as code.

use super::blocks::Line;
use super::marks;
use super::median::median;

/// Rebuilds indentation and blank lines from positions.
pub(super) fn text(lines: &[Line]) -> String {
    const MAX_SPACES: usize = 120;
    let spans = || lines.iter().flat_map(|line| &line.spans);
    let pitch = median(spans().map(|span| {
        (
            span.width() / marks::plain(&span.text).chars().count() as f32,
            span.text.len(),
        )
    }));
    let left = lines.iter().map(|line| line.x0).fold(f32::MAX, f32::min);
    let mut code = String::new();
    let mut last_y = lines[0].y;
    for line in lines {
        if line.y - last_y > 1.9 * line.size {
            code.push('\n');
        }
        let mut end = left;
        for (index, span) in line.spans.iter().enumerate() {
            let spaces = ((span.x0 - end) / pitch).round() as usize;
            code.extend(std::iter::repeat_n(
                ' ',
                spaces.clamp(index.min(1), MAX_SPACES),
            ));
            code.push_str(&span.text);
            end = span.x1;
        }
        code.push('\n');
        last_y = line.y;
    }
    code.pop();
    code
}
