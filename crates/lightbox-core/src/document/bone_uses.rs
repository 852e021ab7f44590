//! Every place besides the armature and the weights where a document names a bone.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{BonePose, BoneTrack, Document, Pose, PoseTrack};
use crate::Id;

impl Document {
    /// Moves a bone's keys and poses to another name, or deletes them.
    pub(crate) fn hand_over_poses(&mut self, bone: &Id, to: Option<&Id>) {
        fn hand_over<T>(map: &mut BTreeMap<Id, T>, bone: &Id, to: Option<&Id>) {
            let value = map.remove(bone);
            map.extend(to.cloned().zip(value));
        }
        self.tracks_of(bone).for_each(|track| hand_over(&mut track.bones, bone, to));
        self.poses_of(bone).for_each(|pose| hand_over(pose, bone, to));
    }

    /// Makes a new child stretch along its length as its parent does, so that the two move as the parent did.
    pub(crate) fn copy_stretch(&mut self, bone: &Id, child: &Id) {
        let along = |scale: glam::DVec2| {
            glam::DVec2::new(if scale.y == 0.0 { 1.0 } else { (scale.x / scale.y).abs() }, 1.0)
                .min(glam::DVec2::splat(crate::limits::SCALE))
        };
        for track in self.tracks_of(bone) {
            let mut scale = track.bones[bone].scale.clone();
            scale.iter_mut().for_each(|key| key.value = along(key.value));
            track.bones.extend(
                (!scale.is_empty()).then(|| (child.clone(), BoneTrack { scale, ..BoneTrack::default() })),
            );
        }
        for pose in self.poses_of(bone) {
            let own = BonePose { scale: along(pose[bone].scale), ..BonePose::default() };
            pose.extend((own != BonePose::default()).then(|| (child.clone(), own)));
        }
    }

    fn tracks_of(&mut self, bone: &Id) -> impl Iterator<Item = &mut PoseTrack> {
        [&mut self.pose_track].into_iter().filter(|track| track.bones.contains_key(bone)).map(Arc::make_mut)
    }

    fn poses_of(&mut self, bone: &Id) -> impl Iterator<Item = &mut Pose> {
        let layers = self
            .layers
            .iter_mut()
            .filter(|layer| layer.drawings.values().any(|drawing| drawing.bind_pose.contains_key(bone)));
        let drawings = layers.flat_map(|layer| Arc::make_mut(layer).drawings.values_mut());
        drawings
            .filter(|drawing| drawing.bind_pose.contains_key(bone))
            .map(|drawing| &mut Arc::make_mut(drawing).bind_pose)
    }
}
