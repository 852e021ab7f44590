use glam::DVec2;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::geometry::Segment;
use crate::{Id, Invalid};

/// Every bone of the document, each after its parent. A root and its descendants are one character.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Armature {
    pub bones: Vec<Bone>,
}

/// A bone as it lies on the canvas in the bind pose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bone {
    pub id: Id,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<Id>,
    pub head: DVec2,
    pub tip: DVec2,
}

impl Bone {
    pub fn segment(&self) -> Segment {
        Segment(self.head, self.tip)
    }

    /// From head to tip. A bone of no length points along +x.
    pub fn direction(&self) -> DVec2 {
        (self.tip - self.head).try_normalize().unwrap_or(DVec2::X)
    }

    /// `exists` tells which bones come before this one.
    pub(crate) fn check(&self, exists: impl Fn(&Id) -> bool) -> Result<(), Invalid> {
        Invalid::unless(!exists(&self.id), "id", format_args!("there is already a bone {:?}", self.id))?;
        if let Some(parent) = &self.parent {
            Invalid::unless(
                *parent != self.id,
                "parent",
                "a bone cannot be its own parent: that is a cycle",
            )?;
            Invalid::unless(
                exists(parent),
                "parent",
                format_args!("there is no bone {parent:?} before this one"),
            )?;
        }
        Invalid::bad_point("head", self.head)?;
        Invalid::bad_point("tip", self.tip)
    }
}

impl Armature {
    pub fn bone(&self, id: &Id) -> Option<&Bone> {
        self.bones.iter().find(|bone| bone.id == *id)
    }

    /// The bone, or an error for `field` that names it.
    pub fn require(&self, field: impl std::fmt::Display, id: &Id) -> Result<&Bone, Invalid> {
        self.bone(id).ok_or_else(|| Invalid::new(field, format_args!("there is no bone {id:?}")))
    }

    pub(super) fn check(&self) -> Result<(), Invalid> {
        let mut earlier = FxHashSet::default();
        Invalid::in_each("bones", &self.bones, |bone| {
            bone.check(|id| earlier.contains(id))?;
            earlier.insert(&bone.id);
            Ok(())
        })
    }
}
