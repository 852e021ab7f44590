//! Where corresponding points lie on the way from one drawing to the other.
//!
//! Each edge turns and changes its length evenly (after Sederberg, Gao, Wang and Mu, 1993), so a line swings without
//! shrinking. One least-squares problem then finds the points: it keeps those edges, keeps together the lines that
//! touch in both drawings, and draws each point toward an arc, the more firmly the less far it moves.

use std::ops::Range;

use glam::DVec2;

use super::wishes::{Wish, best_points};
use crate::geometry::{Segment, SegmentIndex, degrees_of, lerp, nearest_turn, turn, turn_between};

/// As shares of the size of the drawing: how near two lines are when they touch, and the length of line that a
/// point which stays still holds in place.
const TOUCHING: f64 = 0.02;
const GRIP: f64 = 0.01;
/// A line's turn is averaged over this share of its length to either side.
const WINDOW: f64 = 0.05;
/// A loop is tied to its neighbours at about this many points.
const TIES: usize = 12;
/// With more ties than this, the least squares are approached by steps.
const MOST_FACTORED: usize = 3000;

/// The points of every line, in each drawing.
pub(super) struct Web {
    pub points: [Vec<DVec2>; 2],
    /// The points of each, and whether its last leads to its first.
    pub lines: Vec<(Range<usize>, bool)>,
    pub size: f64,
}

/// A point, and a place between two points of another line.
pub(super) struct Tie(usize, [usize; 2], f64);

/// A vector `t` of the way from one to another, turning by about `degrees`.
fn swung([from, to]: [DVec2; 2], degrees: f64, t: f64) -> DVec2 {
    let turning = turn_between(from, to);
    if turning.length_squared() < 1e-18 {
        return Segment(turn(degrees * t).rotate(from), turn(degrees * (t - 1.0)).rotate(to)).at(t);
    }
    turn(nearest_turn(degrees_of(turning), degrees) * t).rotate(from)
        * lerp(1.0, to.length() / from.length(), t)
}

impl Web {
    fn edges(&self, line: usize) -> impl Iterator<Item = [usize; 2]> + use<> {
        let (Range { start, end }, is_ring) = self.lines[line].clone();
        (start..end - 1).map(|point| [point, point + 1]).chain(is_ring.then_some([end - 1, start]))
    }

    fn steps(&self, [from, to]: [usize; 2]) -> [DVec2; 2] {
        self.points.each_ref().map(|points| points[to] - points[from])
    }

    fn offsets(&self, &Tie(point, [from, to], t): &Tie) -> [DVec2; 2] {
        self.points.each_ref().map(|points| points[point] - Segment(points[from], points[to]).at(t))
    }

    pub fn ties(&self) -> Vec<Tie> {
        let segment = |[from, to]: [usize; 2]| Segment(self.points[0][from], self.points[0][to]);
        let edges = (0..self.lines.len())
            .flat_map(|line| self.edges(line).map(move |edge| (segment(edge), (line, edge))));
        let (index, reach) = (SegmentIndex::new(edges), self.size * TOUCHING);
        let tie = |line: usize, point: usize| {
            let tie = |edge| Tie(point, edge, segment(edge).project(self.points[0][point]));
            let stays = |&(other, edge): &_| other != line && self.offsets(&tie(edge))[1].length() < reach;
            index.nearest_where(self.points[0][point], reach, stays).map(|(_, &(_, edge))| tie(edge))
        };
        let of_line = |(line, (points, is_ring)): (usize, &(Range<usize>, bool))| {
            let step = if *is_ring { points.len().div_ceil(TIES) } else { (points.len() - 1).max(1) };
            points.clone().step_by(step).filter_map(move |point| tie(line, point))
        };
        self.lines.iter().enumerate().flat_map(of_line).collect()
    }

    /// For each point of a line, the length of line that it stands for, and the degrees that the line turns there.
    fn turns(&self, line: usize) -> Vec<(f64, f64)> {
        let (mut along, mut sums) = (vec![0.0], vec![DVec2::ZERO]);
        for [from, to] in self.edges(line).map(|edge| self.steps(edge)) {
            let length = (from.length() + to.length()) / 2.0;
            along.push(along[along.len() - 1] + length);
            sums.push(sums[sums.len() - 1] + turn_between(from, to).normalize_or_zero() * length);
        }
        let (last, mut before) = (along.len() - 1, 0.0);
        let at = |point: usize| {
            let [from, to] = [-WINDOW, WINDOW]
                .map(|way| along.partition_point(|&own| own < along[point] + way * along[last]));
            before = nearest_turn(
                degrees_of(sums[to.max(point + 1).min(last)] - sums[from.saturating_sub(1)]),
                before,
            );
            ((along[(point + 1).min(last)] - along[point.saturating_sub(1)]) / 2.0 + self.size * 1e-6, before)
        };
        let turns: Vec<(f64, f64)> = (0..self.lines[line].0.len()).map(at).collect();
        let mean = turns.iter().map(|(length, degrees)| length * degrees).sum::<f64>()
            / turns.iter().map(|own| own.0).sum::<f64>();
        turns
            .into_iter()
            .map(|(length, degrees)| (length, degrees + nearest_turn(mean, 0.0) - mean))
            .collect()
    }

    /// Where each point of a line would lie if the line swung as a whole about the one place that stays.
    fn arcs(&self, line: usize, turns: &[(f64, f64)], t: f64) -> Vec<DVec2> {
        let points = self.points.each_ref().map(|points| &points[self.lines[line].0.clone()]);
        let weighted = |value: &dyn Fn(usize) -> DVec2| {
            (0..turns.len()).map(|at| value(at) * turns[at].0).sum::<DVec2>()
                / turns.iter().map(|own| own.0).sum::<f64>()
        };
        let centers = points.map(|points| weighted(&|at| points[at]));
        let from_center = |at: usize| [0, 1].map(|side| points[side][at] - centers[side]);
        let spread = weighted(&|at| DVec2::X * from_center(at)[0].length_squared()).x;
        let whole = if spread > 1e-12 {
            weighted(&|at| turn_between(from_center(at)[0], from_center(at)[1])) / spread
        } else {
            DVec2::X
        };
        let (degrees, change) = (degrees_of(whole), whole - DVec2::X);
        let share = match change.length_squared() {
            squared if squared > 1e-12 => {
                turn_between(change, swung([DVec2::X, whole], degrees, t) - DVec2::X) / squared
            }
            _ => DVec2::X * t,
        };
        let (center, turned) =
            (centers[0] + share.rotate(centers[1] - centers[0]), [t, t - 1.0].map(|t| turn(degrees * t)));
        let arc = |at: usize| {
            let (straight, [from, to]) = (Segment(points[0][at], points[1][at]), from_center(at));
            let bulge = center + Segment(turned[0].rotate(from), turned[1].rotate(to)).at(t) - straight.at(t);
            straight.at(t) + bulge.clamp_length_max(straight.length() / 2.0)
        };
        (0..turns.len()).map(arc).collect()
    }

    /// Each point at `t`, and the degrees that its line turns there over the whole way.
    pub fn at(&self, t: f64, ties: &[Tie]) -> Vec<(DVec2, f64)> {
        let count = self.points[0].len();
        let (mut wishes, mut flow) = (Vec::with_capacity(2 * count + ties.len()), Vec::with_capacity(count));
        // The unknowns are the offsets from the arcs, so a point that nothing pulls on lies exactly on its own.
        let wish = |terms: [(usize, f64); 3], sum: DVec2, weight: f64, flow: &[(DVec2, f64)]| {
            let lack = terms.iter().fold(sum, |lack, &(point, factor)| lack - flow[point].0 * factor);
            Wish { terms, lack, weight, is_factored: true }
        };
        for line in 0..self.lines.len() {
            let turns = self.turns(line);
            flow.extend(self.arcs(line, &turns, t).into_iter().zip(turns.iter().map(|own| own.1)));
            for (point, (length, degrees)) in self.lines[line].0.clone().zip(turns) {
                // The arc of a swinging limb is the less sure, so the limb follows the body and does not drag it.
                let grip = self.size * GRIP
                    + (6.0 + degrees.abs() / 3.0) * self.points[0][point].distance(self.points[1][point]);
                wishes.push(wish(
                    [(point, 1.0), (point, 0.0), (point, 0.0)],
                    flow[point].0,
                    length / (grip * grip),
                    &flow,
                ));
            }
            for [from, to] in self.edges(line).filter(|[from, to]| from != to) {
                let steps = self.steps([from, to]);
                let weight = 2.0 / (steps[0].length() + steps[1].length() + self.size * 1e-4);
                wishes.push(wish(
                    [(to, 1.0), (from, -1.0), (from, 0.0)],
                    swung(steps, flow[from].1, t),
                    weight,
                    &flow,
                ));
            }
        }
        for tie @ &Tie(point, [from, to], share) in ties.iter() {
            let ([before, after], degrees) = (self.offsets(tie), flow[from].1);
            let offset =
                Segment(turn(degrees * t).rotate(before), turn(degrees * (t - 1.0)).rotate(after)).at(t);
            let own = wish(
                [(point, 1.0), (from, share - 1.0), (to, -share)],
                offset,
                1.0 / (self.size * TOUCHING),
                &flow,
            );
            wishes.push(Wish { is_factored: ties.len() <= MOST_FACTORED, ..own });
        }
        let pulls = (count > 0).then(|| best_points(count, &wishes)).flatten();
        for ((at, _), pull) in
            flow.iter_mut().zip(pulls.unwrap_or_default()).filter(|(_, pull)| pull.length() > 1e-7)
        {
            *at += pull;
        }
        flow
    }
}
