//! Skinning of control points, by linear blend unless the armature keeps volume.

use std::sync::Arc;

use glam::{DAffine2, DMat2, DVec2, Vec2, Vec4};
use smallvec::SmallVec;

use super::volume::keeping_volume;
use crate::document::{Form, Mark, Placed, Row, Weights};
use crate::rig::{Motion, Skeleton};

/// The mark's stored form with its control points where `skeleton` puts them, and none of its fixes.
/// With no skeleton, as in a frozen drawing, the mark stays as it is.
pub fn posed(mark: &Mark, skeleton: Option<&Skeleton>) -> Form {
    posed_form(mark.form.clone(), mark.weights.as_ref(), skeleton)
}

pub(super) fn posed_form(mut form: Form, weights: Option<&Weights>, skeleton: Option<&Skeleton>) -> Form {
    let (Some(weights), Some(skeleton)) = (weights, skeleton) else { return form };
    let pulls: SmallVec<[Pull; 4]> =
        weights.bones().iter().map(|bone| Pull::new(skeleton.motion(bone))).collect();
    let stored = (skeleton.keep_volume && pulls.len() > 1).then(|| form.positions());
    deform(&mut form, &pulls, weights.rows(), || blended_transform(&weights.mean(), skeleton));
    if let Some(stored) = stored {
        let motions: SmallVec<[&Motion; 4]> =
            weights.bones().iter().map(|bone| skeleton.motion(bone)).collect();
        let swing = |(index, point): (usize, &mut DVec2)| {
            let row = weights.row(index);
            if !row.contains(&1.0) {
                *point = blend(motions.iter().copied().zip(row.iter().copied()), true)
                    .transform_point2(stored[index]);
            }
        };
        match &mut form {
            Form::Stroke(stroke) => {
                let points = stroke.placed.iter_mut().flat_map(Arc::make_mut);
                points.map(|point| &mut point.position).enumerate().for_each(swing);
            }
            Form::Fill(fill) => {
                Arc::make_mut(&mut fill.contours).iter_mut().flatten().enumerate().for_each(swing)
            }
        }
    }
    form
}

/// The form after a move, turn or scale of the whole of it.
pub fn moved(form: &Form, motion: &Motion) -> Form {
    let mut form = form.clone();
    deform(&mut form, &[Pull::new(motion)], &[1.0], || motion.transform);
    form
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
fn deform(form: &mut Form, pulls: &[Pull], rows: &[f64], mean: impl FnOnce() -> DAffine2) {
    match form {
        Form::Stroke(stroke) => {
            let placed = stroke.placed.take().unwrap_or_else(|| stroke.points());
            let points = Arc::make_mut(stroke.placed.insert(placed));
            // Most strokes have few bones, and a known count unrolls the blend.
            match pulls.len() {
                1 => blend_all(&pulls[..1], rows, points),
                2 => blend_all(&pulls[..2], rows, points),
                3 => blend_all(&pulls[..3], rows, points),
                _ => blend_all(pulls, rows, points),
            }
        }
        Form::Fill(fill) => {
            for (point, weights) in Arc::make_mut(&mut fill.contours)
                .iter_mut()
                .flatten()
                .zip(rows.chunks_exact(pulls.len()).cycle())
            {
                *point += shift(pulls, weights, *point);
            }
            fill.paint = fill.paint.transformed(mean);
        }
    }
}

/// A bone's motion, in the form that blending needs.
struct Pull {
    /// Gives how far a point moves. Blending these, and not positions, keeps a point exactly still when its
    /// bones are.
    shift: DAffine2,
    /// The turn as a unit vector, the width, and 1 or -1 for whether the bone is mirrored.
    frame: [f32; 4],
}

impl Pull {
    #[inline]
    fn new(motion: &Motion) -> Self {
        let (DAffine2 { matrix2, translation }, turn) = (motion.transform, motion.turn);
        Self {
            shift: DAffine2::from_mat2_translation(matrix2 - DMat2::IDENTITY, translation),
            frame: [turn.x_axis.x, turn.x_axis.y, motion.width, 1f64.copysign(turn.determinant())]
                .map(|part| part as f32),
        }
    }
}

#[inline(always)]
fn shift(pulls: &[Pull], weights: &[f64], point: DVec2) -> DVec2 {
    (pulls.iter().zip(weights))
        .fold(DVec2::ZERO, |sum, (pull, &weight)| sum + pull.shift.transform_point2(point) * weight)
}

/// Turns and widths are blended four points at a time. The width blends the bones' own scales: the blended
/// matrix would thin the mark at every bent joint.
#[inline(always)]
fn blend_all(pulls: &[Pull], rows: &[f64], points: &mut [Placed]) {
    let stride = if rows.len() == pulls.len() { 0 } else { pulls.len() };
    for (chunk, points) in points.chunks_mut(4).enumerate() {
        let lanes = [0, 1, 2, 3].map(|lane| lane.min(points.len() - 1));
        let weights = lanes.map(|lane| &rows[(chunk * 4 + lane) * stride..][..pulls.len()]);
        // Blending differences from the first bone is exact when all agree.
        let mut frame = pulls[0].frame.map(Vec4::splat);
        for (bone, pull) in pulls.iter().enumerate().skip(1) {
            let weight = Vec4::from_array(weights.map(|row| row[bone] as f32));
            for (part, sum) in frame.iter_mut().enumerate() {
                *sum += weight * (pull.frame[part] - pulls[0].frame[part]);
            }
        }
        let [cos, sin, width, side] = frame;
        let side = Vec4::ONE.copysign(side);
        let own_x = Vec4::from_array(lanes.map(|lane| points[lane].turn.x));
        let own_y = Vec4::from_array(lanes.map(|lane| points[lane].turn.y));
        let (x, y) = (cos * own_x - sin * own_y * side, sin * own_x + cos * own_y * side);
        let squared = x * x + y * y;
        let length =
            Vec4::select((squared - 1.0).abs().cmplt(Vec4::splat(1e-6)), Vec4::ONE, squared.map(f32::sqrt));
        // Bones that point opposite ways cancel, and leave the point its own turn.
        let turns = squared.cmpgt(Vec4::splat(1e-10));
        let (x, y) = (
            Vec4::select(turns, x / length, own_x).to_array(),
            Vec4::select(turns, y / length, own_y).to_array(),
        );
        for (lane, (point, width)) in points.iter_mut().zip((width * side).to_array()).enumerate() {
            point.position += shift(pulls, weights[lane], point.position);
            point.turn = Vec2::new(x[lane], y[lane]);
            point.width *= width;
        }
    }
}

/// How the blend turns and scales each of `count` points.
pub(super) fn frames(weights: &Weights, skeleton: &Skeleton, count: usize) -> Vec<Placed> {
    let pulls: Vec<Pull> = weights.bones().iter().map(|bone| Pull::new(skeleton.motion(bone))).collect();
    let mut frames = vec![Placed::at(DVec2::ZERO); count];
    blend_all(&pulls, weights.rows(), &mut frames);
    frames
}
