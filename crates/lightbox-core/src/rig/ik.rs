//! Turns the bones of a chain so that it reaches.

use std::sync::Arc;

use glam::DVec2;

use super::compiled::Rig;
use super::poser::Poser;
use super::reach::{bulge, reach, softened};
use crate::Id;
use crate::document::{Armature, BonePose, Ik, Pose};
use crate::geometry::{length_through, nearest_turn};

/// When a limit stops a bone, the others make up for it in so many passes.
const LIMITED_PASSES: u32 = 6;

/// The pose with a chain's tip at `goal`, bent to the side that it is bent to now. Constraints play no part.
pub fn pull(armature: &Arc<Armature>, pose: &Pose, chain: &[Id], goal: DVec2) -> Pose {
    let (rig, bend) = (Rig::of(armature), bend_of(armature, pose, chain));
    let (mut poser, chain) =
        (Poser::new(&rig, None, pose), Vec::from_iter(chain.iter().map(|id| rig.places[id])));
    let bend = bend * poser.motion(chain[0]).hand();
    poser.reach(&chain, goal, bend);
    poser.pose()
}

/// The `bend` that keeps a chain as it is posed. A straight one bends as its limits let it.
pub fn bend_of(armature: &Arc<Armature>, pose: &Pose, chain: &[Id]) -> f64 {
    let rig = Rig::of(armature);
    let (mut poser, chain) =
        (Poser::new(&rig, None, pose), Vec::from_iter(chain.iter().map(|id| rig.places[id])));
    let (bulge, [least, most]) =
        (bulge(&poser.joints(&chain)), armature.bones[chain[chain.len() - 1]].limits.unwrap_or_default());
    if bulge.abs() > 1e-6 {
        bulge.signum() * poser.motion(chain[0]).hand()
    } else if least + most > 0.0 {
        -1.0
    } else {
        1.0
    }
}

impl Poser<'_> {
    /// `bones` ends with the foot, and `targets` with the pole, if there are such.
    pub(super) fn solve_ik(&mut self, ik: &Ik, bones: &[usize], targets: &[usize], bend: f64) {
        let (chain, foot) = bones.split_at(ik.bones.len());
        let (joints, goal) = (self.joints(chain), self.head(targets[0]));
        let (length, distance) = (length_through(&joints), goal.distance(joints[0]));
        let reached = softened(distance, length, ik.softness);
        let side = match targets.get(1) {
            Some(&pole) => (goal - joints[0]).perp_dot(self.head(pole) - joints[0]),
            None => bend * self.motion(chain[0]).hand(),
        };
        if ik.stretch && reached > 0.0 {
            chain.iter().for_each(|&bone| self.lengthen(bone, distance / reached));
        }
        let goal =
            if ik.stretch || reached == distance { goal } else { joints[0].lerp(goal, reached / distance) };
        self.reach(chain, goal, if side < 0.0 { -1.0 } else { 1.0 });
        for &foot in foot {
            let lack = self.spin(targets[0]) - self.spin(foot);
            self.turn_by(foot, nearest_turn(lack, 0.0));
        }
    }

    fn reach(&mut self, chain: &[usize], goal: DVec2, bend: f64) {
        let (mut joints, last) = (self.joints(chain), chain[chain.len() - 1]);
        reach(&mut joints, goal, bend);
        for (at, &bone) in chain.iter().enumerate() {
            let end = self.joint(chain, at + 1);
            self.point(bone, end, joints[at + 1]);
        }
        if chain.iter().filter(|&&bone| self.limit(bone)).count() > 0 {
            for &bone in chain.iter().rev().cycle().take(chain.len() * LIMITED_PASSES as usize) {
                let end = self.tip(last);
                self.point(bone, end, goal);
                self.limit(bone);
            }
        }
    }

    /// Gives whether the bone was beyond its limits.
    fn limit(&mut self, bone: usize) -> bool {
        let Some([least, most]) = self.rig.armature.bones[bone].limits else { return false };
        let rotate = nearest_turn(self.own(bone).rotate, (least + most) / 2.0);
        self.set(bone, BonePose { rotate: rotate.clamp(least, most), ..self.own(bone) });
        !(least..=most).contains(&rotate)
    }
}
