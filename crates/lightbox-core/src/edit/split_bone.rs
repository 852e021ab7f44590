//! Splits a bone in two, with its weights.

use std::sync::Arc;

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::batch::change_chosen;

use super::{Batch, Op};
use crate::document::{Anchor, Bone, Row};
use crate::geometry::smoothstep;
use crate::rig::Skeleton;
use crate::skin::refined;
use crate::{Id, Invalid};

/// The two halves of a split bone share the art within this share of the shorter one from their joint.
const SHARED: f64 = 0.5;

/// Splits a bone in two. The far half takes its children, and its weights beyond the new joint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SplitBone {
    pub id: Id,
    /// The id of the far half.
    pub into: Id,
    /// How far along the bone the new joint lies; halfway when left out.
    pub at: Option<f64>,
}

impl Op for SplitBone {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let (Self { id, into, .. }, at) = (self, self.at.unwrap_or(0.5));
        Invalid::outside(0.01..=0.99, "at", at)?;
        let before = batch.document.clone();
        let old = before.armature.require("id", id)?;
        Invalid::unless(
            before.armature.bone(into).is_none(),
            "into",
            format_args!("there is already a bone {into:?}"),
        )?;
        let (joint, armature) = (old.segment().at(at), Arc::make_mut(&mut batch.document.armature));
        for bone in &mut armature.bones {
            bone.tip = if bone.id == *id { joint } else { bone.tip };
            bone.parent.iter_mut().filter(|parent| *parent == id).for_each(|parent| *parent = into.clone());
        }
        armature.bones.push(Bone {
            id: into.clone(),
            parent: Some(id.clone()),
            head: joint,
            depth: None,
            ..old.clone()
        });
        armature.sort();
        armature
            .lattices
            .iter_mut()
            .filter(|own| own.bones.contains(id))
            .for_each(|own| own.bones.push(into.clone()));
        let is_beyond = |anchor: &&mut Anchor| anchor.bone == *id && old.segment().project(anchor.at) > at;
        armature.anchors.iter_mut().filter(is_beyond).for_each(|anchor| anchor.bone = into.clone());
        batch.document.copy_stretch(id, into);
        batch.document.hand_over_constraints(id, &[id, into]);

        for layer in before.layers.iter().filter(|layer| {
            layer.drawings.values().any(|drawing| drawing.marks.iter().any(|mark| mark.follows(id)))
        }) {
            batch.rework(&layer.id, None, None, |_, drawing, _| {
                let bone = Skeleton::solve(&before.armature, &drawing.bind_pose).segment(old);
                let band = SHARED * at.min(1.0 - at);
                let share = |point: DVec2| smoothstep((bone.project(point) - at) / band / 2.0 + 0.5);
                let following: Vec<bool> = drawing.marks.iter().map(|mark| mark.follows(id)).collect();
                change_chosen(drawing, &following, |mark| {
                    let dense = refined(mark, |_, segment| {
                        let steps = ((bone.project(segment.1) - bone.project(segment.0)).abs() > 0.0)
                            .then(|| (segment.length() / (bone.length() * band / 6.0)).ceil().min(1024.0));
                        let places = (1..steps.unwrap_or(0.0) as u32)
                            .map(|step| f64::from(step) / steps.unwrap_or(1.0));
                        places.filter(|&t| (bone.project(segment.at(t)) - at).abs() < 1.3 * band).collect()
                    });
                    let rows = dense.rows().zip(dense.form.positions()).map(|(mut row, point)| {
                        let moved = row.weight(id) * share(point);
                        row.extend([(id, -moved), (into, moved)]);
                        row
                    });
                    Ok(dense.with_rows(&rows.collect::<Vec<Row>>()))
                })
            })?;
        }
        Ok(())
    }
}
