//! Edits of the named clips.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, Op};
use crate::document::Clip;
use crate::{Id, Invalid};

/// Adds or changes a clip. What is left out stays as it is. Keys and drawings never move with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SetClip {
    pub id: Id,
    /// Its new id.
    pub name: Option<Id>,
    /// A new clip needs this and `to`.
    pub from: Option<u32>,
    /// Inclusive.
    pub to: Option<u32>,
    /// Whether each curve runs on from its last key to its first. A new clip loops.
    pub loops: Option<bool>,
}

impl SetClip {
    /// The edit that changes nothing.
    pub fn of(id: Id) -> Self {
        Self { id, name: None, from: None, to: None, loops: None }
    }
}

impl Op for SetClip {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let track = batch.track_mut();
        let old = track.clips.extract_if(.., |clip| clip.id == self.id).next();
        let needed = |field| Invalid::new(field, "must be given for a new clip");
        let to = self.to.or(old.as_ref().map(|old| old.to)).ok_or_else(|| needed("to"))?;
        track.clips.push(Clip {
            id: self.name.clone().unwrap_or_else(|| self.id.clone()),
            from: self.from.or(old.as_ref().map(|old| old.from)).ok_or_else(|| needed("from"))?,
            to,
            loops: self.loops.unwrap_or(old.is_none_or(|old| old.loops)),
        });
        track.clips.sort_by_key(|clip| clip.from);
        track.check_clips()?;
        batch.play_as_far_as(to);
        Ok(())
    }
}

/// Takes away a clip's name and bounds. Its keys and drawings stay.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RemoveClip {
    pub id: Id,
}

impl Op for RemoveClip {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        batch.document.pose_track.require_clip("id", &self.id)?;
        batch.track_mut().clips.retain(|clip| clip.id != self.id);
        Ok(())
    }
}
