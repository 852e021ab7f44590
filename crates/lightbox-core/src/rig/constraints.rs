//! Solves every constraint but the springs, in order.

use super::compiled::Step;
use super::poser::Poser;
use crate::document::{BonePose, Constraint, CopyTransform};

impl Poser<'_> {
    pub(super) fn constrain(&mut self) {
        let rig = self.rig;
        for Step { constraint, bones, targets } in &rig.steps {
            let ([mix, bend, parent], bone) = (self.settings[*constraint], bones[0]);
            match &rig.armature.constraints[*constraint] {
                _ if mix == 0.0 => {}
                Constraint::Ik(ik) => {
                    self.mixed(bones, mix, |poser| poser.solve_ik(ik, bones, targets, bend))
                }
                Constraint::Spline(spline) => {
                    self.mixed(bones, mix, |poser| poser.follow_spline(bones, targets, spline.stretch))
                }
                Constraint::Aim(aim) => self.mixed(bones, mix, |poser| {
                    let (along, goal) =
                        (poser.motion(bone).turn * rig.directions[bone], poser.head(targets[0]));
                    let ahead = poser.head(bone) + along;
                    poser.point(bone, ahead, goal);
                    let hand = poser.motion(bone).hand();
                    poser.turn_by(bone, aim.offset * hand);
                }),
                Constraint::Copy(copy) => self.copy(copy, bone, targets[0], mix),
                Constraint::Parent(_) => {
                    let Some(&carrier) =
                        (parent.round() as usize).checked_sub(1).and_then(|at| targets.get(at))
                    else {
                        continue;
                    };
                    self.mixed(bones, mix, |poser| {
                        let pose = poser.parent_motion(bone).rehung(
                            &rig.armature.bones[bone],
                            &poser.own(bone),
                            &poser.motion(carrier),
                        );
                        poser.set(bone, pose);
                    });
                }
                Constraint::Spring(_) => {}
            }
        }
    }

    fn copy(&mut self, copy: &CopyTransform, bone: usize, target: usize, mix: f64) {
        let (own, head) = (self.own(bone), self.rig.armature.bones[bone].head);
        let place = self.parent_motion(bone).translate_to(head, self.head(target) + copy.offset);
        let scale = own.scale.lerp(self.own(target).scale * copy.scale_offset, copy.scale * mix);
        let lack = self.spin(target) + copy.turn_offset - self.spin(bone);
        self.set(bone, BonePose { translate: own.translate.lerp(place, copy.position * mix), scale, ..own });
        self.turn_by(bone, lack * copy.rotation * mix);
    }
}
