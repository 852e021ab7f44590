//! Mends lines without redrawing them. They keep their dabs.

use std::sync::Arc;

use super::redraw::Redraw;
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, Op};
use crate::document::{Form, Mark, PenPoint, SeedPath};
use crate::geometry::Rect;
use crate::skin::subdivided;
use crate::{Id, Invalid, limits};

/// The brush acts each time that it has gone this share of its radius.
const STEP: f64 = 0.2;
/// How much one such act thickens a line at the centre, at full strength.
const THICKENING: f64 = 0.1;
/// The most pixels between the points of a redrawn line.
const REDRAWN_STEP: f64 = 3.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum RepairMode {
    /// Drags lines and the edges of fills along.
    #[default]
    Push,
    Smooth,
    Thicken,
    Thin,
    /// Lays the nearest stretch of a line onto the path. What lies within the radius of it goes along.
    Redraw,
}

/// Passes a soft brush over the marks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Repair {
    pub layer: Id,
    pub frame: u32,
    /// All of the drawing when left out.
    pub marks: Option<Vec<Id>>,
    pub mode: RepairMode,
    /// `[x, y, pressure]`, over the art as posed at `frame`.
    pub path: Vec<[f64; 3]>,
    pub radius: f64,
    /// From 0 to 1.
    pub strength: f64,
}

impl Op for Repair {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        Invalid::outside(1.0..=limits::BRUSH_SIZE, "radius", self.radius)?;
        Invalid::outside(0.0..=1.0, "strength", self.strength)?;
        let path = SeedPath::of_path(&self.path)?;
        let mut touches = vec![path.point(0)];
        for index in 1..path.len() {
            let (from, to) = (touches[touches.len() - 1], path.point(index));
            let steps = from.position.distance(to.position) / (STEP * self.radius);
            let steps = if self.mode == RepairMode::Push { steps.ceil() } else { steps.floor() };
            touches.extend((1..=steps as u32).map(|step| from.toward(&to, f64::from(step) / steps)));
        }
        let (_, drawing) = batch.drawing(&self.layer, self.frame)?;
        let (posing, armature) = (batch.frame(self.frame).posing(drawing), &batch.document.armature);
        let chosen = batch.reshaping(drawing, &posing, self.marks.as_deref())?;
        let reach = Rect::around(touches.iter().map(|touch| touch.position))
            .grown(self.radius * if self.mode == RepairMode::Redraw { 3.0 } else { 1.0 });
        let lines = drawing
            .marks
            .iter()
            .zip(&chosen)
            .filter(|(mark, chosen)| **chosen && posing.reaches(mark))
            .map(|(mark, _)| posing.form(mark));
        let path = Vec::from_iter((0..path.len()).map(|index| path.point(index).position));
        let redraw = (self.mode == RepairMode::Redraw)
            .then(|| Redraw::new(lines.filter(|form| form.may_reach(reach)), &path, self.radius))
            .flatten();
        let mend = |(mark, chosen): (&Arc<Mark>, bool)| {
            let is_near = chosen && posing.form(mark).may_reach(reach);
            let mended = is_near.then(|| {
                let mark = subdivided(
                    mark,
                    (self.radius / 8.0).clamp(1.0, if redraw.is_some() { REDRAWN_STEP } else { f64::MAX }),
                );
                let shifts = self.shifts(&posing.form(&mark), &touches, redraw.as_ref());
                shifts
                    .iter()
                    .any(|&shift| shift != DVec3::ZERO)
                    .then(|| posing.reshaped(mark, shifts, batch.stop.as_ref()))
            });
            mended
                .flatten()
                .filter(|mended| mended.check(armature).is_ok())
                .map_or_else(|| mark.clone(), Arc::new)
        };
        let marks = drawing.marks.par_iter().zip(chosen).map(mend).collect();
        batch.drawing_mut(&self.layer, self.frame)?.marks = marks;
        Ok(())
    }
}

impl Repair {
    /// What the brush does to each point of a form, as `Fix::shifts` says it.
    fn shifts(&self, form: &Form, touches: &[PenPoint], redraw: Option<&Redraw>) -> Vec<DVec3> {
        let shown = form.positions();
        if let Some(redraw) = redraw {
            return shown.into_iter().map(|point| redraw.shift(point).extend(0.0)).collect();
        }
        let (mut points, mut widths) = (shown.clone(), vec![1.0; shown.len()]);
        let (mut first, closed) = (0, matches!(form, Form::Fill(_)));
        for length in form.run_lengths() {
            self.brush(
                &mut points[first..first + length],
                &mut widths[first..first + length],
                closed,
                touches,
            );
            first += length;
        }
        (0..shown.len())
            .map(|at| (points[at] - shown[at]).extend(if closed { 0.0 } else { libm::log(widths[at]) }))
            .collect()
    }

    fn brush(&self, points: &mut [DVec2], widths: &mut [f64], closed: bool, touches: &[PenPoint]) {
        for (index, touch) in touches.iter().enumerate() {
            let before = if self.mode == RepairMode::Smooth { points.to_vec() } else { Vec::new() };
            for (at, (point, width)) in points.iter_mut().zip(&mut *widths).enumerate() {
                let near = 1.0 - point.distance_squared(touch.position) / (self.radius * self.radius);
                if near <= 0.0 {
                    continue;
                }
                let pull = near * near * self.strength;
                match self.mode {
                    // The line should stay under the pen however lightly that presses.
                    RepairMode::Push => {
                        *point +=
                            touches.get(index + 1).map_or(DVec2::ZERO, |next| next.position - touch.position)
                                * pull
                    }
                    RepairMode::Smooth => {
                        *point += (self.local_mean(&before, at, closed) - *point) * pull * touch.pressure
                    }
                    RepairMode::Thicken => *width *= 1.0 + THICKENING * pull * touch.pressure,
                    RepairMode::Redraw => {}
                    RepairMode::Thin => *width /= 1.0 + THICKENING * pull * touch.pressure,
                }
            }
        }
    }

    /// The mean of as many points on either side as lie near. The ends of an open line have none, and stay.
    fn local_mean(&self, points: &[DVec2], at: usize, closed: bool) -> DVec2 {
        let count = points.len();
        let most = if closed { (count - 1) / 2 } else { at.min(count - 1 - at) };
        let pairs =
            (1..=most).map(|step| (step, points[(at + count - step) % count], points[(at + step) % count]));
        let near = pairs.take_while(|&(step, a, b)| {
            step == 1 || a.distance(points[at]).max(b.distance(points[at])) < self.radius / 3.0
        });
        let (sum, weight) =
            near.fold((points[at], 1.0), |(sum, weight), (_, a, b)| (sum + a + b, weight + 2.0));
        sum / weight
    }
}
