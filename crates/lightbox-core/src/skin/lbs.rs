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
            Form::Stroke(Stroke { placed: Some(posed_points(&stroke, None, weights, skeleton)), ..stroke })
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

/// `shaped` takes the place of the stroke's own points.
pub(super) fn posed_points(
    stroke: &Stroke,
    shaped: Option<Arc<[Placed]>>,
    weights: &Weights,
    skeleton: &Skeleton,
) -> Arc<[Placed]> {
    let (pulls, rows) = (pulls(weights, skeleton), weights.rows());
    let mut points = shaped
        .as_ref()
        .map_or_else(|| placed(stroke, &pulls, rows), |shaped| placed_again(shaped, &pulls, rows));
    if skeleton.keep_volume && weights.bones().len() > 1 {
        let stored = shaped.unwrap_or_else(|| stroke.points());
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
    if stroke.placed.is_none() && stroke.knots.is_none() {
        return blend_all(pulls, rows, &stroke.seed.points, |&[x, y, _]| DVec2::new(x, y));
    }
    placed_again(&stroke.points(), pulls, rows)
}

fn placed_again(stored: &[Placed], pulls: &[Pull], rows: &[f64]) -> Arc<[Placed]> {
    let mut points = blend_all(pulls, rows, stored, |own| own.position);
    for (point, own) in Arc::make_mut(&mut points).iter_mut().zip(stored) {
        let turn = point.turn.rotate(own.turn * Vec2::new(1.0, 1f32.copysign(point.width)));
        let has_drifted = (turn.length_squared() - 1.0).abs() > 4e-6;
        point.turn = if has_drifted { turn.normalize() } else { turn };
        point.width *= own.width;
    }
    points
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

/// Makes each turn a unit vector, four at a time. Bones that point opposite ways cancel, and leave a point its own turn.
pub(super) fn normalize_turns(points: &mut [Placed]) {
    let normalize = |four: &mut [Placed; 4]| {
        let [x, y] = [0, 1].map(|axis| Vec4::from(four.each_ref().map(|point| point.turn[axis])));
        let squared = x * x + y * y;
        let length =
            Vec4::select((squared - 1.0).abs().cmplt(Vec4::splat(1e-6)), Vec4::ONE, squared.map(f32::sqrt));
        let has_length = squared.cmpgt(Vec4::splat(1e-10));
        let (x, y) = (
            Vec4::select(has_length, x / length, Vec4::ONE),
            Vec4::select(has_length, y / length, Vec4::ZERO),
        );
        (0..4).for_each(|lane| four[lane].turn = Vec2::new(x[lane], y[lane]));
    };
    let (fours, rest) = points.as_chunks_mut();
    let mut last = [Placed::at(DVec2::ZERO); 4];
    last[..rest.len()].copy_from_slice(rest);
    fours.iter_mut().chain([&mut last]).for_each(normalize);
    rest.copy_from_slice(&last[..rest.len()]);
}

/// Each point moved, with the turn and width of its bones. The width blends the bones' own scales: the blended matrix
/// would thin the mark at every bent joint.
#[inline(always)]
fn blend_all<T>(pulls: &[Pull], rows: &[f64], points: &[T], place: impl Fn(&T) -> DVec2) -> Arc<[Placed]> {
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
                let own = place(point);
                Placed {
                    position: own + shift(pulls, weights, own),
                    turn: Vec2::new(frame.x, frame.y),
                    width: frame.z.copysign(frame.w),
                }
            };
            points.iter().enumerate().map(point).collect()
        }};
    }
    let mut placed: Arc<[Placed]> = match pulls.len() {
        1 => with!(1),
        2 => with!(2),
        3 => with!(3),
        _ => with!(pulls.len()),
    };
    normalize_turns(Arc::make_mut(&mut placed));
    placed
}

/// How the blend turns and scales each of `count` points.
pub(super) fn frames(weights: &Weights, skeleton: &Skeleton, count: usize) -> Arc<[Placed]> {
    blend_all(&pulls(weights, skeleton), weights.rows(), &vec![(); count], |()| DVec2::ZERO)
}
