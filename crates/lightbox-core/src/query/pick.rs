//! Which marks a tap, a rub or a lasso means.

use std::sync::Arc;

use glam::DVec2;

use super::Ink;
use crate::document::{Form, Layer, Mark};
use crate::evaluate::Frame;
use crate::geometry::contour::{self, Contour, edges};
use crate::geometry::{Rect, Segment};

/// The marks of the drawing that `layer` shows, as `Frame::reached` gives them.
pub fn posed_forms<'l>(frame: &Frame, layer: &'l Layer) -> Vec<(&'l Arc<Mark>, Form)> {
    frame.drawing(layer).map(|drawing| frame.reached(drawing)).unwrap_or_default()
}

/// A path, and how far to either side of it counts.
pub struct Rub {
    lines: Vec<Segment>,
    reach: f64,
    bounds: Rect,
}

impl Rub {
    /// One point is a tap.
    pub fn new(path: &[DVec2], reach: f64) -> Self {
        let taps = path.iter().take(1).map(|&point| Segment(point, point));
        let lines = taps.chain(path.windows(2).map(|ends| Segment(ends[0], ends[1]))).collect();
        Self { lines, reach, bounds: Rect::around(path.iter().copied()).grown(reach) }
    }

    /// Whether it meets any of the mark that is not erased.
    pub fn touches(&self, form: &Form) -> bool {
        form.may_reach(self.bounds)
            && match form {
                Form::Stroke(stroke) => !self.nearest_places(&Ink::of(stroke)).is_empty(),
                Form::Fill(fill) => self.lines.iter().any(|line| {
                    contour::contains(&fill.contours, line.1)
                        || fill
                            .contours
                            .iter()
                            .flat_map(|contour| edges(contour))
                            .any(|edge| edge.crossing(*line).is_some())
                }),
            }
    }

    /// For each stretch of the stroke that it meets, how far along the stroke it comes nearest.
    pub(crate) fn nearest_places(&self, ink: &Ink) -> Vec<f64> {
        let distance = |spot: &super::Spot| {
            let is_near = spot.erased_by < 0.0
                && self.bounds.grown(spot.radius + 1.0).overlaps(Rect::around([spot.position]));
            let nearest = is_near.then(|| {
                self.lines.iter().map(|line| line.distance(spot.position)).fold(f64::INFINITY, f64::min)
            });
            (spot.along, nearest.filter(|&distance| distance <= self.reach + spot.radius.max(1.0)))
        };
        let distances: Vec<(f64, Option<f64>)> = ink.0.iter().map(distance).collect();
        let stretches = distances.chunk_by(|a, b| a.1.is_some() == b.1.is_some());
        let nearest = stretches.filter_map(|run| {
            run.iter()
                .filter_map(|&(along, distance)| Some((along, distance?)))
                .min_by(|a, b| a.1.total_cmp(&b.1))
        });
        nearest.map(|(along, _)| along).collect()
    }
}

/// Whether most of what shows of the mark lies inside `lasso`.
pub fn is_lassoed(form: &Form, lasso: &Contour) -> bool {
    if !form.may_reach(Rect::around(lasso.iter().copied())) {
        return false;
    }
    let points: Vec<DVec2> = match form {
        Form::Stroke(stroke) => Ink::of(stroke).spots().map(|spot| spot.position).collect(),
        Form::Fill(fill) => fill.contours.concat(),
    };
    let sampled: Vec<_> = points.iter().step_by(points.len() / 32 + 1).collect();
    let inside =
        sampled.iter().filter(|&&&point| contour::contains(std::slice::from_ref(lasso), point)).count();
    inside * 3 > sampled.len() * 2
}
