//! Forward kinematics.

use glam::{DAffine2, DMat2, DVec2};
use rustc_hash::FxHashMap;

use crate::Id;
use crate::document::{Armature, Bone, BonePose, Pose};
use crate::geometry::{Segment, degrees_of, nearest_turn, turn};

/// How a bone has moved from the bind pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// Takes a point that rides the bone from bind space to world space.
    pub transform: DAffine2,
    /// The rotation, or reflection, in `transform`: what turns a mark, and what children inherit.
    pub turn: DMat2,
    /// The scale across the bone, never negative: what scales a mark, and what children inherit.
    pub width: f64,
}

impl Motion {
    pub const NONE: Self = Self { transform: DAffine2::IDENTITY, turn: DMat2::IDENTITY, width: 1.0 };

    /// Of a move, turn, mirror and even scale.
    pub(crate) fn of_similarity(transform: DAffine2) -> Self {
        let width = transform.matrix2.x_axis.length();
        Self { transform, turn: transform.matrix2 / width, width }
    }

    /// Mirrors or stretches by `scale` along `direction` and across it, then turns by `degrees`, both about
    /// `pivot`, and moves the pivot by `translate`. It does so within the space that `self` has moved.
    pub fn then_local(&self, pivot: DVec2, direction: DVec2, pose: &BonePose) -> Self {
        let heading = turn(pose.rotate);
        let turned = self.turn * DMat2::from_cols(heading, heading.perp());
        let linear = turned * scaling(direction, pose.scale) * self.width;
        let moved = self.transform.transform_point2(pivot) + self.turn * pose.translate * self.width;
        let signs = pose.scale.map(|factor| if factor < 0.0 { -1.0 } else { 1.0 });
        Self {
            transform: DAffine2::from_mat2_translation(linear, moved - linear * pivot),
            turn: turned * scaling(direction, signs),
            width: self.width * pose.scale.y.abs(),
        }
    }

    /// 1, or -1 if it mirrors.
    pub fn hand(&self) -> f64 {
        1f64.copysign(self.turn.determinant())
    }

    /// The `translate` that takes the head of a child of this motion's bone to `goal`.
    pub fn translate_to(&self, head: DVec2, goal: DVec2) -> DVec2 {
        self.turn.transpose() * (goal - self.transform.transform_point2(head)) / self.width.max(1e-9)
    }

    /// The pose in which a bone lies under this motion just as it does with `pose` under `other`.
    pub fn rehung(&self, bone: &Bone, pose: &BonePose, other: &Self) -> BonePose {
        let own = other.then_local(bone.head, bone.direction(), pose);
        let scale =
            pose.scale * DVec2::new(1.0, self.hand() * other.hand()) * other.width / self.width.max(1e-9);
        let turned = self.turn.transpose()
            * own.turn
            * scaling(bone.direction(), scale.map(|factor| if factor < 0.0 { -1.0 } else { 1.0 }));
        let translate = self.translate_to(bone.head, own.transform.transform_point2(bone.head));
        BonePose { rotate: nearest_turn(degrees_of(turned.x_axis), pose.rotate), translate, scale }
    }

    /// The motion from `start` to here. A start that was squashed flat has no inverse, and counts as unscaled.
    fn since(&self, start: &Self, pivot: DVec2) -> Self {
        if self == start {
            return Self::NONE;
        }
        let unturn = start.turn.transpose();
        let (undo, width) = if start.transform.matrix2.determinant().abs() > 1e-12 {
            (start.transform.inverse(), start.width)
        } else {
            (
                DAffine2::from_mat2_translation(
                    unturn,
                    pivot - unturn * start.transform.transform_point2(pivot),
                ),
                1.0,
            )
        };
        Self { transform: self.transform * undo, turn: self.turn * unturn, width: self.width / width }
    }
}

/// Scales by `factors.x` along `direction` and `factors.y` across it. Exact when the two are equal.
fn scaling(direction: DVec2, factors: DVec2) -> DMat2 {
    let along = direction * (factors.x - factors.y);
    DMat2::from_diagonal(DVec2::splat(factors.y)) + DMat2::from_cols(along * direction.x, along * direction.y)
}

/// The motion of every bone in one pose.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skeleton {
    motions: FxHashMap<Id, Motion>,
    pub keep_volume: bool,
}

impl Skeleton {
    pub fn solve(armature: &Armature, pose: &Pose) -> Self {
        let mut skeleton = Self { keep_volume: armature.keep_volume, ..Self::default() };
        skeleton.motions.reserve(armature.bones.len());
        for bone in &armature.bones {
            let own = pose.get(&bone.id).copied().unwrap_or_default();
            let motion = skeleton.parent_motion(bone).then_local(bone.head, bone.direction(), &own);
            skeleton.motions.insert(bone.id.clone(), motion);
        }
        skeleton
    }

    pub(super) fn of(armature: &Armature, motions: impl Iterator<Item = Motion>) -> Self {
        Self {
            motions: armature.bones.iter().map(|bone| bone.id.clone()).zip(motions).collect(),
            keep_volume: armature.keep_volume,
        }
    }

    /// The motions that take art which lies in `bind_pose` to this pose.
    pub fn since(&self, armature: &Armature, bind_pose: &Pose) -> Self {
        let start = Self::solve(armature, bind_pose);
        let relative = |bone: &Bone| self.motion(&bone.id).since(start.motion(&bone.id), bone.head);
        Self {
            motions: armature.bones.iter().map(|bone| (bone.id.clone(), relative(bone))).collect(),
            keep_volume: self.keep_volume,
        }
    }

    /// A bone that the skeleton lacks has not moved.
    #[inline]
    pub fn motion(&self, bone: &Id) -> &Motion {
        self.motions.get(bone).unwrap_or(&Motion::NONE)
    }

    pub fn parent_motion(&self, bone: &Bone) -> &Motion {
        bone.parent.as_ref().map_or(&Motion::NONE, |parent| self.motion(parent))
    }

    /// From the bone's head to its tip, in world space.
    pub fn segment(&self, bone: &Bone) -> Segment {
        let transform = self.motion(&bone.id).transform;
        Segment(transform.transform_point2(bone.head), transform.transform_point2(bone.tip))
    }
}
