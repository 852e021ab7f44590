//! Every place besides the armature and the weights where a document names a bone or an anchor.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;

use super::{BonePose, Channel, Constraint, CurveId, Document, Drawing, Key, Pose};
use crate::animate::value_at;
use crate::{Id, limits};

pub(super) fn hand_over<K: Ord, T>(map: &mut BTreeMap<K, T>, from: &K, to: Option<K>) {
    let value = map.remove(from);
    map.extend(to.zip(value));
}

impl Document {
    /// Moves a bone's keys and poses to another name, or deletes them.
    pub(crate) fn hand_over_poses(&mut self, bone: &Id, to: Option<&Id>) {
        self.hand_over_keys(&Channel::BONE, bone, to);
        self.poses_of(bone).for_each(|pose| hand_over(pose, bone, to.cloned()));
    }

    /// Puts other bones in a bone's place in every constraint: none if it is gone, or its two halves if it is split.
    /// A constraint that cannot do without it is deleted.
    pub(crate) fn hand_over_constraints(&mut self, bone: &Id, to: &[&Id]) {
        for constraint in &mut Arc::make_mut(&mut self.armature).constraints {
            let (chain, others) = constraint.names_mut();
            if let Some((at, chain)) =
                chain.and_then(|chain| Some((chain.iter().position(|own| own == bone)?, chain)))
            {
                chain.splice(at..=at, to.iter().map(|&id| id.clone()));
            }
            others
                .into_iter()
                .filter(|own| *own == bone)
                .for_each(|own| *own = to.first().map_or(bone, |id| id).clone());
            if let (Constraint::Ik(ik), []) = (constraint, to) {
                [&mut ik.pole, &mut ik.foot].into_iter().for_each(|own| _ = own.take_if(|own| own == bone));
            }
        }
        let broken = self
            .armature
            .constraints
            .iter()
            .filter(|own| to.is_empty() && self.armature.check_constraint(own).is_err());
        Vec::from_iter(broken.map(|own| own.id().clone())).iter().for_each(|id| self.remove_constraint(id));
    }

    /// With its keys.
    pub(crate) fn remove_constraint(&mut self, id: &Id) {
        Arc::make_mut(&mut self.armature).constraints.retain(|constraint| constraint.id() != id);
        self.hand_over_keys(&Channel::CONSTRAINT, id, None);
    }

    /// Puts a bone's anchors on another bone, or deletes them.
    pub(crate) fn hand_over_anchors(&mut self, bone: &Id, to: Option<&Id>) {
        let own = Arc::make_mut(&mut self.armature).anchors.iter_mut().filter(|anchor| anchor.bone == *bone);
        match to {
            Some(to) => own.for_each(|anchor| anchor.bone = to.clone()),
            None => Vec::from_iter(own.map(|anchor| anchor.id.clone()))
                .iter()
                .for_each(|id| self.rename_anchor(id, None)),
        }
    }

    /// With no name, deletes it.
    pub(crate) fn rename_anchor(&mut self, id: &Id, name: Option<&Id>) {
        Arc::make_mut(&mut self.armature).anchors.retain_mut(|anchor| {
            if anchor.limb_from.as_ref() == Some(id) {
                anchor.limb_from = name.cloned();
            }
            anchor.id != *id || name.map(|name| anchor.id = name.clone()).is_some()
        });
        drawings_where(&mut self.layers, |drawing| drawing.anchors.contains_key(id))
            .for_each(|drawing| hand_over(&mut drawing.anchors, id, name.cloned()));
    }

    /// Makes a new child stretch along its length as its parent does, so that the two move as the parent did.
    pub(crate) fn copy_stretch(&mut self, bone: &Id, child: &Id) {
        let stretch = |along: f64, across: f64| {
            if across == 0.0 { 1.0 } else { (along / across).abs().min(limits::SCALE) }
        };
        let (before, curves) = (
            self.pose_track.clone(),
            [Channel::Along, Channel::Across].map(|channel| CurveId::bone(bone, channel)),
        );
        for &key in before.keys(&curves[1]).iter().chain(before.keys(&curves[0])) {
            let [along, across] = curves.each_ref().map(|curve| value_at(&before, curve, key.frame));
            let own = Key { value: stretch(along, across), ..key };
            Arc::make_mut(&mut self.pose_track).put(&CurveId::bone(child, Channel::Along), own);
        }
        for pose in self.poses_of(bone) {
            let scale = DVec2::new(stretch(pose[bone].scale.x, pose[bone].scale.y), 1.0);
            pose.extend(
                (scale != DVec2::ONE).then(|| (child.clone(), BonePose { scale, ..BonePose::default() })),
            );
        }
    }

    fn poses_of(&mut self, bone: &Id) -> impl Iterator<Item = &mut Pose> {
        let drawings = drawings_where(&mut self.layers, |drawing| drawing.bind_pose.contains_key(bone));
        let library = Arc::make_mut(&mut self.poses).values_mut().filter(|pose| pose.contains_key(bone));
        drawings.map(|drawing| &mut drawing.bind_pose).chain(library)
    }
}

/// The others stay shared.
pub(crate) fn drawings_where(
    layers: &mut [Arc<super::Layer>],
    is_meant: impl Fn(&Drawing) -> bool + Copy,
) -> impl Iterator<Item = &mut Drawing> {
    let layers =
        layers.iter_mut().filter(move |layer| layer.drawings.values().any(|drawing| is_meant(drawing)));
    let drawings = layers.flat_map(|layer| Arc::make_mut(layer).drawings.values_mut());
    drawings.filter(move |drawing| is_meant(drawing)).map(Arc::make_mut)
}
