//! SVG paths as points on the canvas.

use glam::{DAffine2, DVec2};
use kurbo::{BezPath, PathEl, Point};
use lightbox_core::geometry::Segment;
use lightbox_core::geometry::contour::{self, Contour, edges};
use usvg::tiny_skia_path::{self, PathSegment};

/// How far a flattened curve may stray, in pixels. It stays smooth when zoomed in ten times.
const TOLERANCE: f64 = 0.02;

pub(super) struct Polyline {
    /// A closed one ends with its first point again.
    pub points: Vec<DVec2>,
    pub closed: bool,
}

pub(super) fn affine(transform: usvg::Transform) -> DAffine2 {
    let usvg::Transform { sx, ky, kx, sy, tx, ty } = transform;
    DAffine2::from_cols_array(&[sx, ky, kx, sy, tx, ty].map(f64::from))
}

pub(super) fn curves(path: &tiny_skia_path::Path) -> BezPath {
    let point = |point: tiny_skia_path::Point| Point::new(point.x.into(), point.y.into());
    let element = |segment| match segment {
        PathSegment::MoveTo(to) => PathEl::MoveTo(point(to)),
        PathSegment::LineTo(to) => PathEl::LineTo(point(to)),
        PathSegment::QuadTo(control, to) => PathEl::QuadTo(point(control), point(to)),
        PathSegment::CubicTo(first, second, to) => PathEl::CurveTo(point(first), point(second), point(to)),
        PathSegment::Close => PathEl::ClosePath,
    };
    path.segments().map(element).collect()
}

/// Each subpath that has more than its first move.
pub(super) fn flatten(curves: &BezPath, transform: DAffine2) -> Vec<Polyline> {
    let mut lines: Vec<Polyline> = Vec::new();
    let on_canvas = kurbo::Affine::new(transform.to_cols_array()) * curves;
    // A curve that is far larger than any canvas needs no more points than one that fits.
    let tolerance = TOLERANCE.max(on_canvas.control_box().size().max_side() * 1e-7);
    kurbo::flatten(on_canvas, tolerance, |element| match (element, lines.last_mut()) {
        (PathEl::MoveTo(to), _) => {
            lines.push(Polyline { points: vec![DVec2::new(to.x, to.y)], closed: false })
        }
        (PathEl::LineTo(to), Some(line)) => line.points.push(DVec2::new(to.x, to.y)),
        (PathEl::ClosePath, Some(line)) => {
            line.points.push(line.points[0]);
            line.closed = true;
        }
        _ => {}
    });
    lines.retain(|line| line.points.len() > 1);
    lines.iter_mut().for_each(|line| line.points.dedup());
    lines
}

/// The region that a path fills.
pub(super) fn region(path: &usvg::Path, rule: usvg::FillRule, transform: DAffine2) -> Vec<Contour> {
    let contours: Vec<Contour> =
        flatten(&curves(path.data()), transform).into_iter().map(|line| line.points).collect();
    match rule {
        usvg::FillRule::NonZero => contour::nonzero(&contours),
        usvg::FillRule::EvenOdd => contour::even_odd(&contours),
    }
}

impl Polyline {
    /// Whether it turns by more than 30 degrees anywhere.
    pub fn has_corner(&self) -> bool {
        let wrapped = self.points.iter().chain(self.points.get(1).filter(|_| self.closed));
        let points: Vec<DVec2> = wrapped.copied().collect();
        let heading = |from: DVec2, to: DVec2| (to - from).normalize_or_zero();
        points.windows(3).any(|three| heading(three[0], three[1]).dot(heading(three[1], three[2])) < 0.866)
    }

    /// The stretches that lie inside `clip`.
    pub fn within(&self, clip: &[Contour]) -> Vec<Vec<DVec2>> {
        if let [only] = self.points[..] {
            return Vec::from_iter(contour::contains(clip, only).then(|| vec![only]));
        }
        let (mut stretches, mut was_inside) = (Vec::<Vec<DVec2>>::new(), false);
        for segment in self.points.windows(2).map(|ends| Segment(ends[0], ends[1])) {
            let crossings =
                clip.iter().flat_map(|contour| edges(contour)).filter_map(|edge| segment.crossing(edge));
            let mut stops: Vec<f64> = crossings.chain([0.0, 1.0]).collect();
            stops.sort_by(f64::total_cmp);
            stops.dedup();
            for ends in stops.windows(2) {
                let inside = contour::contains(clip, segment.at((ends[0] + ends[1]) / 2.0));
                let end = if ends[1] == 1.0 { segment.1 } else { segment.at(ends[1]) };
                match stretches.last_mut() {
                    Some(stretch) if inside && was_inside => stretch.push(end),
                    _ if inside => stretches.push(vec![segment.at(ends[0]), end]),
                    _ => {}
                }
                was_inside = inside;
            }
        }
        stretches
    }
}
