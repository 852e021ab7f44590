//! The shape that weights spread through: the paint, and the spaces between lines that hold a bone.
//!
//! Nothing but a bone says that a space is inside. So a gap in an outline does no harm, and the gap between
//! an arm and a hip stays open, however narrow.

use std::collections::VecDeque;

use glam::DVec2;
use rayon::prelude::*;

use crate::document::Form;
use crate::geometry::contour::{self, Contour, signed_area};
use crate::geometry::{Grid, Rect, Segment};
use crate::query::Cover;

const MOST_CELLS: f64 = 2e6;
const MOST_ALONG_A_SIDE: f64 = 16_384.0;
/// Cells to a pixel, for art that is neither tiny nor huge.
const USUAL_SCALE: f64 = 1.4;
const LEAST_ALONG_A_SIDE: f64 = 256.0;
/// A space is sheltered if the way in is narrower than this share of it,
const NECK: f32 = 0.85;
/// and inside if this share of some bone lies in such spaces.
const LEAST_SHELTERED: f64 = 0.25;
/// A bone in the open looks this many of its lengths to either side for art.
const SIDE_REACH: f64 = 0.75;
/// A line belongs to a limb if its far side lies within this many of the bone's lengths of that limb's edge.
const OUTLINE_REACH: f64 = 0.3;

pub(super) struct Silhouette(Cover);

impl Silhouette {
    /// There must be at least one form.
    pub fn new(forms: &[&Form], bones: &[Segment]) -> Self {
        let art = forms.par_iter().map(|form| form.bounds()).reduce(|| Rect::EMPTY, Rect::union).grown(1.0);
        let most = art.grown(art.size().max_element() / 2.0);
        let near = bones.iter().filter(|bone| bone.bounds().grown(bone.length()).overlaps(art));
        let bounds = near
            .flat_map(|bone| [bone.0, bone.1])
            .fold(art, |all, end| all.with(end.clamp(most.min, most.max)));
        let longest = bounds.size().max_element();
        let scale = (USUAL_SCALE.max(LEAST_ALONG_A_SIDE / longest))
            .min((MOST_CELLS / bounds.size().element_product()).sqrt())
            .min(MOST_ALONG_A_SIDE / longest);
        let bounds = bounds.grown(6.0 / scale);
        let mut silhouette = Cover::new(bounds, scale);
        forms.iter().for_each(|form| silhouette.paint(form));
        let bones: Vec<Segment> = bones
            .iter()
            .map(|bone| Segment(silhouette.to_grid(bone.0), silhouette.to_grid(bone.1)))
            .collect();
        fill_sheltered(&mut silhouette.grid, &bones);
        reach_sideways(&mut silhouette.grid, &bones);
        join_outlines(&mut silhouette.grid, &bones);
        Self(silhouette)
    }

    pub fn holds(&self, point: DVec2) -> bool {
        self.0.holds(point)
    }

    /// The side of a cell, in pixels.
    pub fn cell(&self) -> f64 {
        self.0.scale.recip()
    }

    /// The border, without holes smaller than `least_hole` times the whole area.
    pub fn contours(&self, least_hole: f64) -> Vec<Contour> {
        let mut contours = self.0.contours();
        let least = contour::area(&contours) * least_hole;
        let specks: Vec<Contour> =
            contours.extract_if(.., |contour| (-least..0.0).contains(&signed_area(contour))).collect();
        contours.retain(|contour| !contour::contains(&specks, contour[0]));

        contours
    }
}

/// Points about a cell apart along the bone, which may lie off the grid.
fn along(bone: Segment) -> impl ExactSizeIterator<Item = DVec2> {
    let steps = bone.length().ceil().clamp(1.0, MOST_ALONG_A_SIDE);
    (0..steps as u32 + 1).map(move |step| bone.at(f64::from(step) / steps))
}

/// Paints each space that holds a bone, as far as the narrowest place on every way out.
fn fill_sheltered(grid: &mut Grid, bones: &[Segment]) {
    let in_space = |bone: Segment| along(bone).filter(|&point| grid.covers(point) && !grid.is_wall(point));
    let is_enough = |count: usize, bone: Segment| count as f64 >= LEAST_SHELTERED * along(bone).len() as f64;
    let candidates: Vec<Segment> =
        bones.iter().copied().filter(|&bone| is_enough(in_space(bone).count(), bone)).collect();
    if candidates.is_empty() {
        return;
    }
    let room = grid.distances();
    let border = || (0..room.len()).filter(|&cell| grid.beside(cell).count() < 4).map(|cell| (cell, false));
    let from_outside = flood(grid, &room, border());
    let is_sheltered = |cell: &usize| {
        from_outside[*cell].is_none_or(|(_, way_in)| f32::from(way_in) + 1.0 < room[*cell] * NECK)
    };
    let sheltered = candidates.into_iter().flat_map(|bone| {
        let cells: Vec<usize> =
            in_space(bone).map(|point| grid.cell_at(point)).filter(is_sheltered).collect();
        if is_enough(cells.len(), bone) { cells } else { Vec::new() }
    });
    let seeds: Vec<_> = sheltered.map(|cell| (cell, true)).collect();
    if !seeds.is_empty() {
        let reached = flood(grid, &room, border().chain(seeds));
        grid.walls
            .iter_mut()
            .zip(reached)
            .for_each(|(wall, reached)| *wall |= reached.is_some_and(|(inside, _)| inside));
    }
}

/// A watershed: each open cell goes to the seed with the roomiest way to it. Gives that seed's flag, and the
/// room at the narrowest place on the way.
fn flood(grid: &Grid, room: &[f32], seeds: impl Iterator<Item = (usize, bool)>) -> Vec<Option<(bool, u16)>> {
    let level = |cell: usize| room[cell].min(MOST_ALONG_A_SIDE as f32) as u16;
    let (mut reached, mut fronts) =
        (vec![None; room.len()], vec![VecDeque::new(); MOST_ALONG_A_SIDE as usize + 1]);
    for (cell, flag) in seeds {
        reached[cell] = Some((flag, level(cell)));
        fronts[usize::from(level(cell))].push_back((cell, flag));
    }
    for now in (0..fronts.len()).rev() {
        while let Some((cell, flag)) = fronts[now].pop_front() {
            for next in grid.beside(cell) {
                if reached[next].is_none() && !grid.walls[next] {
                    let way_in = level(next).min(now as u16);
                    reached[next] = Some((flag, way_in));
                    fronts[usize::from(way_in)].push_back((next, flag));
                }
            }
        }
    }
    reached
}

/// Joins each bone that lies mostly in the open to the art on either side of it, unless that is another's.
fn reach_sideways(grid: &mut Grid, bones: &[Segment]) {
    let mut bridges = Vec::new();
    for (index, &bone) in bones.iter().enumerate() {
        let open: Vec<DVec2> =
            along(bone).filter(|&point| grid.covers(point) && !grid.is_wall(point)).collect();
        let side = (bone.1 - bone.0).normalize_or_zero().perp() * bone.length() * SIDE_REACH;
        if open.len() * 2 <= along(bone).len() {
            continue;
        }
        for (from, side) in open.into_iter().flat_map(|from| [(from, side), (from, -side)]) {
            let Some(hit) = along(Segment(from, from + side)).find(|&point| grid.is_wall(point)) else {
                continue;
            };
            let has_better_claim = |(other, rival): (usize, &Segment)| {
                let way = Segment(hit, rival.at(rival.project(hit)));
                let is_behind_other_art =
                    || along(way).skip_while(|&point| grid.is_wall(point)).any(|point| grid.is_wall(point));
                other != index && way.length() < 0.9 * hit.distance(from) && !is_behind_other_art()
            };
            if !bones.iter().enumerate().any(has_better_claim) {
                bridges.push(Segment(from, hit));
            }
        }
    }
    bridges.into_iter().for_each(|bridge| grid.add_band(bridge, 1.5));
}

/// Joins a limb to the outline beside it, where the colour stops short of the line.
fn join_outlines(grid: &mut Grid, bones: &[Segment]) {
    let mut bridges = Vec::new();
    for &bone in bones {
        let (side, length) = ((bone.1 - bone.0).normalize_or_zero().perp(), bone.length());
        let inner = along(bone).step_by(2).filter(|&point| grid.is_wall(point));
        for (from, side) in inner.flat_map(|from| [(from, side), (from, -side)]) {
            let first = |from: DVec2, reach: f64, wall: bool| {
                along(Segment(from, from + side * reach)).find(|&point| grid.is_wall(point) == wall)
            };
            let Some(edge) = first(from, length * SIDE_REACH, false) else { continue };
            let Some(hit) = first(edge, length * OUTLINE_REACH, true) else { continue };
            let Some(beyond) = first(hit, length * OUTLINE_REACH - edge.distance(hit), false) else {
                continue;
            };
            let middle = hit.midpoint(beyond);
            let owns_it = |other: &Segment| {
                let way = Segment(middle, other.at(other.project(middle)));
                way.length() < 0.9 * middle.distance(from) || along(way).all(|point| grid.is_wall(point))
            };
            if !bones.iter().filter(|other| **other != bone).any(owns_it) {
                bridges.push(Segment(edge, hit));
            }
        }
    }
    bridges.into_iter().for_each(|bridge| grid.add_band(bridge, 2.0));
}
