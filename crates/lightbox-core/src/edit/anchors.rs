//! Edits of anchors.

use std::sync::Arc;

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::bones::given;
use super::{Batch, Op};
use crate::document::Anchor;
use crate::{Id, Invalid};

/// Adds or changes a named point that rides a bone. What is left out stays as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SetAnchor {
    pub id: Id,
    /// Its new id.
    pub name: Option<Id>,
    /// A new anchor needs this and `at`.
    pub bone: Option<Id>,
    /// In the bind pose.
    #[schemars(with = "Option<[f64; 2]>")]
    pub at: Option<DVec2>,
    /// The anchor at the other end of a limb whose length is checked, or `null` for none.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub limb_from: Option<Option<Id>>,
}

impl SetAnchor {
    /// The edit that changes nothing.
    pub fn of(id: Id) -> Self {
        Self { id, name: None, bone: None, at: None, limb_from: None }
    }
}

impl Op for SetAnchor {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let armature = Arc::make_mut(&mut batch.document.armature);
        let (old, needed) =
            (armature.anchor(&self.id), |field| Invalid::new(field, "must be given for a new anchor"));
        let anchor = Anchor {
            id: self.id.clone(),
            bone: self.bone.clone().or(old.map(|old| old.bone.clone())).ok_or_else(|| needed("bone"))?,
            at: self.at.or(old.map(|old| old.at)).ok_or_else(|| needed("at"))?,
            limb_from: self.limb_from.clone().unwrap_or_else(|| old?.limb_from.clone()),
        };
        match armature.anchors.iter_mut().find(|old| old.id == self.id) {
            Some(old) => *old = anchor.clone(),
            None => armature.anchors.push(anchor.clone()),
        }
        armature.check_anchor(&anchor)?;
        if let Some(name) = self.name.as_ref().filter(|name| **name != self.id) {
            Invalid::unless(
                armature.anchor(name).is_none(),
                "name",
                format_args!("there is already an anchor {name:?}"),
            )?;
            batch.document.rename_anchor(&self.id, Some(name));
        }
        Ok(())
    }
}

/// Deletes an anchor, and the limbs that end on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RemoveAnchor {
    pub id: Id,
}

impl Op for RemoveAnchor {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        batch.document.armature.require_anchor("id", &self.id)?;
        batch.document.rename_anchor(&self.id, None);
        Ok(())
    }
}

/// Says where an anchor lies on one drawing, as that shows at a frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PinAnchor {
    pub layer: Id,
    pub frame: u32,
    pub anchor: Id,
    /// Left out, it lies where its bone has it.
    #[schemars(with = "Option<[f64; 2]>")]
    pub at: Option<DVec2>,
}

impl Op for PinAnchor {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        Invalid::bad_frame("frame", self.frame)?;
        let anchor = batch.document.armature.require_anchor("anchor", &self.anchor)?;
        let motion = batch.frame(self.frame).anchor_motion(anchor, batch.drawing(&self.layer, self.frame)?.1);
        let stored = self.at.map(|at| motion.inverse().transform_point2(at));
        Invalid::bad_point("at", stored.unwrap_or_default())?;
        let anchors = &mut batch.drawing_mut(&self.layer, self.frame)?.anchors;
        anchors.remove(&self.anchor);
        anchors.extend(stored.map(|at| (self.anchor.clone(), at)));
        Ok(())
    }
}
