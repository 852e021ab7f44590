//! Makes the shape of a posed mark.

use std::sync::Arc;

use super::stretch::make_up_for_stretch;
use super::{Figure, Region, Shape, Stamps};
use crate::brush::{Span, Walk};
use crate::document::{Form, Stroke};
use crate::geometry::Rect;

impl Shape {
    /// `walk` is asked for the dabs of a stroke.
    pub(super) fn new(form: Form, walk: impl FnOnce(&Stroke) -> Arc<Walk>) -> Self {
        let (runs, figure): (Vec<Rect>, _) = match form {
            Form::Stroke(stroke) => {
                let walk = walk(&stroke);
                let points = stroke.points();
                let (density, infill) = make_up_for_stretch(&walk, &points);
                let spans = walk.spans.iter().copied().chain(Span::of_runs(&infill.dabs, &walk.brush));
                let runs = spans.map(|span| span.bounds(&points)).collect();
                let segments = 0..if walk.has_details() { points.len() } else { 0 };
                let unstretch =
                    segments.map(|at| stroke.stretch(&points, at).inverse().matrix().as_mat2()).collect();
                let Stroke { color, erasures, .. } = stroke;
                (runs, Figure::Stamps(Stamps { walk, infill, points, density, unstretch, color, erasures }))
            }
            Form::Fill(fill) => {
                let region = Region::new(&fill.contours, fill.paint);
                let runs =
                    (0..region.chains.len()).map(|run| Rect::around(region.chain(run).iter().copied()));
                (runs.collect(), Figure::Region(region))
            }
        };
        Self { bounds: runs.iter().copied().fold(Rect::EMPTY, Rect::union), runs, figure }
    }
}
