//! Where the joints of a chain lie when its end reaches for a goal. The first stays, and every length is kept.
//!
//! Two bones have a closed form. A longer chain is two halves, each taken as one bone whose length changes evenly with
//! the goal's distance, and so on down. Unlike an iteration such as FABRIK, that meets the goal exactly, cannot stall on
//! a straight chain, and moves every joint continuously with the goal.
//!
//! A `bend` of 1 puts the joints toward +y for a goal along +x, and -1 on the other side.

use glam::DVec2;

use super::poser::Joints;
use crate::geometry::{degrees_between, lerp};

/// A kink of fewer degrees than this is an accident of drawing, and folds with the chain.
const STRAIGHT: f64 = 8.0;
/// How much of its span a half keeps when the chain is shut: that of a half circle.
const CURLED: f64 = std::f64::consts::FRAC_2_PI;

/// How far a chain of `length` reaches for a goal at `distance`: it slows from `softness` short of its length, and is
/// straight that far beyond.
pub(super) fn softened(distance: f64, length: f64, softness: f64) -> f64 {
    let (softness, over) = (softness.min(length), distance - length + softness.min(length));
    if over > 0.0 && over < 2.0 * softness {
        distance - over * over / (4.0 * softness)
    } else {
        distance.min(length)
    }
}

/// The inverse of `softened`.
pub(crate) fn unsoftened(reach: f64, length: f64, softness: f64) -> f64 {
    let (softness, short) = (softness.min(length), (length - reach).max(0.0));
    if short < softness { length + softness - 2.0 * (softness * short).sqrt() } else { reach }
}

/// The side that a chain bulges to, as a `bend`: positive, negative or 0.
pub(super) fn bulge(joints: &[DVec2]) -> f64 {
    let chord = joints[joints.len() - 1] - joints[0];
    joints.iter().map(|&joint| chord.perp_dot(joint - joints[0])).sum()
}

/// A goal that is out of reach straightens the chain toward it. One on the root has no direction, so the chain
/// folds along its first bone.
pub(super) fn reach(joints: &mut Joints, goal: DVec2, bend: f64) {
    let (posed, last) = (joints.clone(), joints.len() - 1);
    let heading =
        (goal - posed[0]).try_normalize().or((posed[1] - posed[0]).try_normalize()).unwrap_or(DVec2::X);
    let ([least, most], side) = (spans(&posed), if bulge(&posed) * bend < 0.0 { -1.0 } else { 1.0 });
    joints[last] = posed[0] + heading * goal.distance(posed[0]).max(least).min(most);
    lay(&posed, joints, heading, [bend, side]);
}

/// The least and the most that the ends of a chain can be apart.
fn spans(joints: &[DVec2]) -> [f64; 2] {
    let lengths = joints.array_windows().map(|[from, to]| from.distance(*to));
    let whole: f64 = lengths.clone().sum();
    [(2.0 * lengths.fold(0.0, f64::max) - whole).max(0.0), whole]
}

/// Puts in the joints between two ends. Each keeps the side that it has in `posed`, times `side`.
fn lay(posed: &[DVec2], joints: &mut [DVec2], heading: DVec2, [bend, side]: [f64; 2]) {
    let (middle, last) = (posed.len() / 2, posed.len() - 1);
    if last < 2 {
        return;
    }
    let (chord, own) = (joints[last] - joints[0], [posed[middle] - posed[0], posed[last] - posed[middle]]);
    let (distance, heading, before) =
        (chord.length(), chord.normalize_or(heading), posed[0].distance(posed[last]));
    let (halves, [least, most]) = ([spans(&posed[..=middle]), spans(&posed[middle..])], spans(posed));
    let shut = (own[0].length().min(own[1].length()) * CURLED)
        .max(halves[0][0])
        .max(halves[1][0])
        .min(halves[0][1])
        .min(halves[1][1]);
    let [near, far] = [0, 1].map(|half| match distance >= before {
        true => lerp(
            own[half].length(),
            halves[half][1],
            ((distance - before) / (most - before).max(1e-12)).min(1.0),
        ),
        false => lerp(
            own[half].length(),
            shut.max(halves[half][0]),
            ((before - distance) / (before - least).max(1e-12)).min(1.0),
        ),
    });
    let kink = degrees_between(own[0], own[1]);
    let own_side = if !(STRAIGHT..180.0 - 1e-6).contains(&kink.abs()) { bend } else { -kink.signum() * side };
    let along = if distance > 1e-9 { ((near * near - far * far) / distance + distance) / 2.0 } else { 0.0 };
    joints[middle] = joints[0]
        + heading.rotate(DVec2::new(along, (near * near - along * along).max(0.0).sqrt() * own_side));
    lay(&posed[..=middle], &mut joints[..=middle], heading, [bend, side]);
    lay(&posed[middle..], &mut joints[middle..], heading, [bend, side]);
}
