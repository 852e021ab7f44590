//! Springs, simulated in fixed steps from the start of a clip into a table. A frame only ever reads that table, so it
//! is the same however it is come to.

use std::f64::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;

use super::compiled::{Recent, Rig};
use super::poser::Poser;
use crate::Document;
use crate::document::{Armature, Constraint, Pose, PoseTrack, Spring};
use crate::geometry::{Segment, degrees_of, turn};

const STEPS_A_SECOND: f64 = 240.0;
/// A loop is run until any swing that it started with has died away by this power of e, or for so many seconds.
const FORGOTTEN: f64 = 16.0;
const LONGEST_PRE_ROLL: f64 = 60.0;

struct Table {
    armature: Arc<Armature>,
    track: Arc<PoseTrack>,
    fps: f64,
    frames: Range<u32>,
    /// Each bone that swings, parents first, with its constraint.
    bones: Vec<[usize; 2]>,
    /// For each frame, the degrees on the canvas that each has swung against the one above it.
    swings: Vec<f64>,
}

pub(super) fn swing(poser: &mut Poser, document: &Document, frame: u32) {
    let rig = poser.rig;
    if !rig
        .steps
        .last()
        .is_some_and(|last| matches!(rig.armature.constraints[last.constraint], Constraint::Spring(_)))
    {
        return;
    }
    let span = document.pose_track.span(frame);
    let (start, cycle) = (
        span.start(frame),
        span.clip.filter(|clip| clip.loops && clip.from <= frame).map(|clip| clip.frames()),
    );
    let row = (frame - start) as usize % cycle.as_ref().map_or(usize::MAX, |cycle| cycle.len());
    static TABLES: Recent<Table> = Recent::new();
    let fits = |table: &Table| {
        Arc::ptr_eq(&table.armature, &document.armature)
            && Arc::ptr_eq(&table.track, &document.pose_track)
            && (table.fps, table.frames.start) == (document.timing.fps, start)
            && row < table.frames.len()
    };
    // A longer table begins with the shorter one, so it is made only as far as is asked for, give or take.
    let frames = cycle.clone().unwrap_or(start..start + (row as u32 + 1).next_power_of_two().max(32));
    let table = TABLES.get(fits, || simulate(rig, document, frames, cycle.is_some()));
    for (&[bone, constraint], degrees) in table.bones.iter().zip(&table.swings[row * table.bones.len()..]) {
        poser.turn_by(bone, degrees * poser.settings[constraint][0]);
    }
}

/// The tip of one bone.
struct Bob<'a> {
    spring: &'a Spring,
    /// The nearest bob above it.
    above: Option<usize>,
    limit: DVec2,
    tip: DVec2,
    velocity: DVec2,
    /// Its bone's head with no springs and with them, and how that bone is turned by them.
    heads: [DVec2; 2],
    turned: DVec2,
}

fn against(from: DVec2, to: DVec2) -> DVec2 {
    DVec2::new(from.dot(to), from.perp_dot(to))
}

impl Bob<'_> {
    /// `bone` lies as it would with no springs, and `carried` tells where those above have put its head, and their turn.
    fn step(&mut self, bone: Segment, carried: (DVec2, DVec2), time: f64) {
        let (&Spring { stiffness, damping, gravity, wind, .. }, (head, above)) = (self.spring, carried);
        let (along, rate) = (bone.1 - bone.0, TAU * stiffness);
        // Following the bone above only halfway keeps a swing from growing down a long chain.
        let goal = bone.1 + (head - bone.0) / 2.0;
        let pull = (goal - self.tip) * rate * rate + wind + DVec2::Y * gravity;
        let velocity = (self.velocity + pull * time) / (1.0 + 2.0 * damping * rate * time);
        let mut swung =
            against(above.rotate(along), self.tip + velocity * time - head).normalize_or(DVec2::X);
        if swung.x < self.limit.x {
            swung = self.limit.with_y(self.limit.y.copysign(swung.y));
        }
        (self.heads, self.turned) = ([bone.0, head], above.rotate(swung));
        let tip = head + self.turned.rotate(along);
        (self.velocity, self.tip) = ((tip - self.tip) / time, tip);
    }
}

fn simulate(rig: &Rig, document: &Document, frames: Range<u32>, loops: bool) -> Table {
    let (armature, track, fps) =
        (document.armature.clone(), document.pose_track.clone(), document.timing.fps);
    let springs = rig.steps.iter().filter_map(|step| match &rig.armature.constraints[step.constraint] {
        Constraint::Spring(spring) => {
            Some(step.bones.iter().map(move |&bone| ([bone, step.constraint], spring)))
        }
        _ => None,
    });
    let mut sprung = Vec::from_iter(springs.flatten());
    sprung.sort_by_key(|own| own.0);
    sprung.dedup_by_key(|own| own.0[0]);
    let bones = Vec::from_iter(sprung.iter().map(|own| own.0));
    let unsprung = |frame: u32| {
        let mut poser = Poser::new(rig, Some((&track, frame)), &Pose::new());
        poser.constrain();
        Vec::from_iter(bones.iter().map(|&[bone, _]| Segment(poser.head(bone), poser.tip(bone))))
    };
    let poses: Vec<Vec<Segment>> = frames.clone().into_par_iter().map(unsprung).collect();
    let mut bobs =
        Vec::from_iter(sprung.iter().zip(&poses[0]).map(|(&([bone, _], spring), &Segment(head, tip))| {
            let mut parents = std::iter::successors(rig.parents[bone], |&parent| rig.parents[parent]);
            let above = parents.find_map(|parent| bones.binary_search_by_key(&parent, |own| own[0]).ok());
            Bob {
                spring,
                above,
                limit: turn(spring.limit),
                tip,
                velocity: DVec2::ZERO,
                heads: [head; 2],
                turned: DVec2::X,
            }
        }));
    let fading = |Spring { stiffness, damping, .. }: &Spring| {
        TAU * stiffness * (damping - (damping * damping - 1.0).max(0.0).sqrt())
    };
    let seconds =
        bobs.iter().map(|bob| FORGOTTEN / fading(bob.spring)).fold(0.0, f64::max).min(LONGEST_PRE_ROLL);
    let (pre_roll, steps) =
        (if loops { (seconds * fps) as usize + 1 } else { 0 }, (STEPS_A_SECOND / fps).ceil());
    let (count, mut swings) = (poses.len(), Vec::with_capacity(poses.len() * bones.len()));
    let first = pre_roll.next_multiple_of(count) - pre_roll;
    bobs.iter_mut().zip(&poses[first]).for_each(|(bob, bone)| bob.tip = bone.1);
    for frame in 0..pre_roll + count {
        let turned = |bob: &Bob| {
            degrees_of(against(bob.above.map_or(DVec2::X, |above| bobs[above].turned), bob.turned))
        };
        swings.extend(bobs.iter().filter(|_| frame >= pre_roll).map(turned));
        let [from, to] = [0, 1].map(|next| &poses[(first + frame + next) % count]);
        for (step, at) in (1..=steps as u32).flat_map(|step| (0..bones.len()).map(move |at| (step, at))) {
            let t = f64::from(step) / steps;
            let bone = Segment(from[at].0.lerp(to[at].0, t), from[at].1.lerp(to[at].1, t));
            let carried = bobs[at].above.map_or((bone.0, DVec2::X), |above| {
                let Bob { heads, turned, .. } = bobs[above];
                (heads[1] + turned.rotate(bone.0 - heads[0]), turned)
            });
            bobs[at].step(bone, carried, 1.0 / (fps * steps));
        }
    }
    Table { armature, track, fps, frames, bones, swings }
}
