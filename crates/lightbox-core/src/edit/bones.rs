//! Edits that add, change and remove one bone.

use std::sync::Arc;

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Batch, Op};
use crate::document::Bone;
use crate::document::Lattice;
use crate::geometry::Segment;
use crate::{Color, Id, Invalid};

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
        let (bone, armature) =
            (Bone::new(id, parent, Segment(head, tip)), Arc::make_mut(&mut batch.document.armature));
        bone.check(|id| armature.bone(id).is_some())?;
        armature.bones.push(bone);
        Ok(())
    }
}

/// Changes a bone. What is left out stays as it is, and so does the art in the bind pose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetBone {
    pub id: Id,
    /// Its new id. Its keys and weights go with it.
    pub name: Option<Id>,
    /// `null` makes it a root.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub parent: Option<Option<Id>>,
    #[schemars(with = "Option<[f64; 2]>")]
    pub head: Option<DVec2>,
    #[schemars(with = "Option<[f64; 2]>")]
    pub tip: Option<DVec2>,
    /// What the window shows it in.
    pub color: Option<Color>,
    /// A control moves its children and no art. Its weights go to its parent.
    pub control: Option<bool>,
    /// Binding and painting leave its weights as they are.
    pub locked: Option<bool>,
    /// The least and the most degrees that IK and pulling turn it from the bind pose, or `null` for no limits.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub limits: Option<Option<[f64; 2]>>,
}

/// Tells a field that is `null` from one that is left out.
pub(super) fn given<'de, T: Deserialize<'de>, D: Deserializer<'de>>(field: D) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}

impl SetBone {
    /// The edit that changes nothing.
    pub fn of(id: Id) -> Self {
        Self {
            id,
            name: None,
            parent: None,
            head: None,
            tip: None,
            color: None,
            control: None,
            locked: None,
            limits: None,
        }
    }
}

impl Op for SetBone {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let (id, armature) = (&self.id, Arc::make_mut(&mut batch.document.armature));
        let old = armature.require("id", id)?;
        let is_placed = self.parent.is_some() || self.head.is_some() || self.control.is_some();
        Invalid::unless(
            !is_placed || armature.lattice_of(id).is_none(),
            "id",
            format_args!("{id:?} is a point of a lattice; pose it, or add the lattice anew"),
        )?;
        let bone = Bone {
            id: id.clone(),
            parent: self.parent.clone().unwrap_or_else(|| old.parent.clone()),
            head: self.head.unwrap_or(old.head),
            tip: self.tip.unwrap_or(old.tip),
            color: self.color.or(old.color),
            control: self.control.unwrap_or(old.control),
            locked: self.locked.unwrap_or(old.locked),
            limits: self.limits.unwrap_or(old.limits),
            depth: old.depth,
        };
        bone.check(|other| other != id)?;
        if let Some(Some(parent)) = &self.parent {
            armature.require("parent", parent)?;
            let mut above: Vec<String> =
                armature.lineage(parent).map(|bone| format!("{:?}", bone.id)).collect();
            if let Some(own) = armature.lineage(parent).position(|bone| bone.id == *id) {
                above[..=own].reverse();
                let path = above[..=own].join(" > ");
                return Err(Invalid::new("parent", format_args!("that would make a cycle: {path} > {id:?}")));
            }
        }
        armature.bones.iter_mut().filter(|old| old.id == *id).for_each(|old| *old = bone.clone());
        if self.parent.is_some() {
            armature.sort();
            armature.check_constraints().map_err(|error| Invalid::new("parent", error.problem))?;
        }
        if self.control == Some(true) {
            hand_down_weights(batch, id);
        }
        self.name.as_ref().filter(|name| *name != id).map_or(Ok(()), |name| rename(batch, id, name))
    }
}

fn hand_down_weights(batch: &mut Batch, id: &Id) {
    let heir = batch.document.armature.heir(id).cloned();
    batch.change_marks(
        |mark| mark.follows(id),
        |mark| mark.weights = mark.weights.take().and_then(|weights| weights.without(id, heir.as_ref())),
    );
}

pub(super) fn rename(batch: &mut Batch, id: &Id, name: &Id) -> Result<(), Invalid> {
    let armature = Arc::make_mut(&mut batch.document.armature);
    Invalid::unless(armature.bone(name).is_none(), "name", format_args!("there is already a bone {name:?}"))?;
    let names =
        armature.bones.iter_mut().flat_map(|bone| [Some(&mut bone.id), bone.parent.as_mut()]).flatten();
    names.filter(|old| *old == id).for_each(|old| *old = name.clone());
    batch.document.hand_over_poses(id, Some(name));
    batch.document.hand_over_anchors(id, Some(name));
    batch.document.hand_over_driven(id, Some(name));
    batch.document.hand_over_constraints(id, &[name]);
    batch.change_marks(
        |mark| mark.follows(id),
        |mark| {
            mark.weights = mark
                .weights
                .take()
                .map(|weights| weights.renamed(|bone| if bone == id { name } else { bone }))
        },
    );
    Ok(())
}

/// Deletes a bone, its keys, and any driver or lattice that cannot do without it. Its children and its weights go to its parent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RemoveBone {
    pub id: Id,
}

impl Op for RemoveBone {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let armature = batch.document.armature.clone();
        armature.require("id", &self.id)?;
        let is_lost = |own: &&Lattice| {
            own.bones == [self.id.clone()] || own.points.iter().flatten().any(|point| *point == self.id)
        };
        let points = armature.lattices.iter().filter(is_lost).flat_map(|own| own.points.iter().flatten());
        points.filter(|point| **point != self.id).chain([&self.id]).try_for_each(|id| remove(batch, id))
    }
}

fn remove(batch: &mut Batch, id: &Id) -> Result<(), Invalid> {
    let Bone { parent, depth, .. } = batch.document.armature.require("id", id)?.clone();
    hand_down_weights(batch, id);
    batch.document.hand_over_poses(id, None);
    batch.document.hand_over_anchors(id, parent.as_ref());
    batch.document.hand_over_driven(id, None);
    let bones = &mut Arc::make_mut(&mut batch.document.armature).bones;
    bones.retain(|bone| bone.id != *id);
    let children = bones.iter_mut().filter(|bone| bone.parent.as_ref() == Some(id));
    children.for_each(|child| (child.parent, child.depth) = (parent.clone(), child.depth.or(depth)));
    batch.document.hand_over_constraints(id, &[]);
    Ok(())
}

/// Chooses how art bends at a joint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SetSkinning {
    /// Art swings round a bent joint and keeps its thickness, in place of linear blend, which thins it.
    pub keep_volume: bool,
}

impl Op for SetSkinning {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        Arc::make_mut(&mut batch.document.armature).keep_volume = self.keep_volume;
        Ok(())
    }
}
