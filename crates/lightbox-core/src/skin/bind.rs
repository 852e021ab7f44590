//! Automatic weights by distance to the bones.

use glam::DVec2;

use super::lbs::{blended_transform, unposed};
use super::refine::refined;
use crate::Id;
use crate::document::{Mark, Weights};
use crate::geometry::Segment;
use crate::rig::{Motion, Skeleton};

/// A bone shares the points within a band beyond its end. The band is this many times the distance to the
/// nearest bone, so that a thick limb bends over a longer stretch than a thin one,
const BAND_BY_DISTANCE: f64 = 1.3;
/// plus this share of the bone's own length, so that art which lies on the bones bends too.
const BAND_BY_LENGTH: f64 = 0.12;
/// Where weights change, control points lie no farther apart than this share of the median bone.
const STEP_BY_LENGTH: f64 = 0.04;
/// A blend that shrinks areas to less than this is too near singular to undo.
pub(crate) const LEAST_AREA: f64 = 0.05;
const MOST_CUTS: f64 = 4096.0;

/// Weights as a function of position alone, so that lines, fills and holes that meet stay together.
pub struct DistanceField {
    ids: Vec<Id>,
    bones: Vec<Segment>,
    step: f64,
}

impl DistanceField {
    /// The bones as they lie in the pose that the art is stored in. There must be at least one.
    pub fn new(mut bones: Vec<(Id, Segment)>) -> Self {
        bones.sort_by(|a, b| a.0.cmp(&b.0));
        bones.dedup_by(|a, b| a.0 == b.0);
        let mut lengths: Vec<f64> = bones.iter().map(|bone| bone.1.length()).collect();
        lengths.sort_by(f64::total_cmp);
        let step = (lengths[lengths.len() / 2] * STEP_BY_LENGTH).max(0.25);
        let (ids, bones) = bones.into_iter().unzip();
        Self { ids, bones, step }
    }

    /// The mark with weights from this field, and with points added where it was too sparse to bend.
    fn bind(&self, mark: &Mark) -> Mark {
        let form = refined(&Mark { weights: None, ..mark.clone() }, |segment| self.cuts(segment)).form;
        let rows: Vec<f64> = form.positions().into_iter().flat_map(|point| self.weights_at(point)).collect();
        Mark { form, weights: Some(Weights::from_rows(&self.ids, &rows)), ..mark.clone() }
    }

    /// Like `bind`, for a mark that shows where it should in the pose `skeleton`, which the field's bones are
    /// in. Where the blend cannot be undone, a point follows its strongest bone alone.
    pub fn bind_posed(&self, mark: &Mark, skeleton: &Skeleton) -> Mark {
        let bound = self.bind(mark);
        let Some(weights) = &bound.weights else { return bound };
        if weights.bones().iter().all(|bone| *skeleton.motion(bone) == Motion::NONE) {
            return bound;
        }
        let mut rows = weights.rows().to_vec();
        for row in rows.chunks_mut(weights.bones().len()) {
            if blended_transform(weights, row, skeleton).matrix2.determinant().abs() < LEAST_AREA {
                let strongest = (0..row.len()).max_by(|&a, &b| row[a].total_cmp(&row[b]));
                row.iter_mut()
                    .enumerate()
                    .for_each(|(bone, weight)| *weight = f64::from(Some(bone) == strongest));
            }
        }
        let weights = Weights::from_rows(weights.bones(), &rows);
        Mark { form: unposed(&bound.form, &weights, skeleton), weights: Some(weights), ..bound }
    }

    fn weights_at(&self, point: DVec2) -> Vec<f64> {
        let mut weights: Vec<f64> = self.bones.iter().map(|bone| bone.distance(point)).collect();
        let nearest = weights.iter().copied().fold(f64::INFINITY, f64::min);
        for (weight, bone) in weights.iter_mut().zip(&self.bones) {
            let band = (nearest * BAND_BY_DISTANCE + bone.length() * BAND_BY_LENGTH).max(1e-6);
            // Along a straight limb, this is how far past the bone's end the point lies, in bands.
            let beyond = (*weight * *weight - nearest * nearest).sqrt() / band;
            // Easing it in keeps the weights smooth where two bones are equally near.
            let closeness = (1.0 - beyond * beyond / (beyond + 0.15)).max(0.0);
            *weight = closeness * closeness;
        }
        let sum: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= sum);
        weights
    }

    /// Even steps along the segment, less those where the weights are the same on both sides.
    fn cuts(&self, segment: Segment) -> Vec<f64> {
        // Stopping short of a whole step keeps a second bind from cutting the same segments again.
        let steps = (segment.length() / self.step - 1e-6).ceil().min(MOST_CUTS);
        if steps < 2.0 {
            return Vec::new();
        }
        let samples: Vec<_> = (0..=steps as u32)
            .map(|step| f64::from(step) / steps)
            .map(|t| (t, self.weights_at(segment.at(t))))
            .collect();
        let changing =
            samples.windows(3).filter(|three| three[0].1 != three[1].1 || three[1].1 != three[2].1);
        changing.map(|three| three[1].0).collect()
    }
}
