//! Parts of a mark that keep its look, its weights and its fixes.

use std::sync::Arc;

use super::beneath::row_inside;
use super::refine::{refined, resampled_stroke, segment_ends};
use crate::document::{Fill, Form, Mark, Stroke};
use crate::geometry::contour::{Contour, edges};
use crate::geometry::{Nearest, SegmentIndex, mean_value_shares};

/// The most pixels between the points of an edge that is cut across a fill which bends.
const NEW_EDGE_STEP: f64 = 6.0;

/// The control points of the part of a stroke between two places, each a control point's index plus a fraction.
pub(super) fn places_between(from: f64, to: f64) -> impl Iterator<Item = (usize, f64)> {
    let (first, last) = (from as usize, (to.ceil() as usize).max(from as usize + 1));
    (first..last + 1).map(move |point| match point {
        _ if point == first => (first, from.fract()),
        _ if point == last => (to as usize, to.fract()),
        _ => (point, 0.0),
    })
}

/// That part of a stroke.
pub(crate) fn stroke_piece(mark: &Mark, stroke: &Stroke, from: f64, to: f64) -> Mark {
    let places = Vec::from_iter(places_between(from, to));
    let toward_next =
        Vec::from_iter(places.iter().map(|&(point, t)| (point, (point + 1).min(stroke.len() - 1), t)));
    mark.resampled(Form::Stroke(resampled_stroke(stroke, &places)), &toward_next)
}

/// The part of a fill that `contours` bound. New edges get points to bend at, with the weights and fixes that the
/// fill had there.
pub(crate) fn fill_piece(mark: &Mark, fill: &Fill, contours: Vec<Contour>) -> Mark {
    let form = Form::Fill(Fill { contours: contours.into(), ..fill.clone() });
    let weights = mark.weights.as_ref().filter(|weights| !weights.is_uniform());
    if weights.is_none() && mark.fixes.iter().all(|fix| fix.shifts.is_empty()) {
        return Mark { form, ..mark.clone() };
    }
    let following = segment_ends(&mark.form);
    let old_edges = SegmentIndex::new(fill.contours.iter().flat_map(|contour| edges(contour)).zip(0..));
    let nearest = |point| {
        let (edge, &index) = old_edges.nearest(point).expect("a fill has edges");
        Nearest { index, t: edge.project(point), distance: edge.distance(point) }
    };
    let Mark { form, .. } = refined(&Mark::new(mark.id.clone(), form), |_, edge| {
        let steps = (edge.length() / NEW_EDGE_STEP).ceil().min(256.0);
        let is_new = steps > 1.0 && nearest(edge.at(0.5)).distance > 1e-6;
        (1..if is_new { steps as u32 } else { 0 }).map(|step| f64::from(step) / steps).collect()
    });
    let points = form.positions();
    let places = Vec::from_iter(points.iter().map(|&point| nearest(point)));
    let mut piece = mark.resampled(
        form,
        &Vec::from_iter(places.iter().map(|place| (place.index, following[place.index], place.t))),
    );
    let inside =
        || points.iter().zip(&places).map(|(&point, place)| (place.distance > 1e-6).then_some(point));
    for (fix, old) in piece.fixes.iter_mut().zip(&mark.fixes) {
        for (shift, point) in Arc::make_mut(&mut fix.shifts).iter_mut().zip(inside()) {
            if let Some(shares) = point.and_then(|point| mean_value_shares(&fill.contours, point)) {
                *shift = shares.iter().zip(&*old.shifts).map(|(share, shift)| *shift * *share).sum();
            }
        }
    }
    let Some(weights) = weights else { return piece };
    let rows = piece.rows().zip(inside()).map(|(on_edge, point)| {
        point.and_then(|point| row_inside(&fill.contours, weights, point)).unwrap_or(on_edge)
    });
    piece.with_rows(&Vec::from_iter(rows))
}
