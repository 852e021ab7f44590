use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Armature;
use crate::{Id, Invalid};

/// A named point that rides a bone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Anchor {
    pub id: Id,
    pub bone: Id,
    /// In the bind pose.
    pub at: DVec2,
    /// The anchor at the other end of a limb whose length is checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limb_from: Option<Id>,
}

impl Armature {
    pub fn anchor(&self, id: &Id) -> Option<&Anchor> {
        self.anchors.iter().find(|anchor| anchor.id == *id)
    }

    pub(crate) fn require_anchor(&self, field: &str, id: &Id) -> Result<&Anchor, Invalid> {
        self.anchor(id).ok_or_else(|| Invalid::new(field, format_args!("there is no anchor {id:?}")))
    }

    pub(crate) fn check_anchor(&self, anchor: &Anchor) -> Result<(), Invalid> {
        let (id, count) = (&anchor.id, self.anchors.iter().filter(|other| other.id == anchor.id).count());
        Invalid::unless(count == 1, "id", format_args!("there is already an anchor {id:?}"))?;
        self.require("bone", &anchor.bone)?;
        Invalid::bad_point("at", anchor.at)?;
        anchor.limb_from.iter().try_for_each(|other| {
            self.require_anchor("limbFrom", other)?;
            Invalid::unless(other != id, "limbFrom", "must be another anchor")
        })
    }
}
