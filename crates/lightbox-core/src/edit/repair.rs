//! Mends lines without redrawing them. They keep their dabs.

use std::sync::Arc;

use glam::{DMat2, DVec2};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::batch::chosen;
use super::{Batch, Op};
use crate::document::{Fill, Form, Mark, PenPoint, SeedPath, Stroke};
use crate::geometry::Rect;
use crate::rig::Skeleton;
use crate::skin::{self, blended_transform, subdivided};
use crate::{Id, Invalid, limits};

/// The brush acts each time that it has gone this share of its radius.
const STEP: f64 = 0.2;
/// How much one such act thickens a line at the centre, at full strength.
const THICKENING: f64 = 0.1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum RepairMode {
    /// Drags lines and the edges of fills along.
    #[default]
    Push,
    Smooth,
    Thicken,
    Thin,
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
        let (chosen, armature) = (chosen(drawing, self.marks.as_deref())?, &batch.document.armature);
        let skeleton = batch.frame(self.frame).skeleton_for(drawing);
        let reach = Rect::around(touches.iter().map(|touch| touch.position)).grown(self.radius);
        let mend = |(mark, chosen): (&Arc<Mark>, bool)| {
            let is_near = chosen && skin::posed(mark, skeleton.as_deref()).may_reach(reach);
            let mended = is_near.then(|| self.mended(mark, skeleton.as_deref(), &touches)).flatten();
            mended.filter(|mended| mended.check(armature).is_ok()).map_or_else(|| mark.clone(), Arc::new)
        };
        let marks = drawing.marks.par_iter().zip(chosen).map(mend).collect();
        batch.drawing_mut(&self.layer, self.frame)?.marks = marks;
        Ok(())
    }
}

impl Repair {
    /// Nothing if the brush leaves the mark as it is.
    fn mended(&self, mark: &Mark, skeleton: Option<&Skeleton>, touches: &[PenPoint]) -> Option<Mark> {
        let mark = subdivided(mark, (self.radius / 8.0).max(1.0));
        let shown = skin::posed(&mark, skeleton).positions();
        let (mut points, mut widths) = (shown.clone(), vec![1.0; shown.len()]);
        let (lengths, closed) = (mark.form.run_lengths(), matches!(mark.form, Form::Fill(_)));
        let mut first = 0;
        for length in lengths {
            self.brush(
                &mut points[first..first + length],
                &mut widths[first..first + length],
                closed,
                touches,
            );
            first += length;
        }
        if points == shown && (closed || widths.iter().all(|&width| width == 1.0)) {
            return None;
        }
        let moved = |index: usize| {
            let posing = mark.weights.as_ref().zip(skeleton);
            let posing =
                posing.map(|(weights, skeleton)| blended_transform(&weights.at(index), skeleton).matrix2);
            posing
                .filter(|matrix| matrix.determinant().abs() > skin::LEAST_AREA)
                .unwrap_or(DMat2::IDENTITY)
                .inverse()
                * (points[index] - shown[index])
        };
        let form = match &mark.form {
            Form::Stroke(stroke) => {
                let (old, mut placed) = (stroke.points(), stroke.points().to_vec());
                placed.iter_mut().enumerate().for_each(|(index, point)| point.position += moved(index));
                for index in 0..placed.len() {
                    let (before, after) = (index.saturating_sub(1), (index + 1).min(placed.len() - 1));
                    let (was, is) = (
                        old[after].position - old[before].position,
                        placed[after].position - placed[before].position,
                    );
                    if let Some(turn) =
                        crate::geometry::turn_between(was, is).try_normalize().filter(|_| was != is)
                    {
                        placed[index].turn = turn.as_vec2().rotate(old[index].turn).normalize();
                    }
                    placed[index].width *= widths[index] as f32;
                }
                Form::Stroke(Stroke { placed: Some(placed.into()), ..stroke.clone() })
            }
            Form::Fill(fill) => {
                let mut contours = fill.contours.to_vec();
                contours.iter_mut().flatten().enumerate().for_each(|(index, point)| *point += moved(index));
                Form::Fill(Fill { contours: contours.into(), ..fill.clone() })
            }
        };
        Some(Mark { form, ..mark })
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
