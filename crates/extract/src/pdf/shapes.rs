//! What a filled path looks like.

use hayro_interpret::kurbo::{Affine, BezPath, PathEl, Point, Rect};

fn is_straight(element: &PathEl) -> bool {
    !matches!(element, PathEl::QuadTo(..) | PathEl::CurveTo(..))
}

fn corners(elements: &[PathEl], transform: Affine) -> impl Iterator<Item = Point> + Clone {
    let points = elements.iter().filter_map(PathEl::end_point);
    points.map(move |point| transform * point)
}

/// Whether a path is the whole of its bounding box, `area`.
pub(super) fn fills(path: &BezPath, transform: Affine, area: Rect) -> bool {
    let [_, rest @ ..] = path.elements() else {
        return false;
    };
    let is_side = |element: &PathEl| matches!(element, PathEl::LineTo(_) | PathEl::ClosePath);
    // A fill closes its path, and kurbo's own measure of area doesn't.
    let corners = corners(path.elements(), transform).map(|corner| corner - area.origin());
    let sides = corners.clone().zip(corners.cycle().skip(1));
    rest.len() < 6
        && rest.iter().all(is_side)
        && sides.map(|(a, b)| a.cross(b)).sum::<f64>().abs() / 2.0 > 0.99 * area.area()
}

/// The box of each straight-sided part. One path may hold all the borders of a table.
pub(super) fn boxes(path: &BezPath, transform: Affine) -> impl Iterator<Item = Rect> {
    let parts = path
        .elements()
        .chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    let parts = parts.filter(|part| part.iter().all(is_straight));
    parts.filter_map(move |part| {
        let points = corners(part, transform).map(|point| Rect::from_points(point, point));
        points.reduce(|a, b| a.union(b))
    })
}
