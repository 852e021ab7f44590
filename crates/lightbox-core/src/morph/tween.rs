//! Two drawings of a layer, and the armature that moves between them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::Pair;
use super::blend::Plan;
use crate::animate::pose_between;
use crate::document::{Armature, Drawing, Form, Layer, Mark, Pose, Role};
use crate::evaluate::{Frame, committed};
use crate::geometry::Segment;
use crate::rig::Skeleton;
use crate::skin::{self, WeightField};
use crate::{Document, Invalid};

/// The armature is used on unbound drawings if it makes them match this much better.
const CLEARLY_BETTER: f64 = 0.9;

pub struct Tween {
    keys: [Drawing; 2],
    armature: Arc<Armature>,
    /// Both keys are brought to a pose between these two before they are blended. With none, they stay as stored.
    poses: Option<[Pose; 2]>,
    is_frozen: bool,
    /// Whether the keys were bound only for this.
    has_borrowed_weights: bool,
    plan: Plan,
}

impl Tween {
    /// A drawing must start at each of `frames`. For `over_armature`, see `Inbetween::armature`.
    pub fn new(
        document: &Document,
        layer: &Layer,
        frames: [u32; 2],
        over_armature: Option<bool>,
    ) -> Result<Self, Invalid> {
        let (drawings, armature) = (frames.map(|frame| &*layer.drawings[&frame]), &document.armature);
        let with = |keys: [Drawing; 2], poses: Option<[Pose; 2]>, is_frozen| {
            let marks = brought_to(
                &keys,
                armature,
                poses.as_ref().map(|[from, to]| pose_between(from, to, 0.5)).as_ref(),
            );
            let told = drawings[0].pairings.iter().filter(|pairing| pairing.toward == drawings[1].id);
            let plan = Plan::new([&marks[0].0, &marks[1].0], told);
            Self { keys, armature: armature.clone(), poses, is_frozen, has_borrowed_weights: false, plan }
        };
        // The pose track goes on moving what lies between two rigged drawings.
        if drawings.iter().all(|drawing| drawing.is_live()) && over_armature != Some(false) {
            return Ok(with(
                drawings.map(Drawing::clone),
                Some([0, 0].map(|_| drawings[0].bind_pose.clone())),
                false,
            ));
        }
        let shown = [0, 1].map(|side| {
            let frame = Frame::new(document, frames[side]);
            let drawing = committed(drawings[side], &frame, drawings[side].id.clone());
            if drawing.is_bound() { drawing } else { Drawing { bind_pose: frame.pose, ..drawing } }
        });
        let poses = shown.each_ref().map(|drawing| drawing.bind_pose.clone());
        if shown.iter().all(Drawing::is_bound) && over_armature != Some(false) {
            return Ok(with(shown, Some(poses), true));
        }
        let is_frozen = drawings.iter().any(|drawing| drawing.frozen || drawing.is_bound());
        let flat = || Self { has_borrowed_weights: true, ..with(shown.clone(), None, is_frozen) };
        if over_armature == Some(false) || over_armature.is_none() && poses[0] == poses[1] {
            return Ok(flat());
        }
        let rigged = bound(&shown[0], armature).and_then(|from| Ok([from, bound(&shown[1], armature)?]));
        let rigged =
            rigged.map(|keys| Self { has_borrowed_weights: true, ..with(keys, Some(poses), is_frozen) });
        if over_armature.is_some() {
            return rigged;
        }
        let flat = flat();
        Ok(rigged.ok().filter(|rigged| rigged.plan.cost < flat.plan.cost * CLEARLY_BETTER).unwrap_or(flat))
    }

    pub fn pairs(&self) -> &[Pair] {
        &self.plan.pairs
    }

    /// The drawing `t` of the way. It has the first key's id.
    pub(crate) fn at(&self, t: f64) -> Drawing {
        let pose = self.poses.as_ref().map(|[from, to]| pose_between(from, to, t));
        let [(from, first_pins), (to, last_pins)] = brought_to(&self.keys, &self.armature, pose.as_ref());
        let blend = self.plan.at([&from, &to], t);
        let pin = |id: &crate::Id| {
            let [from, to] = [(0, &first_pins), (1, &last_pins)].map(|(side, pins)| {
                pins.get(id).map(|&at| blend.ride(side, at).transform.transform_point2(at))
            });
            Some((id.clone(), Segment(from.or(to)?, to.or(from)?).at(t)))
        };
        let mut drawing = Drawing {
            marks: blend.marks(),
            frozen: self.is_frozen,
            role: Role::Inbetween,
            generated: true,
            held: if self.is_frozen { self.keys[usize::from(t > 0.5)].held.clone() } else { Arc::default() },
            anchors: BTreeSet::from_iter(first_pins.keys().chain(last_pins.keys()))
                .into_iter()
                .filter_map(pin)
                .collect(),
            ..Drawing::new(self.keys[0].id.clone())
        };
        // Depths go by weights.
        match self.has_borrowed_weights && drawing.held.depths.is_empty() {
            true => drawing.marks.iter_mut().for_each(|mark| Arc::make_mut(mark).weights = None),
            false => drawing.bind_pose = pose.unwrap_or_default(),
        }
        drawing
    }
}

/// The marks and the anchors of each drawing in a pose.
fn brought_to(
    keys: &[Drawing; 2],
    armature: &Armature,
    pose: Option<&Pose>,
) -> [(Vec<Mark>, BTreeMap<crate::Id, glam::DVec2>); 2] {
    keys.each_ref().map(|key| {
        let skeleton = pose
            .filter(|pose| **pose != key.bind_pose)
            .map(|pose| Skeleton::solve(armature, pose).since(armature, &key.bind_pose));
        let marks = key
            .marks
            .par_iter()
            .map(|mark| Mark { form: skin::posed(mark, skeleton.as_ref()), ..Mark::clone(mark) });
        let pins = key.anchors.iter().map(|(id, &at)| {
            let motion = skeleton
                .as_ref()
                .zip(armature.anchor(id))
                .map(|(skeleton, anchor)| skeleton.motion(&anchor.bone));
            (id.clone(), motion.map_or(at, |motion| motion.transform.transform_point2(at)))
        });
        (marks.collect(), pins.collect())
    })
}

/// The drawing with the weights that `autoBind` would give it in its own pose, unless it has some.
fn bound(drawing: &Drawing, armature: &Armature) -> Result<Drawing, Invalid> {
    let skeleton = Skeleton::solve(armature, &drawing.bind_pose);
    let bones: Vec<_> = armature
        .bones
        .iter()
        .filter(|bone| !bone.control)
        .map(|bone| (&bone.id, skeleton.segment(bone)))
        .collect();
    Invalid::unless(!bones.is_empty(), "armature", "there is no bone to work over")?;
    if drawing.is_bound() || drawing.marks.is_empty() {
        return Ok(drawing.clone());
    }
    let forms: Vec<&Form> = drawing.marks.iter().map(|mark| &mark.form).collect();
    let field = WeightField::new(&forms, &bones, |_| Ok(()))?;
    let weigh =
        |mark: &Arc<Mark>| {
            let dense = field.refine(mark);
            Arc::new(dense.with_rows(&Vec::from_iter(
                dense.form.positions().into_iter().map(|point| field.row_at(point)),
            )))
        };
    Ok(Drawing { marks: drawing.marks.par_iter().map(weigh).collect(), ..drawing.clone() })
}
