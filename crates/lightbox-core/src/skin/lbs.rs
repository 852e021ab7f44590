//! Skinning of control points, by linear blend unless the armature keeps volume.

use std::sync::Arc;

use glam::{DAffine2, DMat2, DVec2, Vec2, Vec4};
use smallvec::SmallVec;

use super::volume::keeping_volume;
use crate::document::{Fill, Form, Mark, Placed, Row, Stroke, Weights};
use crate::rig::{Motion, Skeleton};

/// The mark's stored form with its control points where `skeleton` puts them, and none of its fixes.
/// With no skeleton, as in a frozen drawing, the mark stays as it is.
pub fn posed(mark: &Mark, skeleton: Option<&Skeleton>) -> Form {
    posed_form(mark.form.clone(), mark.weights.as_ref(), skeleton)
}

pub(super) fn posed_form(form: Form, weights: Option<&Weights>, skeleton: Option<&Skeleton>) -> Form {
    let (Some(weights), Some(skeleton)) = (weights, skeleton) else { return form };
    match form {
        Form::Stroke(stroke) => {
            Form::Stroke(Stroke { placed: Some(posed_points(&stroke, weights, skeleton)), ..stroke })
        }
        Form::Fill(fill) => {
            let mut posed = deformed(&fill, &pulls(weights, skeleton), weights.rows(), || {
                blended_transform(&weights.mean(), skeleton)
            });
            if skeleton.keep_volume && weights.bones().len() > 1 {
                swing(
                    Arc::make_mut(&mut posed.contours)
                        .iter_mut()
                        .flatten()
                        .zip(fill.contours.iter().flatten().copied()),
                    weights,
                    skeleton,
                );
            }
            Form::Fill(posed)
        }
    }
}

pub(super) fn posed_points(stroke: &Stroke, weights: &Weights, skeleton: &Skeleton) -> Arc<[Placed]> {
    let mut points = placed(stroke, &pulls(weights, skeleton), weights.rows());
    if skeleton.keep_volume && weights.bones().len() > 1 {
        let stored = stroke.points();
        swing(
            Arc::make_mut(&mut points)
                .iter_mut()
                .zip(&*stored)
                .map(|(point, stored)| (&mut point.position, stored.position)),
            weights,
            skeleton,
        );
    }
    points
}

fn pulls(weights: &Weights, skeleton: &Skeleton) -> SmallVec<[Pull; 4]> {
    weights.bones().iter().map(|bone| Pull::new(skeleton.motion(bone))).collect()
}

/// Keeps the volume at each point that bones share, which comes with where it is stored.
fn swing<'a>(points: impl Iterator<Item = (&'a mut DVec2, DVec2)>, weights: &Weights, skeleton: &Skeleton) {
    let motions: SmallVec<[&Motion; 4]> = weights.bones().iter().map(|bone| skeleton.motion(bone)).collect();
    for (index, (point, stored)) in
        points.enumerate().filter(|(index, _)| !weights.row(*index).contains(&1.0))
    {
        *point = blend(motions.iter().copied().zip(weights.row(index).iter().copied()), true)
            .transform_point2(stored);
    }
}

/// The form after a move, turn or scale of the whole of it.
pub fn moved(form: &Form, motion: &Motion) -> Form {
    let pulls = [Pull::new(motion)];
    match form {
        Form::Stroke(stroke) => {
            Form::Stroke(Stroke { placed: Some(placed(stroke, &pulls, &[1.0])), ..stroke.clone() })
        }
        Form::Fill(fill) => Form::Fill(deformed(fill, &pulls, &[1.0], || motion.transform)),
    }
}

/// The transform of a point that has the weights `row`.
pub fn blended_transform(row: &Row, skeleton: &Skeleton) -> DAffine2 {
    let pulls: SmallVec<[_; 4]> = row.iter().map(|(bone, weight)| (skeleton.motion(bone), weight)).collect();
    blend(pulls.iter().copied(), skeleton.keep_volume)
}

fn blend<'a>(pulls: impl Iterator<Item = (&'a Motion, f64)> + Clone, keep_volume: bool) -> DAffine2 {
    let linear = pulls.clone().fold(DAffine2::IDENTITY, |sum, (Motion { transform, .. }, weight)| {
        DAffine2::from_mat2_translation(
            sum.matrix2 + (transform.matrix2 - DMat2::IDENTITY) * weight,
            sum.translation + transform.translation * weight,
        )
    });
    if keep_volume { keeping_volume(pulls, linear) } else { linear }
}

/// `rows` has a weight for each pull, for each point or for all. `mean` is what a gradient rides.
fn deformed(fill: &Fill, pulls: &[Pull], rows: &[f64], mean: impl FnOnce() -> DAffine2) -> Fill {
    let mut rows = rows.chunks_exact(pulls.len()).cycle();
    let mut moved = |contour: &Vec<DVec2>| {
        contour.iter().zip(&mut rows).map(|(&point, weights)| point + shift(pulls, weights, point)).collect()
    };
    Fill { contours: fill.contours.iter().map(&mut moved).collect(), paint: fill.paint.transformed(mean) }
}

fn placed(stroke: &Stroke, pulls: &[Pull], rows: &[f64]) -> Arc<[Placed]> {
    match (&stroke.placed, &stroke.knots) {
        (None, None) => blend_all(pulls, rows, &stroke.seed.points, |&[x, y, _], frame| Placed {
            position: DVec2::new(x, y),
            ..frame
        }),
        _ => blend_all(pulls, rows, &stroke.points(), |own, by| {
            let turn = by.turn.rotate(own.turn * Vec2::new(1.0, 1f32.copysign(by.width)));
            let has_drifted = (turn.length_squared() - 1.0).abs() > 4e-6;
            Placed {
                position: own.position,
                turn: if has_drifted { turn.normalize() } else { turn },
                width: own.width * by.width,
            }
        }),
    }
}

/// A bone's motion, in the form that blending needs.
struct Pull {
    /// Gives how far a point moves. Blending these, and not positions, keeps a point exactly still when its
    /// bones are.
    shift: DAffine2,
    /// The turn as a unit vector, the width, and 1 or -1 for whether the bone is mirrored.
    frame: Vec4,
}

impl Pull {
    #[inline]
    fn new(motion: &Motion) -> Self {
        let (DAffine2 { matrix2, translation }, turn) = (motion.transform, motion.turn);
        Self {
            shift: DAffine2::from_mat2_translation(matrix2 - DMat2::IDENTITY, translation),
            frame: [turn.x_axis.x, turn.x_axis.y, motion.width, 1f64.copysign(turn.determinant())]
                .map(|part| part as f32)
                .into(),
        }
    }
}

#[inline(always)]
fn shift(pulls: &[Pull], weights: &[f64], point: DVec2) -> DVec2 {
    (pulls.iter().zip(weights))
        .fold(DVec2::ZERO, |sum, (pull, &weight)| sum + pull.shift.transform_point2(point) * weight)
}

/// Bones that point opposite ways cancel, and leave a point its own turn.
#[inline(always)]
fn unit(turn: Vec2) -> Vec2 {
    match turn.length_squared() {
        squared if (squared - 1.0).abs() < 1e-6 => turn,
        squared if squared > 1e-10 => turn / squared.sqrt(),
        _ => Vec2::X,
    }
}

/// `turned` gives a point, not yet moved, with the turn and width of its bones. The width blends the bones' own scales:
/// the blended matrix would thin the mark at every bent joint.
#[inline(always)]
fn blend_all<T>(
    pulls: &[Pull],
    rows: &[f64],
    points: &[T],
    turned: impl Fn(&T, Placed) -> Placed,
) -> Arc<[Placed]> {
    // Most strokes have few bones, and a known count unrolls the blend.
    macro_rules! with {
        ($count:expr) => {{
            let stride = if rows.len() == pulls.len() { 0 } else { pulls.len() };
            let point = |(index, point): (usize, &T)| {
                let (pulls, weights) = (&pulls[..$count], &rows[index * stride..][..$count]);
                // Blending differences from the first bone is exact when all agree.
                let others = pulls.iter().zip(weights).skip(1);
                let frame = others.fold(pulls[0].frame, |sum, (pull, &weight)| {
                    sum + (pull.frame - pulls[0].frame) * weight as f32
                });
                let own = turned(
                    point,
                    Placed {
                        position: DVec2::ZERO,
                        turn: unit(Vec2::new(frame.x, frame.y)),
                        width: frame.z.copysign(frame.w),
                    },
                );
                Placed { position: own.position + shift(pulls, weights, own.position), ..own }
            };
            points.iter().enumerate().map(point).collect()
        }};
    }
    match pulls.len() {
        1 => with!(1),
        2 => with!(2),
        3 => with!(3),
        _ => with!(pulls.len()),
    }
}

/// How the blend turns and scales each of `count` points.
pub(super) fn frames(weights: &Weights, skeleton: &Skeleton, count: usize) -> Arc<[Placed]> {
    blend_all(&pulls(weights, skeleton), weights.rows(), &vec![(); count], |(), frame| frame)
}
