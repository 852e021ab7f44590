//! Lays a chain of bones along a curve.

use glam::DVec2;

use super::poser::Poser;
use crate::geometry::{Segment, length_through, smoothstep};

const STEPS: u32 = 12;

/// A smooth line through points, with the first and the last as its ends.
pub fn curve_through(points: &[DVec2]) -> Vec<DVec2> {
    let last = points.len() - 1;
    // It shrinks to nothing at a hairpin, where a unit heading would flip.
    let heading = |at: usize| {
        let (before, after) =
            (points[at] - points[at.saturating_sub(1)], points[(at + 1).min(last)] - points[at]);
        (before + after) / (before.length() + after.length()).max(1e-9)
    };
    let stretch = |at: usize| {
        let (from, to) = (points[at], points[at + 1]);
        let [leave, arrive] = [at, at + 1].map(|end| heading(end) * from.distance(to));
        (0..STEPS).map(move |step| {
            let t = f64::from(step) / f64::from(STEPS);
            from.lerp(to, smoothstep(t)) + (leave * (1.0 - t) - arrive * t) * t * (1.0 - t)
        })
    };
    (0..last).flat_map(stretch).chain([points[last]]).collect()
}

/// Where the joints of a chain lie, when they are as far along the curve through `points` as they do
/// along the chain; or if it stretches, at the same shares of it. Past its end the curve runs straight on.
fn stations(points: &[DVec2], joints: &[DVec2], stretches: bool) -> Vec<DVec2> {
    let curve = curve_through(points);

    let scale = if stretches { length_through(&curve) / length_through(joints).max(1e-9) } else { 1.0 };
    let (mut index, mut along) = (0, 0.0);
    let step = |[from, to]: &[DVec2; 2]| {
        along += from.distance(*to) * scale;
        let piece = |index: usize| Segment(curve[index], curve[index + 1]);
        while index + 2 < curve.len() && along > piece(index).length() {
            (along, index) = (along - piece(index).length(), index + 1);
        }
        piece(index).at(along / piece(index).length().max(1e-9))
    };
    [curve[0]].into_iter().chain(joints.array_windows().map(step)).collect()
}

impl Poser<'_> {
    /// Each joint keeps the place beside the curve that it has in the bind pose, so handles at rest move nothing.
    pub(super) fn follow_spline(&mut self, chain: &[usize], handles: &[usize], stretches: bool) {
        let (bones, joints) = (&self.rig.armature.bones, self.joints(chain));
        let heads = |places: &[usize]| Vec::from_iter(places.iter().map(|&bone| bones[bone].head));
        let at_rest = [heads(chain), vec![bones[chain[chain.len() - 1]].tip]].concat();
        let rest = stations(&[&at_rest[..1], &heads(handles)].concat(), &at_rest, stretches);
        let points =
            Vec::from_iter([joints[0]].into_iter().chain(handles.iter().map(|&handle| self.head(handle))));
        let now = stations(&points, &joints, stretches);
        for (at, &bone) in chain.iter().enumerate() {
            let (before, off) = (rest[at + 1] - rest[at], at_rest[at + 1] - rest[at + 1]);
            let beside = DVec2::new(before.dot(off), before.perp_dot(off) * self.motion(bone).hand())
                / before.length_squared().max(1e-9);
            let goal = now[at + 1] + beside.rotate(now[at + 1] - now[at]);
            let (head, end) = (self.head(bone), self.joint(chain, at + 1));
            self.point(bone, end, goal);
            if stretches {
                self.lengthen(bone, goal.distance(head) / end.distance(head));
            }
        }
    }
}
