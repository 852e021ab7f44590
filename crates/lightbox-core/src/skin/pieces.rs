//! Parts of a mark that keep its look and its weights.

use glam::DVec2;

use super::beneath::row_inside;
use super::refine::{refined, resampled_stroke, segment_ends};
use crate::document::{Fill, Form, Mark, Stroke};
use crate::geometry::contour::{Contour, edges};
use crate::geometry::{Segment, nearest_on};

/// The most pixels between the points of an edge that is cut across a fill which bends.
const NEW_EDGE_STEP: f64 = 6.0;

/// The part of a stroke between two places, each a control point's index plus a fraction.
pub(crate) fn stroke_piece(mark: &Mark, stroke: &Stroke, from: f64, to: f64) -> Mark {
    let between = (from as usize + 1..to.ceil() as usize).map(|point| (point, 0.0));
    let place = |at: f64| (at as usize, at.fract());
    let places: Vec<_> = [place(from)].into_iter().chain(between).chain([place(to)]).collect();
    let toward_next = places.iter().map(|&(point, t)| (point, (point + 1).min(stroke.len() - 1), t));
    Mark {
        weights: mark.weights.as_ref().map(|weights| weights.resampled(toward_next)),
        form: Form::Stroke(resampled_stroke(stroke, &places)),
        ..mark.clone()
    }
}

/// The part of a fill that `contours` bound. New edges get points to bend at, with the weights that the
/// fill had there.
pub(crate) fn fill_piece(mark: &Mark, fill: &Fill, contours: Vec<Contour>) -> Mark {
    let form = Form::Fill(Fill { contours: contours.into(), ..fill.clone() });
    let Some(weights) = mark.weights.as_ref().filter(|weights| !weights.is_uniform()) else {
        return Mark { form, ..mark.clone() };
    };
    let following = segment_ends(&mark.form);
    let old_edges: Vec<Segment> = fill.contours.iter().flat_map(|contour| edges(contour)).collect();
    let nearest = |point| nearest_on(old_edges.iter().copied(), point).expect("a fill has edges");
    let Mark { form, .. } = refined(&Mark::new(mark.id.clone(), form), |_, edge| {
        let steps = (edge.length() / NEW_EDGE_STEP).ceil().min(256.0);
        let is_new = steps > 1.0 && nearest(edge.at(0.5)).distance > 1e-6;
        (1..if is_new { steps as u32 } else { 0 }).map(|step| f64::from(step) / steps).collect()
    });
    let row = |point: DVec2| {
        let place = nearest(point);
        let inside = (place.distance > 1e-6).then(|| row_inside(&fill.contours, weights, point)).flatten();
        inside.unwrap_or_else(|| weights.at(place.index).toward(&weights.at(following[place.index]), place.t))
    };
    let rows: Vec<_> = form.positions().into_iter().map(row).collect();
    Mark { form, ..mark.clone() }.with_rows(&rows)
}
