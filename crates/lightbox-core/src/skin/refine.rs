//! Adds control points to a mark, or keeps only some, without changing how it looks.

use std::sync::Arc;

use glam::DVec2;

use crate::document::{Fill, Form, Stroke};
use crate::geometry::contour::edges;
use crate::geometry::{Segment, lerp};

/// The stroke with new control points, each given as an old one and the fraction of the way to the next.
pub(super) fn resampled_stroke(stroke: &Stroke, places: &[(usize, f64)]) -> Stroke {
    let next = |point: usize| (point + 1).min(stroke.len() - 1);
    let knots =
        places.iter().map(|&(point, t)| lerp(stroke.knot(point), stroke.knot(next(point)), t)).collect();
    let placed = (stroke.placed.as_ref())
        .map(|old| places.iter().map(|&(point, t)| old[point].toward(&old[next(point)], t)).collect());
    Stroke { knots: Some(knots), placed, ..stroke.clone() }
}

/// The form with points added along each segment, at the fractions that `cuts` gives for it. They rise,
/// and lie between 0 and 1.
pub(super) fn refined(form: &Form, cuts: impl Fn(Segment) -> Vec<f64>) -> Form {
    match form {
        Form::Stroke(stroke) => {
            let mut places = Vec::new();
            for (point, pair) in stroke.points().windows(2).enumerate() {
                places.push((point, 0.0));
                places.extend(
                    cuts(Segment(pair[0].position, pair[1].position)).into_iter().map(|t| (point, t)),
                );
            }
            places.push((stroke.len() - 1, 0.0));
            if places.len() == stroke.len() {
                form.clone()
            } else {
                Form::Stroke(resampled_stroke(stroke, &places))
            }
        }
        Form::Fill(fill) => {
            let points = |edge: Segment| {
                std::iter::once(edge.0).chain(cuts(edge).into_iter().map(move |t| edge.at(t)))
            };
            let contours: Arc<[Vec<DVec2>]> =
                fill.contours.iter().map(|contour| edges(contour).flat_map(points).collect()).collect();
            Form::Fill(Fill { contours, paint: fill.paint.clone() })
        }
    }
}
