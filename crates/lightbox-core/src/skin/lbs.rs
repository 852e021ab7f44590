//! Linear-blend skinning of control points.

use std::sync::Arc;

use glam::{DAffine2, DMat2, DVec2, Vec2};

use crate::document::{Fill, Form, Mark, Placed, Stroke, Weights};
use crate::rig::{Motion, Skeleton};

/// The mark's form with its control points where `skeleton` puts them: exactly what a bake writes down.
/// With no skeleton, as in a frozen drawing, the mark stays as it is.
pub fn posed(mark: &Mark, skeleton: Option<&Skeleton>) -> Form {
    let (Some(weights), Some(skeleton)) = (&mark.weights, skeleton) else { return mark.form.clone() };
    let pulls: Vec<Pull> = weights.bones().iter().map(|bone| Pull::new(skeleton.motion(bone))).collect();
    deform(
        &mark.form,
        &pulls,
        |point| weights.row(point),
        || blended_transform(weights, &weights.means(), skeleton),
    )
}

/// The form after a move, turn or scale of the whole of it.
pub fn moved(form: &Form, motion: &Motion) -> Form {
    deform(form, &[Pull::new(motion)], |_| &[1.0], || motion.transform)
}

/// The transform of a point that has the weights `row` on the bones of `weights`.
pub fn blended_transform(weights: &Weights, row: &[f64], skeleton: &Skeleton) -> DAffine2 {
    weights.bones().iter().zip(row).fold(DAffine2::IDENTITY, |sum, (bone, &weight)| {
        let Pull { shift, .. } = Pull::new(skeleton.motion(bone));
        DAffine2::from_mat2_translation(
            sum.matrix2 + shift.matrix2 * weight,
            sum.translation + shift.translation * weight,
        )
    })
}

fn deform<'a>(
    form: &Form,
    pulls: &[Pull],
    row: impl Fn(usize) -> &'a [f64],
    mean: impl FnOnce() -> DAffine2,
) -> Form {
    match form {
        Form::Stroke(stroke) => {
            let skin = |(index, point): (usize, Placed)| blend(pulls, row(index), point);
            let placed: Arc<[Placed]> = if stroke.placed.is_none() && stroke.knots.is_none() {
                let seeds = stroke.seed.points.iter().map(|&[x, y, _]| Placed::at(DVec2::new(x, y)));
                seeds.enumerate().map(skin).collect()
            } else {
                stroke.points().iter().copied().enumerate().map(skin).collect()
            };
            Form::Stroke(Stroke { placed: Some(placed), ..stroke.clone() })
        }
        Form::Fill(fill) => {
            let mut indices = 0..;
            let mut skin = |point: DVec2| {
                let weights = row(indices.next().unwrap_or_default());
                point
                    + pulls
                        .iter()
                        .zip(weights)
                        .map(|(pull, &w)| pull.shift.transform_point2(point) * w)
                        .sum::<DVec2>()
            };
            let contours =
                fill.contours.iter().map(|contour| contour.iter().copied().map(&mut skin).collect());
            Form::Fill(Fill { contours: contours.collect(), paint: fill.paint.transformed(mean) })
        }
    }
}

/// A bone's motion, in the form that blending needs.
struct Pull {
    /// Gives how far a point moves. Blending these, and not positions, keeps a point exactly still when its
    /// bones are.
    shift: DAffine2,
    turn: DVec2,
    /// The width, and 1 or -1 for whether the bone is mirrored.
    width_and_side: DVec2,
}

impl Pull {
    fn new(motion: &Motion) -> Self {
        let DAffine2 { matrix2, translation } = motion.transform;
        Self {
            shift: DAffine2::from_mat2_translation(matrix2 - DMat2::IDENTITY, translation),
            turn: motion.turn.x_axis,
            width_and_side: DVec2::new(motion.width, motion.turn.determinant().signum()),
        }
    }
}

/// The width blends the bones' own scales: the blended matrix would thin the mark at every bent joint.
#[inline(always)]
fn blend(pulls: &[Pull], weights: &[f64], point: Placed) -> Placed {
    let (mut shift, mut turn, mut width_and_side) = (DVec2::ZERO, DVec2::ZERO, DVec2::ZERO);
    for (pull, &weight) in pulls.iter().zip(weights) {
        shift += pull.shift.transform_point2(point.position) * weight;
        turn += pull.turn * weight;
        width_and_side += pull.width_and_side * weight;
    }
    let side = 1f64.copysign(width_and_side.y);
    let turn = turn.rotate(point.turn.as_dvec2() * DVec2::new(1.0, side));
    // Bones that point opposite ways cancel, and leave the point its own turn.
    let length = turn.length();
    Placed {
        position: point.position + shift,
        turn: if length > 1e-9 { (turn / length).as_vec2() + Vec2::ZERO } else { point.turn },
        width: (width_and_side.x * side * f64::from(point.width)) as f32,
    }
}
