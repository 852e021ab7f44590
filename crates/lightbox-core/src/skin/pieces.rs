//! Parts of a mark that keep its look and its weights.

use super::refine::resampled_stroke;
use crate::document::{Fill, Form, Mark, Stroke};
use crate::geometry::contour::{Contour, edges};
use crate::geometry::nearest_on;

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

/// The part of a fill that `contours` bound. Each point takes the weights of the nearest old edge.
pub(crate) fn fill_piece(mark: &Mark, fill: &Fill, contours: Vec<Contour>) -> Mark {
    let weights = mark.weights.as_ref().map(|weights| {
        if weights.is_uniform() {
            return weights.clone();
        }
        let mut following = Vec::new();
        for contour in fill.contours.iter() {
            let first = following.len();
            following.extend((first + 1..first + contour.len()).chain([first]));
        }
        let old_edges = fill.contours.iter().flat_map(|contour| edges(contour));
        let nearest = contours.iter().flatten().filter_map(|&point| nearest_on(old_edges.clone(), point));
        weights.resampled(nearest.map(|place| (place.index, following[place.index], place.t)))
    });
    Mark {
        weights,
        form: Form::Fill(Fill { contours: contours.into(), paint: fill.paint.clone() }),
        ..mark.clone()
    }
}
