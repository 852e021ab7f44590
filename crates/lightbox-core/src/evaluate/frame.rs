//! A document as it is posed at one frame.

use std::sync::Arc;

use glam::{DAffine2, DVec2};
use rayon::prelude::*;

use crate::Document;
use crate::animate::pose_at;
use crate::document::{Anchor, BonePose, Drawing, Form, Layer, Mark, Pose};
use crate::rig::{self, Skeleton};
use crate::skin;

/// What poses the armature, when that is not just the pose track. It is no part of a document.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stage {
    /// Leaves the keys out, so that bones start from the bind pose.
    pub unkeyed: bool,
    /// Bones that are posed so, whatever their keys say.
    pub pose: Pose,
    /// Leaves the constraints out.
    pub unconstrained: bool,
}

impl Stage {
    /// The pose at a frame before any constraint acts.
    pub fn keyed(&self, document: &Document, frame: u32) -> Pose {
        let mut pose = if self.unkeyed { Pose::new() } else { pose_at(&document.pose_track, frame) };
        pose.extend(self.pose.clone().into_iter().filter(|(bone, _)| document.armature.bone(bone).is_some()));
        pose.retain(|_, pose| *pose != BonePose::default());
        pose
    }
}

pub struct Frame<'a> {
    pub document: &'a Document,
    pub number: u32,
    /// With what the constraints have done.
    pub pose: Pose,
    pub skeleton: Arc<Skeleton>,
}

impl<'a> Frame<'a> {
    pub fn new(document: &'a Document, number: u32) -> Self {
        Self::staged(document, number, &Stage::default())
    }

    pub fn staged(document: &'a Document, number: u32, stage: &Stage) -> Self {
        let (pose, skeleton) = if document.armature.constraints.is_empty() || stage.unconstrained {
            let pose = stage.keyed(document, number);
            let skeleton = Skeleton::solve(&document.armature, &pose);
            (pose, skeleton)
        } else {
            rig::solve(document, (!stage.unkeyed).then_some(number), &stage.pose)
        };
        Self { document, number, pose, skeleton: Arc::new(skeleton) }
    }

    pub fn drawing<'l>(&self, layer: &'l Layer) -> Option<&'l Arc<Drawing>> {
        layer.drawing_at(self.number).map(|(_, drawing)| drawing)
    }

    /// The motions that take the drawing's marks from where they are stored to where they show. Nothing
    /// for a frozen drawing.
    pub fn skeleton_for(&self, drawing: &Drawing) -> Option<Arc<Skeleton>> {
        (!drawing.frozen).then(|| match drawing.bind_pose.is_empty() {
            true => self.skeleton.clone(),
            false => Arc::new(self.skeleton.since(&self.document.armature, &drawing.bind_pose)),
        })
    }

    /// Where an anchor shows on a drawing.
    pub fn anchor(&self, anchor: &Anchor, drawing: Option<&Drawing>) -> DVec2 {
        match drawing.and_then(|drawing| Some((drawing, *drawing.anchors.get(&anchor.id)?))) {
            Some((drawing, at)) => self.anchor_motion(anchor, drawing).transform_point2(at),
            None => {
                let frozen = drawing.filter(|drawing| drawing.frozen && drawing.is_bound());
                let own = frozen.map(|drawing| Skeleton::solve(&self.document.armature, &drawing.bind_pose));
                own.as_ref()
                    .unwrap_or(&self.skeleton)
                    .motion(&anchor.bone)
                    .transform
                    .transform_point2(anchor.at)
            }
        }
    }

    /// Takes an anchor that is pinned to the drawing from where it is stored to where it shows.
    pub(crate) fn anchor_motion(&self, anchor: &Anchor, drawing: &Drawing) -> DAffine2 {
        let skeleton = self.skeleton_for(drawing).filter(|_| drawing.is_bound());
        skeleton.map_or(DAffine2::IDENTITY, |skeleton| skeleton.motion(&anchor.bone).transform)
    }

    /// The anchors that are pinned to a drawing, or whose bones move it.
    pub fn anchors_of(&self, drawing: &Drawing) -> impl Iterator<Item = &'a Anchor> {
        let is_own = |anchor: &&Anchor| {
            drawing.anchors.contains_key(&anchor.id)
                || drawing.marks.iter().any(|mark| mark.follows(&anchor.bone))
        };
        self.document.armature.anchors.iter().filter(is_own)
    }

    /// Poses each mark of the drawing, in parallel, and gives what `finish` makes of each, in order.
    pub fn pose_marks<T: Send>(
        &self,
        drawing: &Drawing,
        finish: impl Fn(&Arc<Mark>, Form) -> T + Sync,
    ) -> Vec<T> {
        let skeleton = self.skeleton_for(drawing);
        drawing.marks.par_iter().map(|mark| finish(mark, skin::posed(mark, skeleton.as_deref()))).collect()
    }
}
