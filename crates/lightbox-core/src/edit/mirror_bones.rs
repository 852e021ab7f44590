//! Gives bones and their constraints partners on the other side.

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::bones::rename;
use super::{AddBone, Batch, Op, SetBone};
use crate::document::{Armature, Constraint};
use crate::rig::other_side;
use crate::{Id, Invalid};

/// Gives bones partners across a line, or moves those that they have to match. A bone whose name has no side is
/// renamed with `.L` or `.R`, for the side of the canvas that its limb starts on. Constraints that pose only these bones are mirrored too,
/// with the controls that they read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MirrorBones {
    pub bones: Vec<Id>,
    /// The x of the line, in the bind pose.
    pub axis: f64,
}

impl Op for MirrorBones {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        Invalid::bad_point("axis", DVec2::X * self.axis)?;
        let before = batch.document.armature.clone();
        Invalid::in_each("bones", &self.bones, |id| before.require("", id).map(drop))?;
        let flip = |point: DVec2| point.with_x(2.0 * self.axis - point.x);
        let is_meant = |own: &&Constraint| own.bones().iter().all(|bone| self.bones.contains(bone));
        let constraints = Vec::from_iter(before.constraints.iter().filter(is_meant));
        let is_read = |id: &Id| constraints.iter().any(|own| own.targets().contains(&id));
        let is_off_axis = |place: DVec2| (place.x - self.axis).abs() > 1e-6;
        for bone in before.bones.iter().filter(|bone| {
            self.bones.contains(&bone.id) || bone.control && is_read(&bone.id) && is_off_axis(bone.head)
        }) {
            let mut id = bone.id.clone();
            if other_side(&id).is_none() {
                // A foot that reaches across the line is still on its leg's side.
                let limb = before
                    .lineage(&bone.id)
                    .take_while(|own| own.id == bone.id || self.bones.contains(&own.id))
                    .filter(|own| is_off_axis(own.segment().at(0.5)))
                    .last();
                id = id.with_suffix(if limb.unwrap_or(bone).segment().at(0.5).x < self.axis {
                    ".L"
                } else {
                    ".R"
                });
                rename(batch, &bone.id, &id).map_err(|error| Invalid::new("bones", error.problem))?;
            }
            let (armature, other) =
                (batch.document.armature.clone(), other_side(&id).expect("the name has a side"));
            let parent = armature
                .require("bones", &id)?
                .parent
                .as_ref()
                .map(|parent| armature.partner(parent).clone());
            let (head, tip) = (flip(bone.head), flip(bone.tip));
            if armature.bone(&other).is_none() {
                AddBone { id: other.clone(), parent: None, head, tip }.apply(batch)?;
            }
            let (head, tip, control) = (Some(head), Some(tip), Some(bone.control));
            let limits = Some(bone.limits.map(|[least, most]| [0.0 - most, 0.0 - least]));
            SetBone { parent: Some(parent), head, tip, control, limits, ..SetBone::of(other) }
                .apply(batch)?;
        }
        constraints.into_iter().try_for_each(|own| {
            let armature = batch.document.armature.clone();
            mirrored(armature.require_constraint("bones", own.id())?, &armature).edit().apply(batch)
        })
    }
}

/// It takes the place of one of its kind that poses the same bones.
fn mirrored(own: &Constraint, armature: &Armature) -> Constraint {
    let mut other = own.clone();
    let (chain, names) = other.names_mut();
    chain.into_iter().flatten().chain(names).for_each(|bone| *bone = armature.partner(bone).clone());
    match &mut other {
        Constraint::Ik(ik) => ik.bend = -ik.bend,
        Constraint::Aim(aim) => aim.offset = 0.0 - aim.offset,
        Constraint::Copy(copy) => {
            (copy.offset.x, copy.turn_offset) = (0.0 - copy.offset.x, 0.0 - copy.turn_offset)
        }
        Constraint::Parent(_) | Constraint::Spline(_) | Constraint::Spring(_) => {}
    }
    let is_twin = |old: &&Constraint| {
        std::mem::discriminant(*old) == std::mem::discriminant(&other) && old.bones() == other.bones()
    };
    let name = other_side(own.id()).unwrap_or_else(|| own.id().with_suffix(" mirrored"));
    let twin = armature.constraints.iter().find(is_twin).map(|old| old.id().clone());
    *other.id_mut() =
        twin.unwrap_or_else(|| Id::unique(name.as_str(), |id| armature.constraint(id).is_some()));
    other
}
