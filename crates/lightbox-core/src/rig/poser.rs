//! A pose while it is being solved. Constraints change only the bones' own poses, so the result is an ordinary pose.

use glam::DVec2;

use super::compiled::Rig;
use super::drivers::{Keys, driven_pose, readings};
use super::{Motion, Skeleton, springs};
use crate::Document;
use crate::animate::{stepped, values_at};
use crate::document::{BonePose, Channel, Pose};
use crate::evaluate::Stage;
use crate::geometry::{degrees_between, degrees_of, lerp, smoothstep, turn};

/// With no frame, keys and springs are left out.
pub(crate) fn solve(document: &Document, frame: Option<u32>, stage: &Stage) -> (Pose, Skeleton) {
    let (rig, frame) = (Rig::of(&document.armature), frame.map(|frame| stepped(&document.pose_track, frame)));
    let mut poser = Poser::solved(&rig, frame.map(|frame| (&*document.pose_track, frame)), stage);
    frame.into_iter().for_each(|frame| springs::swing(&mut poser, document, frame));
    for (id, reading) in &stage.readings {
        if let Some(joint) =
            rig.armature.driver(id).and_then(|driver| driver.joint()).map(|joint| rig.places[joint])
        {
            poser.set(joint, BonePose { rotate: reading.x, ..poser.own(joint) });
        }
    }
    (poser.pose(), Skeleton::of(&rig.armature, (0..rig.parents.len()).map(|bone| poser.motion(bone))))
}

#[derive(Clone)]
pub(super) struct Poser<'a> {
    pub rig: &'a Rig,
    poses: Vec<BonePose>,
    /// Those that have been worked out since their bones last moved.
    motions: Vec<Option<Motion>>,
    /// For each constraint, the values of `Channel::CONSTRAINT`.
    pub settings: Vec<[f64; 3]>,
}

impl<'a> Poser<'a> {
    /// With all that drivers and constraints do, and no springs. A driver may read a joint that another poses, so this
    /// goes round until their poses agree with their readings, which they do since they form no cycle.
    pub fn solved(rig: &'a Rig, keys: Keys, stage: &Stage) -> Self {
        let (keyed, armature) = (Self::new(rig, keys, &stage.pose), &*rig.armature);
        let rounds = armature.drivers.iter().filter(|driver| driver.poses()).count();
        let offsets = |poser: &Self| {
            driven_pose(
                armature,
                &readings(armature, keys, stage, |bone| poser.poses[rig.places[bone]].rotate),
            )
        };
        let solve = |mut poser: Self, offsets: &Pose| {
            offsets
                .iter()
                .map(|(bone, offset)| (rig.places[bone], offset))
                .for_each(|(bone, offset)| poser.set(bone, poser.poses[bone].plus(offset)));
            poser.constrain();
            poser
        };
        let mut driven = if rounds > 0 { offsets(&keyed) } else { Pose::new() };
        for _ in 0..rounds {
            let poser = solve(keyed.clone(), &driven);
            if std::mem::replace(&mut driven, offsets(&poser)) == driven {
                return poser;
            }
        }
        solve(keyed, &driven)
    }

    /// `given` takes the place of its bones' keys.
    pub fn new(rig: &'a Rig, keys: Keys, given: &Pose) -> Self {
        let mut poses = vec![BonePose::default(); rig.parents.len()];
        let mut settings = Vec::from_iter(
            rig.armature
                .constraints
                .iter()
                .map(|own| Channel::CONSTRAINT.map(|channel| own.setting(channel))),
        );
        for (id, channel, value) in keys.into_iter().flat_map(|(track, frame)| values_at(track, frame)) {
            match Channel::CONSTRAINT.iter().position(|own| *own == channel) {
                Some(at) => settings[rig.constraint_places[id]][at] = value,
                None if Channel::BONE.contains(&channel) => poses[rig.places[id]][channel] = value,
                None => {}
            }
        }
        given
            .iter()
            .filter_map(|(id, pose)| Some((*rig.places.get(id)?, pose)))
            .for_each(|(bone, pose)| poses[bone] = *pose);
        Self { rig, motions: vec![None; poses.len()], poses, settings }
    }

    pub fn pose(&self) -> Pose {
        let posed = self.rig.sorted.iter().filter(|&&bone| self.poses[bone] != BonePose::default());
        posed.map(|&bone| (self.rig.armature.bones[bone].id.clone(), self.poses[bone])).collect()
    }

    pub fn own(&self, bone: usize) -> BonePose {
        self.poses[bone]
    }

    /// A pose that no document could hold, as under a parent that is squashed flat, is not taken.
    pub fn set(&mut self, bone: usize, pose: BonePose) {
        if pose.is_sound() && pose != self.poses[bone] {
            self.poses[bone] = pose;
            self.forget(bone);
        }
    }

    fn forget(&mut self, bone: usize) {
        if self.motions[bone].take().is_some() {
            self.rig.children[bone].iter().for_each(|&child| self.forget(child));
        }
    }

    pub fn motion(&mut self, bone: usize) -> Motion {
        self.motions[bone].unwrap_or_else(|| {
            let motion = self.parent_motion(bone).then_local(
                self.rig.armature.bones[bone].head,
                self.rig.directions[bone],
                &self.poses[bone],
            );
            *self.motions[bone].insert(motion)
        })
    }

    pub fn parent_motion(&mut self, bone: usize) -> Motion {
        self.rig.parents[bone].map_or(Motion::NONE, |parent| self.motion(parent))
    }

    pub fn head(&mut self, bone: usize) -> DVec2 {
        self.motion(bone).transform.transform_point2(self.rig.armature.bones[bone].head)
    }

    pub fn tip(&mut self, bone: usize) -> DVec2 {
        self.motion(bone).transform.transform_point2(self.rig.armature.bones[bone].tip)
    }

    /// The head of a chain's bone, or one past the last, the chain's tip.
    pub fn joint(&mut self, chain: &[usize], at: usize) -> DVec2 {
        if at < chain.len() { self.head(chain[at]) } else { self.tip(chain[at - 1]) }
    }

    /// The heads of a chain, and its tip.
    pub fn joints(&mut self, chain: &[usize]) -> Joints {
        (0..=chain.len()).map(|at| self.joint(chain, at)).collect()
    }

    /// The degrees that a bone has turned on the canvas, with every full turn.
    pub fn spin(&mut self, bone: usize) -> f64 {
        self.rig.parents[bone].map_or(0.0, |parent| self.spin(parent))
            + self.parent_motion(bone).hand() * self.poses[bone].rotate
    }

    /// Turns a bone by degrees on the canvas.
    pub fn turn_by(&mut self, bone: usize, degrees: f64) {
        let rotate = self.poses[bone].rotate + self.parent_motion(bone).hand() * degrees;
        self.set(bone, BonePose { rotate, ..self.poses[bone] });
    }

    /// Turns a bone about its head, so that a point which rides it comes in line with another.
    pub fn point(&mut self, bone: usize, own: DVec2, goal: DVec2) {
        let head = self.head(bone);
        if own.distance_squared(head).min(goal.distance_squared(head)) > 1e-16 {
            self.turn_by(bone, degrees_between(own - head, goal - head));
        }
    }

    pub fn lengthen(&mut self, bone: usize, factor: f64) {
        self.set(
            bone,
            BonePose { scale: self.poses[bone].scale * DVec2::new(factor, 1.0), ..self.poses[bone] },
        );
    }

    /// Keeps `mix` of what `solve` does to some bones. Each turns the shorter way.
    pub fn mixed(&mut self, bones: &[usize], mix: f64, solve: impl FnOnce(&mut Self)) {
        let before = Vec::from_iter(bones.iter().filter(|_| mix < 1.0).map(|&bone| self.poses[bone]));
        solve(self);
        for (&bone, before) in bones.iter().zip(before) {
            let (after, turned) =
                (self.poses[bone], degrees_of(turn(self.poses[bone].rotate - before.rotate)));
            // A plain share of the turn would jump as that passes from 180 to -180, and a blend of directions does not.
            let blended = degrees_of(DVec2::X.lerp(turn(turned), mix * mix * mix));
            let rotate =
                before.rotate + lerp(turned * mix, blended, smoothstep((turned.abs() - 135.0) / 45.0));
            self.set(bone, BonePose { rotate, ..before.toward(&after, mix) });
        }
    }
}

pub(super) type Joints = smallvec::SmallVec<[DVec2; 6]>;
