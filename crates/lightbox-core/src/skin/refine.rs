//! Adds control points to a mark, or keeps only some, without changing how it looks.

use std::sync::Arc;

use crate::document::{Fill, Form, Mark, Placed, Stroke};
use crate::geometry::{Segment, lerp};

/// The stroke with new control points, each given as an old one and the fraction of the way to the next.
pub(crate) fn resampled_stroke(stroke: &Stroke, places: &[(usize, f64)]) -> Stroke {
    let next = |point: usize| (point + 1).min(stroke.len() - 1);
    let knots =
        places.iter().map(|&(point, t)| lerp(stroke.knot(point), stroke.knot(next(point)), t)).collect();
    Stroke {
        knots: Some(knots),
        placed: stroke.placed.as_ref().map(|old| placed_at(old, places.iter().copied())),
        ..stroke.clone()
    }
}

pub(super) fn placed_at(old: &[Placed], places: impl Iterator<Item = (usize, f64)>) -> Arc<[Placed]> {
    let at = |(point, t): (usize, f64)| {
        if t == 0.0 { old[point] } else { old[point].toward(&old[(point + 1).min(old.len() - 1)], t) }
    };
    places.map(at).collect()
}

/// The mark with no segment longer than `step`, within reason.
pub(crate) fn subdivided(mark: &Mark, step: f64) -> Mark {
    refined(mark, |_, segment| {
        let steps = (segment.length() / step).ceil().min(1024.0);
        (1..steps as u32).map(|part| f64::from(part) / steps).collect()
    })
}

/// The mark with points added along each segment, at the fractions that `cuts` gives for it and the indices of its ends. They rise,
/// and lie between 0 and 1. Each takes the weights and fixes between its neighbours'.
pub(crate) fn refined(mark: &Mark, cuts: impl Fn([usize; 2], Segment) -> Vec<f64>) -> Mark {
    let (old, ends) = (mark.form.positions(), segment_ends(&mark.form));
    let places_after = |(from, &to): (usize, &usize)| {
        let added = if from == to { Vec::new() } else { cuts([from, to], Segment(old[from], old[to])) };
        std::iter::once(0.0).chain(added).map(move |t| (from, to, t))
    };
    let places: Vec<(usize, usize, f64)> = ends.iter().enumerate().flat_map(places_after).collect();
    if places.len() == old.len() {
        return mark.clone();
    }
    let form = match &mark.form {
        Form::Stroke(stroke) => Form::Stroke(resampled_stroke(
            stroke,
            &places.iter().map(|&(from, _, t)| (from, t)).collect::<Vec<_>>(),
        )),
        Form::Fill(fill) => {
            // A contour ends with the segment that leads back to its start.
            let contours = places.chunk_by(|a, b| a.0 < a.1 || a.0 == b.0);
            let points = |places: &[(usize, usize, f64)]| {
                places.iter().map(|&(from, to, t)| Segment(old[from], old[to]).at(t)).collect()
            };
            Form::Fill(Fill { contours: contours.map(points).collect(), ..fill.clone() })
        }
    };
    mark.resampled(form, &places)
}

/// For each control point, the one that its segment leads to: itself, at the end of a stroke.
pub(crate) fn segment_ends(form: &Form) -> Vec<usize> {
    match form {
        Form::Stroke(stroke) => (1..stroke.len()).chain([stroke.len() - 1]).collect(),
        Form::Fill(fill) => fill.contours.iter().fold(Vec::new(), |mut ends, contour| {
            let first = ends.len();
            ends.extend((first + 1..first + contour.len()).chain([first]));
            ends
        }),
    }
}
