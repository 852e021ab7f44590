//! Makes the shape of a posed mark.

use std::sync::Arc;

use super::stretch::make_up_for_stretch;
use super::{Figure, Region, Shape, Stamps};
use crate::brush::{Span, Walk};
use crate::document::{Fill, Placed, Stroke};
use crate::geometry::Rect;

impl Shape {
    /// `points` are where the stroke's control points show.
    pub(super) fn of_stroke(stroke: &Stroke, points: Arc<[Placed]>, walk: Arc<Walk>) -> Self {
        let (density, infill) = make_up_for_stretch(&walk, &points);
        let mut runs = Vec::with_capacity(walk.spans.len() + infill.count().div_ceil(crate::brush::RUN));
        runs.extend(walk.spans.iter().map(|span| span.bounds(&points)));
        runs.extend(Span::of_runs(&infill, &walk.brush).map(|span| span.bounds(&points)));
        let segments = 0..if walk.has_details() { points.len() } else { 0 };
        let unstretch = segments.map(|at| stroke.stretch(&points, at).inverse().matrix().as_mat2()).collect();
        let (has_tip, color, erasures) = (stroke.brush.tip.is_some(), stroke.color, stroke.erasures.clone());
        Self::new(
            runs,
            Figure::Stamps(Stamps { walk, infill, points, density, unstretch, has_tip, color, erasures }),
        )
    }

    pub(super) fn of_fill(fill: Fill) -> Self {
        let region = Region::new(&fill.contours, fill.paint);
        let runs = (0..region.chains.len()).map(|run| Rect::around(region.chain(run).iter().copied()));
        Self::new(runs.collect(), Figure::Region(region))
    }

    fn new(runs: Vec<Rect>, figure: Figure) -> Self {
        Self { bounds: runs.iter().copied().fold(Rect::EMPTY, Rect::union), runs, figure }
    }
}
