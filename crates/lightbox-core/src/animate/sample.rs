use std::ops::{Add, Mul, Sub};

use super::step::stepped;
use crate::document::{BonePose, BoneTrack, Key, Pose, PoseTrack};

/// The pose that the track shows at `frame`.
pub fn pose_at(track: &PoseTrack, frame: u32) -> Pose {
    let frame = stepped(track, frame);
    let poses = track.bones.iter().map(|(bone, keys)| (bone.clone(), sample_bone(keys, frame)));
    poses.filter(|(_, pose)| *pose != BonePose::default()).collect()
}

fn sample_bone(track: &BoneTrack, frame: u32) -> BonePose {
    let rest = BonePose::default();
    BonePose {
        rotate: sample(&track.rotate, frame).unwrap_or(rest.rotate),
        translate: sample(&track.translate, frame).unwrap_or(rest.translate),
        scale: sample(&track.scale, frame).unwrap_or(rest.scale),
    }
}

/// The first key holds before itself, and the last after.
fn sample<T>(keys: &[Key<T>], frame: u32) -> Option<T>
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>,
{
    let after = keys.partition_point(|key| key.frame <= frame);
    match (after.checked_sub(1).map(|before| &keys[before]), keys.get(after)) {
        (Some(from), Some(to)) => {
            let t = f64::from(frame - from.frame) / f64::from(to.frame - from.frame);
            Some(from.value + (to.value - from.value) * from.ease.progress(t))
        }
        (before, after) => before.or(after).map(|key| key.value),
    }
}
