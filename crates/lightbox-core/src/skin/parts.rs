//! Splits a mark whose bones lie at different depths into the pieces that each depth paints.
//!
//! A point lies at the highest depth that has, with all above it, more than half of its weight. A wide mark needs
//! somewhat more than half, so that a fill rises only after its outline has, and never covers that at the join.

use std::sync::Arc;

use glam::DVec2;
use smallvec::SmallVec;

use super::pieces::places_between;
use super::refine::placed_at;
use super::{fill_piece, resampled_stroke, segment_ends, stroke_piece};
use crate::document::{Fill, Form, Mark, Placed, Stroke, Weights};
use crate::geometry::assign;
use crate::geometry::{Segment, contour, lerp};

/// Cuts nearer than this to a control point or to each other, in segments, count as one.
pub(crate) const SAME_PLACE: f64 = 1e-6;
/// How many of its radii later a mark rises, and the most that this takes of the weight that is left.
const DELAY: f64 = 1.25;
const MOST_DELAY: f64 = 0.8;
/// The pixels by which fills of one colour lap over one another, so that no seam shows.
pub(crate) const LAP: f64 = 3.0;

/// How a mark falls into parts. It holds in every pose, while its bones' depths keep their order.
#[derive(Default)]
pub(crate) struct Split {
    ranks: Ranks,
    /// Each with the index of a bone that has its depth.
    pieces: SmallVec<[(usize, Piece); 2]>,
    /// Points that a fill's cuts add after its own, each between two earlier ones.
    added: Vec<(usize, usize, f64)>,
}

/// For each bone, how many of the others lie behind it.
type Ranks = SmallVec<[usize; 6]>;

/// Contours or arcs, each as the indices of its points.
type Lines = Vec<Vec<usize>>;

enum Piece {
    Whole,
    /// Where it begins and ends on the whole, and its knots, which identify its dabs.
    Stroke([f64; 2], Option<Arc<[f64]>>),
    Fill(Lines),
}

/// One depth above the lowest: a bone that has it, and at each point, by how much it has enough of the weight.
struct Level {
    bone: usize,
    excess: Vec<f64>,
}

fn ranks(depths: &[f64]) -> Ranks {
    depths.iter().map(|own| depths.iter().filter(|&other| other < own).count()).collect()
}

impl Split {
    /// `depths` go with the mark's bones.
    pub fn new(mark: &Mark, depths: &[f64]) -> Self {
        let mut split = Self { ranks: ranks(depths), ..Self::default() };
        let mut bones = Ranks::from_iter(0..depths.len());
        bones.sort_by_key(|&bone| split.ranks[bone]);
        bones.dedup_by_key(|bone| split.ranks[*bone]);
        if let Some(weights) = mark.weights.as_ref().filter(|_| bones.len() > 1) {
            let levels = Vec::from_iter(
                bones[1..].iter().map(|&bone| Level::new(&mark.form, weights, &split.ranks, bone)),
            );
            match &mark.form {
                Form::Stroke(stroke) => split.cut_stroke(stroke, &levels, bones[0]),
                Form::Fill(fill) => split.cut_fill(fill, levels, bones[0]),
            }
        }
        if split.pieces.len() < 2 {
            split.pieces =
                smallvec::smallvec![(split.pieces.first().map_or(0, |piece| piece.0), Piece::Whole)];
        }
        split
    }

    pub fn holds_for(&self, depths: &[f64]) -> bool {
        self.ranks == ranks(depths)
    }

    /// The index in `depths` of each piece's depth.
    pub fn bones(&self) -> impl ExactSizeIterator<Item = usize> {
        self.pieces.iter().map(|piece| piece.0)
    }

    /// The pieces of the mark, as it is posed.
    pub fn forms(&self, posed: Form) -> SmallVec<[Form; 2]> {
        let (mut points, mut forms) =
            (Vec::new(), SmallVec::<[Form; 2]>::from_iter(std::iter::repeat_n(posed, self.pieces.len())));
        if let [Form::Fill(_), _, ..] = forms[..] {
            points = forms[0].positions();
            self.added.iter().for_each(|&(from, to, t)| points.push(Segment(points[from], points[to]).at(t)));
        }
        for ((_, piece), form) in self.pieces.iter().zip(&mut forms) {
            match (piece, form) {
                (&Piece::Stroke([from, to], ref knots), Form::Stroke(stroke)) => {
                    (stroke.placed, stroke.knots) = (
                        stroke.placed.as_ref().map(|whole| placed_at(whole, places_between(from, to))),
                        knots.clone(),
                    )
                }
                (Piece::Fill(contours), Form::Fill(fill)) => {
                    fill.contours = contours
                        .iter()
                        .map(|contour| contour.iter().map(|&at| points[at]).collect())
                        .collect()
                }
                _ => {}
            }
        }
        forms
    }

    /// The control points of each piece of a stroke, from those of the whole.
    pub fn points(&self, whole: Arc<[Placed]>) -> impl Iterator<Item = Arc<[Placed]>> {
        self.pieces.iter().map(move |(_, piece)| match *piece {
            Piece::Stroke([from, to], _) => placed_at(&whole, places_between(from, to)),
            _ => whole.clone(),
        })
    }

    /// The pieces as marks of their own, for textures. Those of an opaque fill lap over one another, or a seam would show.
    pub fn marks(&self, mark: &Mark) -> Vec<Mark> {
        let piece = |((_, piece), form): (&(usize, Piece), Form)| match (piece, &mark.form, form) {
            (&Piece::Stroke([from, to], _), Form::Stroke(whole), _) => stroke_piece(mark, whole, from, to),
            (Piece::Fill(indices), Form::Fill(whole), Form::Fill(own))
                if mark.form.color().is_some_and(|color| color.0[3] == 255) =>
            {
                let is_chord = |indices: &[usize], at: usize| {
                    [at, (at + 1) % indices.len()].iter().all(|&end| indices[end] >= mark.form.point_count())
                };
                let chords = own.contours.iter().zip(indices).flat_map(|(own, indices)| {
                    contour::edges(own).enumerate().filter(move |(at, _)| is_chord(indices, *at))
                });
                let laps = Vec::from_iter(chords.map(|(_, chord)| contour::capsule(chord, [LAP; 2])));
                let grown = contour::union(&own.contours, &contour::intersection(&whole.contours, &laps));
                fill_piece(mark, whole, if grown.is_empty() { own.contours.to_vec() } else { grown })
            }
            (Piece::Fill(_), Form::Fill(whole), Form::Fill(own)) => {
                fill_piece(mark, whole, own.contours.to_vec())
            }
            _ => mark.clone(),
        };
        self.pieces.iter().zip(self.forms(mark.form.clone())).map(piece).collect()
    }

    fn cut_stroke(&mut self, stroke: &Stroke, levels: &[Level], lowest: usize) {
        let last = stroke.len() - 1;
        let mut cuts = vec![0.0, last as f64];
        cuts.extend(levels.iter().flat_map(|level| {
            (0..last).filter_map(|point| Some(point as f64 + level.crossing(point, point + 1)?))
        }));
        cuts.iter_mut()
            .filter(|cut| (**cut - cut.round()).abs() < SAME_PLACE)
            .for_each(|cut| *cut = cut.round());
        cuts.sort_by(f64::total_cmp);
        cuts.dedup_by(|later, earlier| last > 0 && *later - *earlier < SAME_PLACE);
        let bone_at = |at: f64| {
            let is_above = |level: &&Level| {
                lerp(level.excess[at as usize], level.excess[last.min(at as usize + 1)], at.fract()) > 0.0
            };
            levels.iter().rfind(is_above).map_or(lowest, |level| level.bone)
        };
        let stretches =
            Vec::from_iter(cuts.array_windows().map(|&[from, to]| (bone_at((from + to) / 2.0), from, to)));
        for run in stretches.chunk_by(|a, b| a.0 == b.0) {
            let (from, to) = (run[0].1, run[run.len() - 1].2);
            let knots = resampled_stroke(stroke, &Vec::from_iter(places_between(from, to))).knots;
            self.pieces.push((run[0].0, Piece::Stroke([from, to], knots)));
        }
    }

    /// Takes off each level in turn, from the top. Both sides of a cut have the same straight edges, run opposite ways, so
    /// they wind as the whole does in every pose.
    fn cut_fill(&mut self, fill: &Fill, mut levels: Vec<Level>, lowest: usize) {
        let (mut points, mut next) = (fill.contours.concat(), 0..);
        let mut left: Lines =
            fill.contours.iter().map(|contour| next.by_ref().take(contour.len()).collect()).collect();
        while let Some(level) = levels.pop() {
            // Below the level and above it: closed contours, and arcs from one crossing to the next.
            let (mut closed, mut arcs): ([Lines; 2], [Lines; 2]) = Default::default();
            for contour in left {
                let (side, mut runs) =
                    (|point: usize| usize::from(level.excess[point] > 0.0), vec![Vec::new()]);
                for (&from, &to) in contour.iter().zip(contour.iter().cycle().skip(1)) {
                    let run = runs.last_mut().expect("there is one from the start");
                    run.push(from);
                    if let Some(t) = level.crossing(from, to) {
                        run.push(points.len());
                        runs.push(vec![points.len()]);
                        points.push(Segment(points[from], points[to]).at(t));
                        levels.iter_mut().for_each(|lower| {
                            lower.excess.push(lerp(lower.excess[from], lower.excess[to], t))
                        });
                        self.added.push((from, to, t));
                    }
                }
                let first = runs.remove(0);
                match runs.last_mut() {
                    Some(last) => last.extend(first),
                    None => closed[side(first[0])].push(first),
                }
                runs.into_iter().for_each(|run| arcs[side(run[1])].push(run));
            }
            let chords = chords(&arcs[1], &points, &fill.contours);
            let [mut below, mut above] = closed;
            below.extend(joined(std::mem::take(&mut arcs[0]), |end| {
                chords.iter().find(|chord| chord[1] == end).map(|chord| chord[0])
            }));
            above.extend(joined(std::mem::take(&mut arcs[1]), |end| {
                chords.iter().find(|chord| chord[0] == end).map(|chord| chord[1])
            }));
            self.pieces.extend((!above.is_empty()).then_some((level.bone, Piece::Fill(above))));
            left = below;
        }
        self.pieces.extend((!left.is_empty()).then_some((lowest, Piece::Fill(left))));
    }
}

/// From the end of each arc to the start of one, by the shortest ways that stay inside the region.
fn chords(arcs: &[Vec<usize>], points: &[DVec2], region: &[contour::Contour]) -> Vec<[usize; 2]> {
    let ends = |from: usize, to: usize| [arcs[from][arcs[from].len() - 1], arcs[to][0]];
    let cost = |from, to| {
        let [from, to] = ends(from, to).map(|end| points[end]);
        let outside = [0.25, 0.5, 0.75]
            .into_iter()
            .filter(|&t| arcs.len() > 1 && !contour::contains(region, Segment(from, to).at(t)));
        from.distance(to) * (1.0 + 10.0 * outside.count() as f64)
    };
    assign([arcs.len(); 2], cost).into_iter().map(|[from, to]| ends(from, to)).collect()
}

/// The contours that arcs make, where `next` gives the start of the arc that follows an end.
fn joined(mut arcs: Lines, next: impl Fn(usize) -> Option<usize>) -> Lines {
    let mut contours = Vec::new();
    while let Some(mut contour) = arcs.pop() {
        while let Some(at) =
            next(contour[contour.len() - 1]).and_then(|start| arcs.iter().position(|arc| arc[0] == start))
        {
            contour.extend(arcs.swap_remove(at));
        }
        contours.push(contour);
    }
    contours
}

impl Level {
    fn new(form: &Form, weights: &Weights, ranks: &[usize], bone: usize) -> Self {
        let (points, ends) = (form.positions(), segment_ends(form));
        let share = |point: usize| {
            weights
                .row(point)
                .iter()
                .zip(ranks)
                .filter(|(_, rank)| **rank >= ranks[bone])
                .map(|(weight, _)| weight)
                .sum::<f64>()
        };
        let mut level = Self { bone, excess: (0..points.len()).map(|point| share(point) - 0.5).collect() };
        let length = |from: usize| points[from].distance(points[ends[from]]);
        let radius = |point: usize| match form {
            Form::Stroke(stroke) => stroke.half_width(point),
            Form::Fill(fill) => {
                contour::area(&fill.contours).abs() / (0..points.len()).map(length).sum::<f64>() / 3.0
            }
        };
        let crossings = (0..points.len()).filter(|&from| level.crossing(from, ends[from]).is_some());
        let delays = crossings.map(|from| {
            (level.excess[from] - level.excess[ends[from]]).abs() / length(from).max(1e-9)
                * radius(from)
                * DELAY
        });
        let delay =
            delays.fold(0.0, f64::max).min(level.excess.iter().copied().fold(0.0, f64::max) * MOST_DELAY);
        level.excess.iter_mut().for_each(|excess| *excess -= delay);
        level
    }

    /// How far from one point to another the level begins or ends, if it does.
    fn crossing(&self, from: usize, to: usize) -> Option<f64> {
        let (from, to) = (self.excess[from], self.excess[to]);
        ((from > 0.0) != (to > 0.0)).then(|| from / (from - to))
    }
}
