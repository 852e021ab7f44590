use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Anchor, Constraint, Driver, Lattice, Pose, Swap, is_default};
use crate::geometry::Segment;
use crate::{Color, Id, Invalid, limits};

/// Every bone of the document, each after its parent. A root and its descendants are one character.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Armature {
    pub bones: Vec<Bone>,
    /// Whether art swings round a bent joint, in place of linear blend, which thins it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keep_volume: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub anchors: Vec<Anchor>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub constraints: Vec<Constraint>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drivers: Vec<Driver>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub swaps: Vec<Swap>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lattices: Vec<Lattice>,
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
    /// Only the window shows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    /// A control moves its children, and has no weight on any art.
    #[serde(default, skip_serializing_if = "is_default")]
    pub control: bool,
    /// Binding and painting leave its weights as they are.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: bool,
    /// The least and the most degrees that IK and pulling turn it from the bind pose.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limits: Option<[f64; 2]>,
    /// A part with a higher depth lies nearer. With none, it has its parent's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<f64>,
}

impl Bone {
    pub fn new(id: Id, parent: Option<Id>, Segment(head, tip): Segment) -> Self {
        Self { id, parent, head, tip, color: None, control: false, locked: false, limits: None, depth: None }
    }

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
        let [least, most] = self.limits.unwrap_or_default();
        Invalid::unless(
            -360.0 <= least && least <= most && most <= 360.0,
            "limits",
            "must rise, from -360 to 360 degrees",
        )?;
        Invalid::outside(-limits::DEPTH..=limits::DEPTH, "depth", self.depth.unwrap_or(0.0))?;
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

    /// Like `require`, for a bone that is to have weights.
    pub fn require_deforming(&self, field: impl std::fmt::Display, id: &Id) -> Result<&Bone, Invalid> {
        let bone = self.require(&field, id)?;
        Invalid::unless(!bone.control, field, format_args!("{id:?} is a control, and moves no art"))
            .map(|()| bone)
    }

    /// The bone, its parent, and so on up to its root.
    pub fn lineage(&self, id: &Id) -> impl Iterator<Item = &Bone> + use<'_> {
        std::iter::successors(self.bone(id), |bone| self.bone(bone.parent.as_ref()?))
    }

    /// The nearest bone above this one that can take its weights.
    pub fn heir(&self, id: &Id) -> Option<&Id> {
        self.lineage(id).skip(1).find(|bone| !bone.control).map(|bone| &bone.id)
    }

    /// The children of a bone that are not controls.
    pub fn art_children(&self, id: &Id) -> impl Iterator<Item = &Bone> + use<'_> {
        let id = Some(id.clone());
        self.bones.iter().filter(move |child| !child.control && child.parent == id)
    }

    /// The bone and those above it, root first, as far as a bone that is a root or branches.
    pub fn limb(&self, id: &Id) -> Vec<Id> {
        let children = |bone: &Bone| self.art_children(&bone.id).count();
        let mut limb = Vec::from_iter(
            self.lineage(id)
                .take_while(|bone| bone.id == *id || bone.parent.is_some() && children(bone) == 1)
                .map(|bone| bone.id.clone()),
        );
        // A chain that hangs from nothing else has its root as its first bone.
        limb.extend(
            self.lineage(id)
                .nth(1)
                .filter(|root| limb.len() == 1 && children(root) == 1)
                .map(|root| root.id.clone()),
        );
        limb.reverse();
        limb
    }

    /// Every bone with its depth in the tree, each followed by all that lie below it.
    pub fn tree(&self) -> Vec<(usize, &Bone)> {
        let mut children: FxHashMap<Option<&Id>, Vec<&Bone>> = FxHashMap::default();
        self.bones.iter().for_each(|bone| children.entry(bone.parent.as_ref()).or_default().push(bone));
        let below =
            |parent, depth| children.get(&parent).into_iter().flatten().rev().map(move |&bone| (depth, bone));
        let (mut tree, mut pending) = (Vec::new(), Vec::from_iter(below(None, 0)));
        while let Some((depth, bone)) = pending.pop() {
            tree.push((depth, bone));
            pending.extend(below(Some(&bone.id), depth + 1));
        }
        tree
    }

    /// Puts each bone after its parent. There must be no cycle.
    pub(crate) fn sort(&mut self) {
        self.bones = self.tree().into_iter().map(|(_, bone)| bone.clone()).collect();
    }

    pub(crate) fn check_pose(&self, pose: &Pose) -> Result<(), Invalid> {
        pose.iter().try_for_each(|(bone, pose)| {
            self.require("", bone)?;
            pose.check().map_err(|error| error.within(bone))
        })
    }

    pub(super) fn check(&self) -> Result<(), Invalid> {
        let mut earlier = FxHashSet::default();
        Invalid::in_each("bones", &self.bones, |bone| {
            bone.check(|id| earlier.contains(id))?;
            earlier.insert(&bone.id);
            Ok(())
        })?;
        self.check_driven()?;
        self.check_constraints()?;
        Invalid::in_each("anchors", &self.anchors, |anchor| self.check_anchor(anchor))
    }
}
