//! The points of a pair of marks, each with its place on both.

use glam::DVec2;

use super::likeness::{Likeness, Scene};
use super::matching::{Matcher, Pair};
use super::path::Path;
use super::warp::Warp;
use crate::document::{Form, Mark};
use crate::geometry::assign;
use crate::geometry::contour::signed_area;
use crate::geometry::{Segment, lerp};

/// A point of the other mark that falls within so many pixels of one of the carrier's adds none.
const NEAREST: f64 = 0.5;

/// Two control points of a mark, and the fraction of the way between them.
#[derive(Clone, Copy)]
pub(super) struct Place(pub usize, pub usize, pub f64);

impl Place {
    pub fn on(self, points: &[DVec2]) -> DVec2 {
        Segment(points[self.0], points[self.1]).at(self.2)
    }
}

/// A stroke, or one contour of a fill.
pub(super) struct Strand {
    /// On each side, a place for each point. A contour that one side lacks has none there, and shrinks away.
    pub places: [Vec<Place>; 2],
    pub is_ring: bool,
}

/// One mark of the drawings between.
pub(super) struct Morph {
    pub marks: [usize; 2],
    /// The side whose brush and dabs it has.
    pub carrier: usize,
    pub is_copy: bool,
    pub strands: Vec<Strand>,
}

/// Some of a mark's control points, in a row.
struct Run {
    path: Path,
    first: usize,
    count: usize,
    wraps: bool,
}

impl Run {
    /// Copies are measured by their own points, in place of by length.
    fn all(mark: &Mark, by_points: bool) -> Vec<Self> {
        let (points, mut first) = (mark.form.positions(), 0);
        let run = |count: usize| {
            let (own, wraps) = (&points[first..first + count], matches!(mark.form, Form::Fill(_)));
            let mut path = if wraps { Path::ring(own) } else { Path::new(own.to_vec()) };
            let knot = |point: usize| {
                if let Form::Stroke(stroke) = &mark.form {
                    stroke.knot(point) - stroke.knot(0)
                } else {
                    point as f64
                }
            };
            if by_points && count > 1 {
                path.shares =
                    (0..path.points.len()).map(|point| knot(point) / knot(path.points.len() - 1)).collect();
            }
            first += count;
            Self { path, first: first - count, count, wraps }
        };
        mark.form.run_lengths().into_iter().map(run).collect()
    }

    fn place(&self, (index, t): (usize, f64)) -> Place {
        let point = |index: usize| {
            self.first + if self.wraps { index % self.count } else { index.min(self.count - 1) }
        };
        Place(point(index), point(index + 1), t)
    }

    fn own_places(&self) -> Vec<Place> {
        (0..self.count).map(|index| self.place((index, 0.0))).collect()
    }
}

pub(super) fn morphs(pair: &Pair, matcher: &Matcher) -> Vec<Morph> {
    let (drawings, scene) = (matcher.marks, matcher.scene);
    let marks = [0, 1].map(|side| &drawings[side][pair.marks[side][0]]);
    let is_copy = pair.marks.iter().all(|marks| marks.len() == 1)
        && !pair.is_reversed
        && matcher.is_copy(pair.marks[0][0], pair.marks[1][0]);
    let mut runs = [0, 1].map(|side| {
        Vec::from_iter(pair.marks[side].iter().flat_map(|&mark| Run::all(&drawings[side][mark], is_copy)))
    });
    (0..2).for_each(|side| runs[side][0].path.ties = matcher.paths[side][pair.marks[side][0]].ties);
    if let Form::Fill(_) = marks[0].form {
        let strands = contours(&runs, marks, is_copy, scene);
        return vec![Morph {
            marks: pair.marks.each_ref().map(|marks| marks[0]),
            carrier: 0,
            is_copy,
            strands,
        }];
    }
    // Only the other side can be opened anywhere, or shared out; and a speck has too few dabs to stretch.
    let [from, to] = [&runs[0][0].path, &runs[1][0].path];
    let is_unfit = !is_copy
        && (from.is_closed && !to.is_closed && to.length > from.length / 5.0
            || from.length < to.length / 5.0);
    let carrier = usize::from(runs[1].len() > 1 || runs[0].len() == 1 && is_unfit);
    let direction = |is_reversed: bool| is_reversed != pair.is_reversed;
    let strands = align(&runs[carrier], &runs[1 - carrier][0], (!is_copy).then_some(direction));
    let morph = |(mut strand, &piece): (Strand, &usize)| {
        let mut marks = [piece, pair.marks[1 - carrier][0]];
        marks.rotate_left(carrier);
        strand.places.rotate_left(carrier);
        Morph { marks, carrier, is_copy, strands: vec![strand] }
    };
    strands.into_iter().zip(&pair.marks[carrier]).map(morph).collect()
}

/// Outlines pair with outlines, and holes with holes.
fn contours(runs: &[Vec<Run>; 2], marks: [&Mark; 2], is_copy: bool, scene: Scene) -> Vec<Strand> {
    let areas =
        runs.each_ref().map(|runs| Vec::from_iter(runs.iter().map(|run| signed_area(&run.path.points))));
    let runs_back = areas.each_ref().map(|areas| areas.iter().sum::<f64>() < 0.0);
    let is_hole = |side: usize, run: usize| (areas[side][run] < 0.0) != runs_back[side];
    let looks = [0, 1]
        .map(|side| Vec::from_iter(runs[side].iter().map(|run| Likeness::new(&run.path, &marks[side].form))));
    let cost = |from: usize, to: usize| {
        looks[0][from].cost(&looks[1][to], scene) + 100.0 * f64::from(is_hole(0, from) != is_hole(1, to))
    };
    let mut pairs = if is_copy {
        (0..runs[0].len()).map(|run| [run; 2]).collect()
    } else {
        assign([runs[0].len(), runs[1].len()], cost)
    };
    pairs.retain(|&[from, to]| is_copy || is_hole(0, from) == is_hole(1, to));
    let is_reversed = runs_back[0] != runs_back[1];
    let paired = |&[from, to]: &[usize; 2]| {
        align(&runs[0][from..=from], &runs[1][to], (!is_copy).then_some(|_| is_reversed))
    };
    let mut strands: Vec<Strand> = pairs.iter().flat_map(paired).collect();
    for (side, runs) in runs.iter().enumerate() {
        for (_, run) in runs.iter().enumerate().filter(|(run, _)| pairs.iter().all(|pair| pair[side] != *run))
        {
            let mut places = [run.own_places(), Vec::new()];
            if side == 1 && is_reversed {
                places[0].reverse();
            }
            places.rotate_left(side);
            strands.push(Strand { places, is_ring: true });
        }
    }
    strands
}

/// One strand for each piece, with its own places first. With no `direction`, equal shares correspond.
fn align(pieces: &[Run], other: &Run, direction: Option<impl FnOnce(bool) -> bool>) -> Vec<Strand> {
    let (whole, indices) = Path::joined(&Vec::from_iter(pieces.iter().map(|piece| &piece.path)));
    let nearest =
        if direction.is_some() { NEAREST / whole.length.max(other.path.length).max(1.0) } else { 1e-9 };
    let warp = direction.map_or_else(Warp::even, |direction| Warp::new(&whole, &other.path, direction));
    let mut cuts: Vec<f64> = other.path.shares.iter().map(|&share| warp.back(share)).collect();
    cuts.sort_by(f64::total_cmp);
    cuts.dedup_by(|later, earlier| *later - *earlier < nearest);
    let strand = |(piece, indices): (&Run, Vec<usize>)| {
        let mut places = [Vec::new(), Vec::new()];
        for point in 0..piece.count {
            let next = if piece.wraps { point + 1 } else { (point + 1).min(piece.count - 1) };
            let [from, to] = [point, next].map(|point| whole.shares[indices[point]]);
            let inside = cuts[cuts.partition_point(|&cut| cut < from.min(to) + nearest)..].iter();
            let inside =
                inside.take_while(|&&cut| cut < from.max(to) - nearest).map(|cut| (cut - from) / (to - from));
            let mut fractions: Vec<f64> = [0.0].into_iter().chain(inside).collect();
            fractions.sort_by(f64::total_cmp);
            for t in fractions {
                places[0].push(piece.place((point, t)));
                places[1].push(other.place(other.path.place(warp.forth(lerp(from, to, t)))));
            }
        }
        Strand { places, is_ring: pieces.len() == 1 && whole.is_closed && other.path.is_closed }
    };
    pieces.iter().zip(indices).map(strand).collect()
}
