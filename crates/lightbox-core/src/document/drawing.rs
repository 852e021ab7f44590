use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Mark, Pose, Showing, is_default};
use crate::Id;

/// The marks that a layer shows for a run of frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    /// Unique in the document.
    pub id: Id,
    /// Bottom first.
    pub marks: Vec<Arc<Mark>>,
    /// The pose track does not move a frozen drawing, whatever weights its marks have.
    pub frozen: bool,
    /// The pose in which the marks lie as stored. Empty for the armature's own bind pose.
    pub bind_pose: Pose,
    /// What the drivers had chosen when it was frozen, which holds while it is.
    pub held: Arc<Showing>,
    pub role: Role,
    /// Made by the inbetweener and not changed since, so that it may be made again.
    pub generated: bool,
    /// Where anchors lie on the marks as stored. Any other lies where its bone has it.
    pub anchors: BTreeMap<Id, DVec2>,
    /// What the inbetweener is told, in place of finding it out.
    pub pairings: Vec<Pairing>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    #[default]
    Key,
    Breakdown,
    Inbetween,
}

/// Marks of one drawing that turn into marks of a later one. If a side has none, those of the other fade.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pairing {
    /// The later drawing.
    pub toward: Id,
    pub from: Vec<Id>,
    pub to: Vec<Id>,
    /// Whether the ends are matched the other way round from what fits best.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reversed: bool,
}

impl Drawing {
    pub fn new(id: Id) -> Self {
        Self {
            id,
            marks: Vec::new(),
            frozen: false,
            bind_pose: Pose::new(),
            held: Arc::default(),
            role: Role::Key,
            generated: false,
            anchors: BTreeMap::new(),
            pairings: Vec::new(),
        }
    }

    /// Whether any mark has weights.
    pub fn is_bound(&self) -> bool {
        self.marks.iter().any(|mark| mark.weights.is_some())
    }

    /// Whether its marks lie in the rig's own bind pose: it is neither frozen nor bound in another.
    pub(crate) fn is_at_rest(&self) -> bool {
        !self.frozen && self.bind_pose.is_empty()
    }

    /// Whether the pose track changes any of it.
    pub fn is_live(&self) -> bool {
        !self.frozen && self.marks.iter().any(|mark| mark.is_rigged())
    }

    /// The same picture, as a drawing of its own.
    pub(crate) fn copy(&self, id: Id) -> Self {
        Self { id, generated: false, pairings: Vec::new(), ..self.clone() }
    }
}
