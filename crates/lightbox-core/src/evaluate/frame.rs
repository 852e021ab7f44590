//! A document as it is posed at one frame.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DAffine2, DVec2};
use rayon::prelude::*;

use crate::Document;
use crate::Id;
use crate::animate::pose_at;
use crate::document::{Anchor, BonePose, Drawing, Form, Layer, Mark, Pose, Showing, SymbolId};
use crate::rig::{self, Skeleton};

/// What poses the armature, when that is not just the pose track. It is no part of a document.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stage {
    /// Leaves the keys out, so that bones start from the bind pose.
    pub unkeyed: bool,
    /// Bones that are posed so, whatever their keys say.
    pub pose: Pose,
    /// Leaves out the constraints, and the poses that drivers add.
    pub unconstrained: bool,
    /// Drivers that read so, whatever their keys say. A joint is turned to match.
    pub readings: BTreeMap<Id, DVec2>,
    /// By swap, the symbols that show, whatever keys and drivers say.
    pub symbols: BTreeMap<Id, Id>,
    /// If there are any, the art of these bones shows in front, all else is dimmed, and tools reach nothing else.
    pub isolated: Vec<Id>,
    /// Tools reach only the marks of this symbol.
    pub only: Option<SymbolId>,
    /// A drawing, and how many marks it had. Later ones are still being drawn, and show in front whatever their depth.
    pub wet: Option<(Id, usize)>,
}

impl Stage {
    pub fn bind_pose() -> Self {
        Self { unkeyed: true, unconstrained: true, ..Self::default() }
    }

    /// The pose at a frame before any constraint acts.
    pub fn keyed(&self, document: &Document, frame: u32) -> Pose {
        let mut pose = if self.unkeyed { Pose::new() } else { pose_at(&document.pose_track, frame) };
        pose.extend(self.pose.clone().into_iter().filter(|(bone, _)| document.armature.bone(bone).is_some()));
        pose.retain(|_, pose| *pose != BonePose::default());
        pose
    }
}

#[derive(Clone)]
pub struct Frame<'a> {
    pub document: &'a Document,
    pub number: u32,
    /// With what the drivers and constraints have done.
    pub pose: Pose,
    pub skeleton: Arc<Skeleton>,
    /// One for each driver.
    pub readings: Vec<DVec2>,
    pub showing: Arc<Showing>,
    pub(crate) isolated: Vec<Id>,
    pub(crate) only: Option<SymbolId>,
    pub(super) wet: Option<(Id, usize)>,
}

impl<'a> Frame<'a> {
    pub fn new(document: &'a Document, number: u32) -> Self {
        Self::staged(document, number, &Stage::default())
    }

    pub fn staged(document: &'a Document, number: u32, stage: &Stage) -> Self {
        let (armature, keyed) = (&document.armature, (!stage.unkeyed).then_some(number));
        let (pose, skeleton) =
            if armature.constraints.is_empty() && armature.drivers.is_empty() || stage.unconstrained {
                let pose = stage.keyed(document, number);
                let skeleton = Skeleton::solve(&document.armature, &pose);
                (pose, skeleton)
            } else {
                rig::solve(document, keyed, stage)
            };
        let ((readings, showing), Stage { isolated, wet, .. }) =
            (rig::showing(document, keyed, stage, &pose), stage);
        Self {
            document,
            number,
            pose,
            skeleton: Arc::new(skeleton),
            readings,
            showing: Arc::new(showing),
            isolated: isolated.clone(),
            only: stage.only.clone(),
            wet: wet.clone(),
        }
    }

    /// Two frames with the same state show a drawing alike.
    pub fn state(&self) -> (Pose, Arc<Showing>) {
        (self.pose.clone(), self.showing.clone())
    }

    /// The same frame, in which tools reach all that shows.
    pub fn unfocused(&self) -> Self {
        Self { isolated: Vec::new(), ..self.beyond_symbol() }
    }

    /// The same, but for what is not isolated.
    pub(crate) fn beyond_symbol(&self) -> Self {
        Self { only: None, ..self.clone() }
    }

    pub fn reading(&self, driver: &Id) -> Option<DVec2> {
        Some(self.readings[self.document.armature.drivers.iter().position(|own| own.id == *driver)?])
    }

    /// The keys that would give a bone this pose, with what the drivers add.
    pub(crate) fn undriven(&self, bone: &Id, pose: BonePose) -> BonePose {
        rig::driven_pose(&self.document.armature, &self.readings)
            .get(bone)
            .map_or(pose, |offset| pose.minus(offset))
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

    /// Paints each mark of the drawing that shows, in parallel, and gives what `finish` makes of each, in order.
    pub fn pose_marks<T: Send>(
        &self,
        drawing: &Drawing,
        finish: impl Fn(&Arc<Mark>, Form) -> T + Sync,
    ) -> Vec<T> {
        let posing = self.posing(drawing);
        drawing.marks.par_iter().filter_map(|mark| Some(finish(mark, posing.painted(mark)?))).collect()
    }

    /// Skins every mark that shows, as evaluation does, and keeps nothing.
    pub fn skin_all(&self) {
        let drawings = Vec::from_iter(
            self.document
                .layers
                .iter()
                .filter(|layer| !layer.style.hidden)
                .filter_map(|layer| self.drawing(layer)),
        );
        drawings.into_par_iter().for_each(|drawing| {
            let posing = self.posing(drawing);
            drawing.marks.par_iter().with_min_len(32).for_each(|mark| {
                drop(std::hint::black_box(posing.plain_points(mark).ok_or_else(|| posing.painted(mark))))
            });
        });
    }

    /// The marks that tools can touch, and where they show, from the back to the front.
    pub fn reached<'d>(&self, drawing: &'d Drawing) -> Vec<(&'d Arc<Mark>, Form)> {
        let posing = self.posing(drawing);
        let reached = drawing.marks.par_iter().filter(|mark| posing.reaches(mark));
        let mut marks: Vec<_> = reached.map(|mark| (posing.depth(mark), (mark, posing.form(mark)))).collect();
        marks.sort_by(|a, b| a.0.total_cmp(&b.0));
        marks.into_iter().map(|(_, mark)| mark).collect()
    }
}
