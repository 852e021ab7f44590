//! What poses bones besides their keys. Each kind is also the edit that adds it, or replaces one of its id.
//!
//! A *target* is a bone, whose head is the place that is meant.

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Channel, is_default, is_one, one};
use crate::Id;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Constraint {
    Ik(Ik),
    Aim(Aim),
    Copy(CopyTransform),
    Parent(Parents),
    Spline(SplineChain),
    Spring(Spring),
}

/// Bends a chain of bones so that its tip reaches a target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Ik {
    pub id: Id,
    /// Root first, each the parent of the next.
    pub bones: Vec<Id>,
    pub target: Id,
    /// 1: for a goal along +x the joint lies toward +y; or -1. The channel `bend` can key it.
    pub bend: f64,
    /// The joint lies on this bone's side, whatever `bend` is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pole: Option<Id>,
    /// Within so many pixels of its full reach, the chain straightens slowly.
    #[serde(default, skip_serializing_if = "is_default")]
    pub softness: f64,
    /// The bones grow to reach a goal that is too far.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stretch: bool,
    /// A child of the last bone that turns only as the target does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub foot: Option<Id>,
    /// How much of it takes effect, from 0 to 1, where the channel `mix` has no key.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub mix: f64,
}

/// Points a bone at a target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Aim {
    pub id: Id,
    pub bone: Id,
    pub target: Id,
    /// Degrees from the target to where it points.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: f64,
    /// How much of it takes effect, from 0 to 1, where the channel `mix` has no key.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub mix: f64,
}

/// Gives a bone a target's place and turn on the canvas, and its scale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CopyTransform {
    pub id: Id,
    pub bone: Id,
    pub target: Id,
    /// How much of each is copied, from 0 to 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub scale: f64,
    /// From the target's head to this bone's.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "[f64; 2]")]
    pub offset: DVec2,
    /// Degrees that are added to the turn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn_offset: f64,
    /// What the scale is multiplied by.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub scale_offset: f64,
    /// How much of it takes effect, from 0 to 1, where the channel `mix` has no key.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub mix: f64,
}

/// Lets other bones carry a bone. The channel `parent` says which: 0 for its own parent, 1 for the first of these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Parents {
    pub id: Id,
    pub bone: Id,
    pub parents: Vec<Id>,
    /// How much of it takes effect, from 0 to 1, where the channel `mix` has no key.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub mix: f64,
}

/// Lays a chain of bones along the curve from its head through some targets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SplineChain {
    pub id: Id,
    /// Root first, each the parent of the next.
    pub bones: Vec<Id>,
    pub handles: Vec<Id>,
    /// The bones grow and shrink with the curve.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stretch: bool,
    /// How much of it takes effect, from 0 to 1, where the channel `mix` has no key.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub mix: f64,
}

/// Makes the tips of bones lag and swing. Springs act after every other constraint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Spring {
    pub id: Id,
    pub bones: Vec<Id>,
    /// Swings a second.
    #[serde(default = "Spring::stiffness")]
    pub stiffness: f64,
    /// At 1 it comes back without swinging.
    #[serde(default = "Spring::damping")]
    pub damping: f64,
    /// Pixels a second squared, downward.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gravity: f64,
    /// The same, in any direction.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "[f64; 2]")]
    pub wind: DVec2,
    /// The most degrees that each bone swings against the one before.
    #[serde(default = "Spring::limit")]
    pub limit: f64,
    /// How much of it takes effect, from 0 to 1, where the channel `mix` has no key.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub mix: f64,
}

impl Spring {
    pub fn new(id: Id, bones: Vec<Id>) -> Self {
        let (stiffness, damping, limit) = (Self::stiffness(), Self::damping(), Self::limit());
        Self { id, bones, stiffness, damping, gravity: 0.0, wind: DVec2::ZERO, limit, mix: 1.0 }
    }

    fn stiffness() -> f64 {
        2.0
    }

    fn damping() -> f64 {
        0.4
    }

    fn limit() -> f64 {
        90.0
    }
}

/// The same expression for every kind.
macro_rules! each_kind {
    ($constraint:expr, $own:ident => $value:expr) => {
        match $constraint {
            Self::Ik($own) => $value,
            Self::Aim($own) => $value,
            Self::Copy($own) => $value,
            Self::Parent($own) => $value,
            Self::Spline($own) => $value,
            Self::Spring($own) => $value,
        }
    };
}

impl Constraint {
    pub fn id(&self) -> &Id {
        each_kind!(self, own => &own.id)
    }

    pub(crate) fn id_mut(&mut self) -> &mut Id {
        each_kind!(self, own => &mut own.id)
    }

    pub fn mix(&self) -> f64 {
        each_kind!(self, own => own.mix)
    }

    /// The value of one of its channels where that has no key.
    pub fn setting(&self, channel: Channel) -> f64 {
        match (channel, self) {
            (Channel::Mix, _) => self.mix(),
            (Channel::Bend, Self::Ik(ik)) => ik.bend,
            _ => 0.0,
        }
    }

    pub fn mix_mut(&mut self) -> &mut f64 {
        each_kind!(self, own => &mut own.mix)
    }

    pub fn edit(self) -> crate::edit::Edit {
        each_kind!(self, own => own.into())
    }

    /// The bones that it poses, root first.
    pub fn bones(&self) -> Vec<&Id> {
        match self {
            Self::Ik(Ik { bones, foot, .. }) => bones.iter().chain(foot).collect(),
            Self::Spline(SplineChain { bones, .. }) | Self::Spring(Spring { bones, .. }) => {
                bones.iter().collect()
            }
            Self::Aim(Aim { bone, .. })
            | Self::Copy(CopyTransform { bone, .. })
            | Self::Parent(Parents { bone, .. }) => vec![bone],
        }
    }

    /// The bones that it reads.
    pub fn targets(&self) -> Vec<&Id> {
        match self {
            Self::Ik(Ik { target, pole, .. }) => [target].into_iter().chain(pole).collect(),
            Self::Aim(Aim { target, .. }) | Self::Copy(CopyTransform { target, .. }) => vec![target],
            Self::Parent(Parents { parents: all, .. }) | Self::Spline(SplineChain { handles: all, .. }) => {
                all.iter().collect()
            }
            Self::Spring(_) => Vec::new(),
        }
    }

    /// Its list of bones, if it has one, and every other place where it names a bone.
    pub(crate) fn names_mut(&mut self) -> (Option<&mut Vec<Id>>, Vec<&mut Id>) {
        match self {
            Self::Ik(Ik { bones, target, pole, foot, .. }) => {
                (Some(bones), [target].into_iter().chain(pole).chain(foot).collect())
            }
            Self::Aim(Aim { bone, target, .. }) | Self::Copy(CopyTransform { bone, target, .. }) => {
                (None, vec![bone, target])
            }
            Self::Parent(Parents { bone, parents, .. }) => {
                (None, [bone].into_iter().chain(parents).collect())
            }
            Self::Spline(SplineChain { bones, handles, .. }) => (Some(bones), handles.iter_mut().collect()),
            Self::Spring(Spring { bones, .. }) => (Some(bones), Vec::new()),
        }
    }
}
