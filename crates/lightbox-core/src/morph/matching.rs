//! Which marks of one drawing turn into which of another.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::likeness::{Likeness, Scene, TOO_UNLIKE};
use super::path::{Path, mean};
use crate::Id;
use crate::document::{Form, Mark, Pairing};
use crate::geometry::{Rect, Segment, SegmentIndex, assign_near};

/// Strokes can be pieces of one line if their ends lie within this share of their length of each other.
const WIDEST_GAP: f64 = 0.15;
/// An end is joined to a mark that lies within this share of its stroke's length.
const TOUCHING: f64 = 0.06;

/// The places of marks in the two drawings. A side has several only if the other has one. If a side has none,
/// the other's mark fades.
#[derive(Clone, Debug, PartialEq)]
pub struct Pair {
    pub marks: [Vec<usize>; 2],
    pub is_reversed: bool,
    /// Whether it was told, and not found.
    pub is_given: bool,
}

impl Pair {
    fn found(from: impl IntoIterator<Item = usize>, to: impl IntoIterator<Item = usize>) -> Self {
        Self {
            marks: [from.into_iter().collect(), to.into_iter().collect()],
            is_reversed: false,
            is_given: false,
        }
    }
}

/// Whether one mark is the other moved, so that their points are known to correspond. A few points of a fill can
/// agree in number by chance, unless the drawings `are_kin`.
fn is_copy(a: &Mark, b: &Mark, are_kin: bool) -> bool {
    match (&a.form, &b.form) {
        (Form::Stroke(own), Form::Stroke(other)) => {
            own.seed == other.seed
                && own.knot(0) == other.knot(0)
                && own.knot(own.len() - 1) == other.knot(other.len() - 1)
        }

        (Form::Fill(_), Form::Fill(_)) => {
            a.id == b.id
                && (a.form.point_count() > 12 || are_kin && a.form.color() == b.form.color())
                && a.form.run_lengths() == b.form.run_lengths()
        }
        _ => false,
    }
}

pub(super) struct Matcher<'a> {
    pub marks: [&'a [Mark]; 2],
    pub paths: [Vec<Path>; 2],
    looks: [Vec<Likeness>; 2],
    pub scene: Scene,
    /// Whether some marks are known to be copies, as when both drawings were baked from one.
    are_kin: bool,
}

impl<'a> Matcher<'a> {
    pub fn new(marks: [&'a [Mark]; 2]) -> Self {
        let paths = marks.map(paths_of);
        let looks = [0, 1].map(|side| {
            paths[side]
                .par_iter()
                .zip(marks[side])
                .map(|(path, mark)| Likeness::new(path, &mark.form))
                .collect::<Vec<_>>()
        });
        let bounds =
            marks.map(|marks| marks.iter().map(|mark| mark.form.bounds()).fold(Rect::EMPTY, Rect::union));
        let size = bounds
            .iter()
            .map(|bounds| bounds.size().length())
            .filter(|size| size.is_finite())
            .fold(1.0, f64::max);
        let [from, to] =
            looks.each_ref().map(|looks| mean(&Vec::from_iter(looks.iter().map(Likeness::center))));
        let by_id = FxHashMap::from_iter(marks[1].iter().map(|mark| (&mark.id, mark)));
        let are_kin =
            marks[0].iter().any(|own| by_id.get(&own.id).is_some_and(|other| is_copy(own, other, false)));
        Self { marks, paths, looks, scene: Scene { size, drift: to - from }, are_kin }
    }

    pub fn is_copy(&self, from: usize, to: usize) -> bool {
        is_copy(&self.marks[0][from], &self.marks[1][to], self.are_kin)
    }

    /// Every mark is in exactly one pair.
    pub fn pairs<'p>(&self, told: impl Iterator<Item = &'p Pairing>) -> Vec<Pair> {
        let mut free: [FxHashMap<&Id, usize>; 2] =
            self.marks.map(|marks| marks.iter().map(|mark| &mark.id).zip(0..).collect());
        let mut pairs = Vec::new();
        for pairing in told {
            let ids = [&pairing.from, &pairing.to];
            let marks =
                [0, 1].map(|side| Vec::from_iter(ids[side].iter().filter_map(|id| free[side].remove(id))));
            let pair = Pair { marks, is_reversed: pairing.reversed, is_given: true };
            // The drawings may have changed since.
            if self.can_morph(&pair) { pairs.push(pair) } else { pairs.extend(parted(&pair)) }
        }
        for (from, mark) in self.marks[0].iter().enumerate() {
            let is_free = free[0].contains_key(&mark.id);
            if let Some(&to) = free[1].get(&mark.id).filter(|&&to| is_free && self.is_copy(from, to)) {
                free.iter_mut().for_each(|free| _ = free.remove(&mark.id));
                pairs.push(Pair::found([from], [to]));
            }
        }
        let mut left = [0, 1].map(|side| {
            Vec::from_iter(self.marks[side].iter().filter_map(|mark| free[side].get(&mark.id).copied()))
        });
        let cost = |from: usize, to: usize| {
            self.looks[0][left[0][from]].cost(&self.looks[1][left[1][to]], self.scene)
        };
        let places = [0, 1].map(|side| {
            let drift = self.scene.drift * (1 - side) as f64;
            Vec::from_iter(left[side].iter().map(|&mark| self.looks[side][mark].center() + drift))
        });
        let assigned = assign_near([&places[0], &places[1]], cost);
        let mut found: Vec<Pair> =
            assigned.iter().map(|&[from, to]| Pair::found([left[0][from]], [left[1][to]])).collect();
        for (side, left) in left.iter_mut().enumerate() {
            let paired = FxHashSet::from_iter(found.iter().map(|pair| pair.marks[side][0]));
            left.retain(|mark| !paired.contains(mark));
        }
        while self.join_pieces(&mut found, &mut left) {}
        for pair in found {
            if self.cost(&pair) < TOO_UNLIKE { pairs.push(pair) } else { pairs.extend(parted(&pair)) }
        }
        pairs.extend(parted(&Pair::found(left[0].clone(), left[1].clone())));
        pairs
    }

    fn can_morph(&self, pair: &Pair) -> bool {
        let (counts, marks) = (
            pair.marks.each_ref().map(Vec::len),
            (0..2).flat_map(|side| pair.marks[side].iter().map(move |&mark| &self.marks[side][mark])),
        );
        let fills = marks.filter(|mark| matches!(mark.form, Form::Fill(_))).count();
        counts[0].min(counts[1]) == 1 && (fills == 0 || fills == 2 && counts == [1, 1])
    }

    pub fn cost(&self, pair: &Pair) -> f64 {
        if !self.can_morph(pair) {
            return TOO_UNLIKE * if pair.marks.iter().any(Vec::is_empty) { 0.5 } else { 2.0 };
        }
        let [from, to] = [0, 1].map(|side| {
            let pieces: Vec<&Path> = pair.marks[side].iter().map(|&mark| &self.paths[side][mark]).collect();
            Likeness::new(&Path::joined(&pieces).0, &self.marks[side][pair.marks[side][0]].form)
        });
        from.cost(&to, self.scene)
    }

    /// Adds each stroke that is left over to the pair that it improves most, as a further piece of one line. Gives
    /// whether any was added.
    fn join_pieces(&self, pairs: &mut [Pair], left: &mut [Vec<usize>; 2]) -> bool {
        let before = left[0].len() + left[1].len();
        for (side, left) in left.iter_mut().enumerate() {
            left.retain(|&mark| {
                let piece = &self.paths[side][mark];
                let adjoins = |&other: &usize| {
                    let other = &self.paths[side][other];
                    let reach = (piece.length + other.length) * WIDEST_GAP;
                    !other.is_closed
                        && piece
                            .ends()
                            .iter()
                            .any(|end| other.ends().iter().any(|own| own.distance(*end) <= reach))
                };
                let near =
                    pairs.iter_mut().filter(|pair| !piece.is_closed && pair.marks[side].iter().any(adjoins));
                let gains = near.map(|pair| {
                    let mut longer = pair.clone();
                    longer.marks[side].push(mark);
                    (self.cost(pair).min(TOO_UNLIKE) - self.cost(&longer), pair)
                });
                let best = gains.filter(|(gain, _)| *gain > 0.02).max_by(|a, b| a.0.total_cmp(&b.0));
                best.map(|(_, pair)| pair.marks[side].push(mark)).is_none()
            });
        }
        left[0].len() + left[1].len() < before
    }
}

/// Each of its marks alone.
fn parted(pair: &Pair) -> impl Iterator<Item = Pair> {
    let from = pair.marks[0].iter().map(|&mark| Pair::found([mark], []));
    let all = from.chain(pair.marks[1].iter().map(|&mark| Pair::found([], [mark])));
    all.map(|alone| Pair { is_given: pair.is_given, ..alone })
}

fn paths_of(marks: &[Mark]) -> Vec<Path> {
    let mut paths: Vec<Path> = marks.par_iter().map(|mark| Path::of(&mark.form)).collect();
    let edges = paths.iter().enumerate().flat_map(|(mark, path)| {
        path.points.array_windows().map(move |&[from, to]| (Segment(from, to), mark))
    });
    let index = SegmentIndex::new(edges);
    paths.par_iter_mut().enumerate().filter(|(_, path)| !path.is_closed).for_each(|(mark, path)| {
        path.ties =
            Some(path.ends().map(|end| {
                index.nearest_where(end, path.length * TOUCHING, |other| *other != mark).is_some()
            }));
    });
    paths
}
