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
use crate::document::{Armature, Constraint, PoseTrack, Spring};
use crate::evaluate::Stage;
use crate::geometry::{Segment, degrees_between, turn, turn_between};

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
    /// Its place among all that swing.
    column: usize,
    /// The nearest bob above it.
    above: Option<usize>,
    limit: DVec2,
    tip: DVec2,
    velocity: DVec2,
    /// Its bone's head with no springs and with them, and how that bone is turned by them.
    heads: [DVec2; 2],
    turned: DVec2,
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
            turn_between(above.rotate(along), self.tip + velocity * time - head).normalize_or(DVec2::X);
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
        let mut poser = Poser::solved(rig, Some((&track, frame)), &Stage::default());
        Vec::from_iter(bones.iter().map(|&[bone, _]| Segment(poser.head(bone), poser.tip(bone))))
    };
    let poses: Vec<Vec<Segment>> = frames.clone().into_par_iter().map(unsprung).collect();
    // Bones that hang from one another swing together, and apart from all others.
    let (mut groups, mut homes): (Vec<Vec<Bob>>, Vec<[usize; 2]>) = Default::default();
    for (column, &([bone, _], spring)) in sprung.iter().enumerate() {
        let mut parents = std::iter::successors(rig.parents[bone], |&parent| rig.parents[parent]);
        let above = parents
            .find_map(|parent| bones.binary_search_by_key(&parent, |own| own[0]).ok())
            .map(|above| homes[above]);
        groups.extend(above.is_none().then(Vec::new));
        let group = above.map_or(groups.len() - 1, |[group, _]| group);
        homes.push([group, groups[group].len()]);
        let (above, limit, zero) = (above.map(|[_, place]| place), turn(spring.limit), DVec2::ZERO);
        groups[group].push(Bob {
            spring,
            column,
            above,
            limit,
            tip: zero,
            velocity: zero,
            heads: [zero; 2],
            turned: DVec2::X,
        });
    }
    let runs: Vec<Vec<f64>> = groups.par_iter_mut().map(|bobs| run(bobs, &poses, fps, loops)).collect();
    let (runs, groups) = (&runs, &groups);
    let row = |frame: usize| {
        homes.iter().map(move |&[group, place]| runs[group][frame * groups[group].len() + place])
    };
    Table { swings: (0..poses.len()).flat_map(row).collect(), armature, track, fps, frames, bones }
}

/// For each frame, the swing of each bob.
fn run(bobs: &mut [Bob], poses: &[Vec<Segment>], fps: f64, loops: bool) -> Vec<f64> {
    let fading = |Spring { stiffness, damping, .. }: &Spring| {
        TAU * stiffness * (damping - (damping * damping - 1.0).max(0.0).sqrt())
    };
    let seconds =
        bobs.iter().map(|bob| FORGOTTEN / fading(bob.spring)).fold(0.0, f64::max).min(LONGEST_PRE_ROLL);
    let (pre_roll, steps) =
        (if loops { (seconds * fps) as usize + 1 } else { 0 }, (STEPS_A_SECOND / fps).ceil());
    let (count, mut swings) = (poses.len(), Vec::with_capacity(poses.len() * bobs.len()));
    let first = pre_roll.next_multiple_of(count) - pre_roll;
    bobs.iter_mut().for_each(|bob| bob.tip = poses[first][bob.column].1);
    for frame in 0..pre_roll + count {
        let turned =
            |bob: &Bob| degrees_between(bob.above.map_or(DVec2::X, |above| bobs[above].turned), bob.turned);
        swings.extend(bobs.iter().filter(|_| frame >= pre_roll).map(turned));
        let [from, to] = [0, 1].map(|next| &poses[(first + frame + next) % count]);
        for t in (1..=steps as u32).map(|step| f64::from(step) / steps) {
            for at in 0..bobs.len() {
                let (from, to) = (from[bobs[at].column], to[bobs[at].column]);
                let bone = Segment(from.0.lerp(to.0, t), from.1.lerp(to.1, t));
                let carried = bobs[at].above.map_or((bone.0, DVec2::X), |above| {
                    let Bob { heads, turned, .. } = bobs[above];
                    (heads[1] + turned.rotate(bone.0 - heads[0]), turned)
                });
                bobs[at].step(bone, carried, 1.0 / (fps * steps));
            }
        }
    }
    swings
}
