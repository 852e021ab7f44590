//! Edits that find weights for marks: from the shape of the art, or from the art beneath.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::batch::change_chosen;
use super::{Batch, Op, Reads};
use crate::document::{Armature, Bone, Form, Mark, Row};
use crate::evaluate::Frame;
use crate::geometry::Segment;
use crate::rig::Skeleton;
use crate::skin::{self, Balance, Beneath, Severed, WeightField};
use crate::{Id, Invalid};

/// Gives the strokes and fills of a layer new weights that follow the shape of the art, and adds points where one
/// is too sparse to bend. Frozen drawings thaw. With neither `bones` nor `marks`, it leaves out cut parts and their bones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AutoBind {
    pub layer: Id,
    /// Every bone but the controls when left out.
    pub bones: Option<Vec<Id>>,
    /// Every mark when left out. With `bones` too, the shape is that of these marks alone.
    pub marks: Option<Vec<Id>>,
    /// Binds only the drawing that shows at this frame, so that its marks stay as they show there. When left
    /// out, every drawing is bound as it lies in the bind pose.
    pub frame: Option<u32>,
    /// Binds the drawing at `frame` as it lies in the bind pose.
    #[serde(default)]
    pub bind_pose: bool,
    /// Bones whose weights stay, besides those that the armature has locked.
    #[serde(default)]
    pub locked: Vec<Id>,
}

impl Op for AutoBind {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let (armature, progress) = (batch.document.armature.clone(), batch.progress.clone());
        let layer = &batch.document.layers[batch.layer_index("layer", &self.layer)?];
        let drawings = self.frame.map_or(layer.drawings.len(), |_| 1) as f64;
        let balance = Balance::new(&armature, &self.locked)?;
        let bones = free_bones(&armature, self.bones.as_deref(), &balance)?;
        let is_posed = self.frame.is_some() && !self.bind_pose;
        batch.rework(&self.layer, self.frame, self.marks.as_deref(), |frame, drawing, chosen| {
            let now = Skeleton::solve(&armature, if is_posed { &frame.pose } else { &drawing.bind_pose });
            let moving = frame.skeleton_for(drawing).filter(|_| is_posed);
            let shown = |mark: &Mark| {
                if moving.is_some() { skin::posed(mark, moving.as_deref()) } else { mark.form.clone() }
            };
            let is_whole = self.bones.is_none() && self.marks.is_none();
            let severed = if is_whole { Severed::of(drawing, &armature) } else { Severed::default() };
            let is_attached = |mark: &Mark| severed.part_with(mark).is_none();
            let chosen = &Vec::from_iter(
                drawing.marks.iter().zip(chosen).map(|(mark, &chosen)| chosen && is_attached(mark)),
            );
            let mut bones = bones.clone();
            bones.retain(|bone| severed.part_of(&bone.id).is_none());
            if bones.is_empty() || !chosen.contains(&true) {
                return Ok(());
            }
            let shaping = drawing
                .marks
                .iter()
                .zip(chosen)
                .filter(|(mark, chosen)| **chosen || self.bones.is_none() && is_attached(mark));
            let forms: Vec<Form> = shaping.map(|(mark, _)| shown(mark)).collect();
            let field = WeightField::new(&Vec::from_iter(&forms), &placed(&bones, &now), |share| {
                progress.advance(share / drawings)
            })?;
            let since = now.since(&armature, &drawing.bind_pose);
            drawing.frozen = false;
            change_chosen(drawing, chosen, |mark| {
                let bound = bound(&Mark { form: shown(mark), ..mark.clone() }, &field, &balance);
                checked(skin::unposed(bound, Some(&since)), &armature)
            })
        })
    }
}

/// The bones that `ids` names, or all, less those that are locked or controls.
pub(super) fn free_bones<'a>(
    armature: &'a Armature,
    ids: Option<&[Id]>,
    balance: &Balance,
) -> Result<Vec<&'a Bone>, Invalid> {
    ids.into_iter().flatten().try_for_each(|id| armature.require("bones", id).map(drop))?;
    let named = armature.bones.iter().filter(|bone| ids.is_none_or(|ids| ids.contains(&bone.id)));
    Invalid::unless(named.clone().count() > 0, "bones", "there is no bone to bind to")?;
    let free: Vec<&Bone> = named.filter(|bone| !bone.control && !balance.is_locked(&bone.id)).collect();
    Invalid::unless(!free.is_empty(), "bones", "every bone to bind to is locked, or a control").map(|()| free)
}

pub(super) fn placed<'a>(bones: &[&'a Bone], skeleton: &Skeleton) -> Vec<(&'a Id, Segment)> {
    bones.iter().map(|bone| (&bone.id, skeleton.segment(bone))).collect()
}

pub(super) fn bound(mark: &Mark, field: &WeightField, balance: &Balance) -> Mark {
    let dense = field.refine(mark);
    let rows = dense.rows().zip(dense.form.positions()).map(|(old, point)| match old.strongest() {
        Some(_) => balance.replace(&old, &field.row_at(point)),
        None => field.row_at(point),
    });
    dense.with_rows(&rows.collect::<Vec<Row>>())
}

/// A mark whose pose has been undone, unless that could not be done.
fn checked(mark: Mark, armature: &Armature) -> Result<Mark, Invalid> {
    let flat = |_| Invalid::new("frame", "a bone is squashed flat there, so its pose cannot be undone");
    mark.check(armature).map_err(flat).map(|()| mark)
}

/// Gives marks the weights of the bound art beneath them, or nearest to them, so that they stay as they show at
/// this frame and follow that art from then on. With no bound art, they stay as they are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AttachMarks {
    pub layer: Id,
    pub frame: u32,
    /// The unbound marks when left out.
    pub marks: Option<Vec<Id>>,
    /// The layers whose art counts.
    #[serde(default)]
    pub reads: Reads,
}

impl Op for AttachMarks {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let own = batch.layer_index("layer", &self.layer)?;
        batch.rework(
            &self.layer,
            Some(self.frame),
            self.marks.as_deref(),
            |frame: &Frame, drawing, chosen| {
                let chosen: Vec<bool> = (drawing.marks.iter().zip(chosen))
                    .map(|(mark, &chosen)| chosen && (self.marks.is_some() || mark.weights.is_none()))
                    .collect();
                let (frame, mut rest) = (frame.beyond_symbol(), drawing.clone());
                rest.marks = drawing
                    .marks
                    .iter()
                    .zip(&chosen)
                    .filter(|(_, chosen)| !**chosen)
                    .map(|(mark, _)| Arc::clone(mark))
                    .collect();
                let others = self.reads.others(frame.document, own).filter_map(|layer| frame.drawing(layer));
                let others = others.filter(|other| other.frozen == drawing.frozen).map(|other| &**other);
                let (beneath, posing) = (Beneath::new(&frame, others.chain([&rest])), frame.posing(drawing));
                change_chosen(drawing, &chosen, |mark| {
                    let shown = Mark { form: posing.form(mark), ..mark.clone() };
                    beneath.weigh(&shown).map_or(Ok(mark.clone()), |new| {
                        checked(posing.settled_among(new, &rest.marks), &frame.document.armature)
                    })
                })
            },
        )
    }
}
