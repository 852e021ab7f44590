//! Edits of the armature, and of what is bound to it.

use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, Op};
use crate::document::{Bone, Mark};
use crate::evaluate::Frame;
use crate::rig::Skeleton;
use crate::skin::{self, DistanceField};
use crate::{Id, Invalid};

/// Adds a bone, in canvas coordinates in the bind pose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddBone {
    pub id: Id,
    pub parent: Option<Id>,
    #[schemars(with = "[f64; 2]")]
    pub head: DVec2,
    #[schemars(with = "[f64; 2]")]
    pub tip: DVec2,
}

impl Op for AddBone {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let Self { id, parent, head, tip } = self.clone();
        let (bone, armature) = (Bone { id, parent, head, tip }, Arc::make_mut(&mut batch.document.armature));
        bone.check(|id| armature.bone(id).is_some())?;
        armature.bones.push(bone);
        Ok(())
    }
}

/// Deletes a bone and its keys. Its children and its weights go to its parent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RemoveBone {
    pub id: Id,
}

impl Op for RemoveBone {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let (id, document) = (&self.id, &mut batch.document);
        let heir = document.armature.require("id", id)?.parent.clone();
        let bones = &mut Arc::make_mut(&mut document.armature).bones;
        bones.retain(|bone| bone.id != *id);
        bones
            .iter_mut()
            .filter(|bone| bone.parent.as_ref() == Some(id))
            .for_each(|child| child.parent = heir.clone());
        Arc::make_mut(&mut document.pose_track).bones.remove(id);

        let drawings =
            document.layers.iter_mut().flat_map(|layer| Arc::make_mut(layer).drawings.values_mut());
        for drawing in drawings.filter(|drawing| drawing.bind_pose.contains_key(id)) {
            Arc::make_mut(drawing).bind_pose.remove(id);
        }
        batch.change_marks(
            |mark| mark.weights.as_ref().is_some_and(|weights| weights.bones().contains(id)),
            |mark| mark.weights = mark.weights.take().and_then(|weights| weights.without(id, heir.as_ref())),
        );
        Ok(())
    }
}

/// Gives every stroke and fill of a layer new weights, by distance to the bones, and adds points where one
/// is too sparse to bend. Frozen drawings thaw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AutoBind {
    pub layer: Id,
    /// Every bone when left out.
    pub bones: Option<Vec<Id>>,
    /// Only the marks with these ids, in whichever drawings have them. Every mark when left out.
    pub marks: Option<Vec<Id>>,
    /// Binds only the drawing that shows at this frame, so that its marks stay as they show there. When left
    /// out, marks are bound as they lie in the bind pose.
    pub frame: Option<u32>,
}

impl Op for AutoBind {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let armature = batch.document.armature.clone();
        let shown =
            self.frame.map(|frame| batch.drawing(&self.layer, frame).map(|(start, _)| start)).transpose()?;
        let document = batch.document.clone();
        let layer = batch.layer_mut(&self.layer)?;
        let bones: Vec<&Bone> = match &self.bones {
            Some(ids) => ids.iter().map(|id| armature.require("bones", id)).collect::<Result<_, _>>()?,
            None => armature.bones.iter().collect(),
        };
        Invalid::unless(!bones.is_empty(), "bones", "there is no bone to bind to")?;
        let named: Option<FxHashSet<&Id>> = self.marks.as_ref().map(|ids| ids.iter().collect());
        let is_named = |mark: &Mark| named.as_ref().is_none_or(|ids| ids.contains(&mark.id));
        let marks = layer.drawings.values().flat_map(|drawing| &drawing.marks);
        let found: FxHashSet<&Id> =
            marks.filter(|mark| named.is_some() && is_named(mark)).map(|mark| &mark.id).collect();
        Invalid::in_each("marks", self.marks.iter().flatten(), |id| {
            Invalid::unless(found.contains(id), "", format_args!("the layer has no mark {id:?}"))
        })?;
        for (&start, drawing) in &mut layer.drawings {
            if shown.is_some_and(|shown| shown != start) || !drawing.marks.iter().any(|mark| is_named(mark)) {
                continue;
            }
            let frame = self.frame.map(|frame| Frame::new(&document, frame));
            let now =
                Skeleton::solve(&armature, frame.as_ref().map_or(&drawing.bind_pose, |frame| &frame.pose));
            let field =
                DistanceField::new(bones.iter().map(|bone| (bone.id.clone(), now.segment(bone))).collect());
            let (moving, since) = (
                frame.and_then(|frame| frame.skeleton_for(drawing)),
                now.since(&armature, &drawing.bind_pose),
            );
            let drawing = Arc::make_mut(drawing);
            drawing.marks.par_iter_mut().filter(|mark| is_named(mark)).try_for_each(|mark| {
                let as_shown = Mark { form: skin::posed(mark, moving.as_deref()), ..Mark::clone(mark) };
                *mark = Arc::new(field.bind_posed(&as_shown, &since));
                mark.check(&armature).map_err(|_| {
                    Invalid::new("frame", "a bone is squashed flat there, so its pose cannot be undone")
                })
            })?;
            drawing.frozen = false;
        }
        Ok(())
    }
}
