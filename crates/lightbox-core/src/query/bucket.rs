//! Finds the space that lines enclose round a point.
//!
//! The art is drawn as walls on a grid. A ball as wide as the gap rolls through the space round the point,
//! and cannot get out. Then that space and all others grow until they meet: in the gaps, and under the walls.

use std::collections::VecDeque;

use glam::DVec2;

use super::Cover;
use crate::document::Form;
use crate::geometry::contour::{Contour, edges};
use crate::geometry::{Grid, Rect, trace};

/// The most cells in the grid, and to a pixel. A small space is worked on finely and a large one coarsely.
const MOST_CELLS: f64 = 2.2e6;
const FINEST: f64 = 2.0;
/// A softer brush than this makes shading, which bounds nothing.
const SOFTEST_LINE: f64 = 0.15;
/// How far a tap on a line looks for the space beside it, in cells.
const TAP_SLACK: usize = 4;
/// Beyond a narrow place, a space is another one only if it is so much wider than the ball. Less is a corner of the same.
const ROOMIER: f32 = 1.5;
/// How far from the tap the first search looks, in pixels.
const FIRST_REACH: f64 = 80.0;
/// How far paint laps over the bare edge of a fill, in pixels.
const SEAM: f64 = 1.0;

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Nobody,
    Ours,
    Other,
}

/// The region round `at` within a canvas of `size`, or nothing if `at` is deep in a line. One that `laps` goes a little
/// over the bare edges of fills.
pub fn enclosed_region(forms: &[Form], size: DVec2, at: DVec2, gap: f64, laps: bool) -> Vec<Contour> {
    let mut reach = FIRST_REACH + gap;
    loop {
        let window = Rect { min: (at - reach).floor().max(DVec2::ZERO), max: (at + reach).ceil().min(size) };
        // A window that is nearly as slow as the whole canvas, and hardly finer, is not worth trying first.
        let is_small = 4.0 * window.size().element_product() < size.element_product();
        let window = if is_small { window } else { Rect { min: DVec2::ZERO, max: size } };
        match region_within(window, forms, size, at, gap, laps) {
            Some(region) => return region,
            None => reach *= 2.5,
        }
    }
}

/// The lines, and the same with the edges of the fills.
fn walls(window: Rect, scale: f64, forms: &[Form]) -> [Grid; 2] {
    let (mut lines, near) =
        (Cover::new(window, scale), Vec::from_iter(forms.iter().filter(|form| form.may_reach(window))));
    let is_line = |form: &Form| matches!(form, Form::Stroke(stroke) if stroke.brush.tip.is_some() || stroke.brush.settings.hardness >= SOFTEST_LINE);
    near.iter().filter(|form| is_line(form)).for_each(|form| lines.paint(form));
    let mut all = Grid { walls: lines.grid.walls.clone(), ..lines.grid };
    for form in near {
        if let Form::Fill(fill) = form {
            let sides = fill.contours.iter().flat_map(|contour| edges(contour));
            sides.for_each(|edge| all.add_line(lines.to_grid(edge.0), lines.to_grid(edge.1)));
        }
    }
    [lines.grid, all]
}

/// Nothing if the region may go on beyond the window.
fn region_within(
    window: Rect,
    forms: &[Form],
    size: DVec2,
    at: DVec2,
    gap: f64,
    laps: bool,
) -> Option<Vec<Contour>> {
    let scale = (MOST_CELLS / window.size().element_product()).sqrt().min(FINEST);
    let [lines, grid] = walls(window, scale, forms);
    let (width, cells) = (grid.width, grid.walls.len());
    let sides = [
        (window.min.x > 0.0, (0..cells).step_by(width)),
        (window.max.x < size.x, (width - 1..cells).step_by(width)),
        (window.min.y > 0.0, (0..width).step_by(1)),
        (window.max.y < size.y, (cells - width..cells).step_by(1)),
    ];
    let border = Vec::from_iter(sides.into_iter().filter(|side| side.0).flat_map(|side| side.1));
    let stays_within =
        |owners: &[Owner]| border.iter().all(|&cell| owners[cell] != Owner::Ours).then_some(());
    let room = grid.distances();
    let mut ball = (gap * scale / 2.0) as f32;
    let (mut seed, mut steps) = (grid.cell_at((at - window.min) * scale), 0);
    // A tap near a wall moves out to where the ball fits. In a smaller space the ball shrinks to fit.
    while room[seed] <= ball {
        let roomier = grid.around(seed, if room[seed] == 0.0 && steps == 0 { TAP_SLACK } else { 1 });
        match roomier.max_by(|&a, &b| room[a].total_cmp(&room[b])).filter(|&next| room[next] > room[seed]) {
            Some(next) => (seed, steps) = (next, steps + 1),
            None if room[seed] == 0.0 => return Some(Vec::new()),
            None => ball = room[seed] * 0.7,
        }
    }

    let mut owners = vec![Owner::Nobody; room.len()];
    owners[seed] = Owner::Ours;
    grow(&grid, &mut owners, |cell| room[cell] > ball);
    stays_within(&owners)?;
    let claim = |owners: &mut [Owner], least: f32| {
        let unowned =
            owners.iter_mut().zip(&room).filter(|(owner, room)| **owner == Owner::Nobody && **room > least);
        unowned.for_each(|(owner, _)| *owner = Owner::Other);
    };
    claim(&mut owners, room[seed].min((gap * scale / 2.0) as f32) * ROOMIER);
    grow(&grid, &mut owners, |cell| room[cell] > ball);
    grow(&grid, &mut owners, |cell| room[cell] > 0.0);
    claim(&mut owners, 0.0);
    grow(&grid, &mut owners, |_| true);
    stays_within(&owners)?;

    // Two fills that only meet would show a seam, where no line covers it.
    if laps {
        let mut rim = Vec::from_iter((0..cells).filter(|&cell| grid.walls[cell] && !lines.walls[cell]));
        rim.retain(|&cell| grid.around(cell, 1).any(|near| owners[near] == Owner::Ours && !grid.walls[near]));
        for cell in rim {
            let near = || grid.around(cell, (SEAM * scale).ceil() as usize);
            near().filter(|&near| !lines.walls[near]).for_each(|near| owners[near] = Owner::Ours);
        }
    }
    let on_canvas = |point: DVec2| ((point / scale + window.min) * 100.0).round() / 100.0;
    let contours = trace(&grid, 0.3, |cell| owners[cell] == Owner::Ours);
    Some(contours.into_iter().map(|contour| contour.into_iter().map(on_canvas).collect()).collect())
}

/// Spreads every owner at one pace through the unowned cells that are `open`.
fn grow(grid: &Grid, owners: &mut [Owner], open: impl Fn(usize) -> bool) {
    let mut front: VecDeque<usize> = VecDeque::new();
    for cell in (0..owners.len()).filter(|&cell| owners[cell] == Owner::Nobody && open(cell)) {
        front.extend(grid.beside(cell).filter(|&next| owners[next] != Owner::Nobody));
    }
    while let Some(cell) = front.pop_front() {
        for next in grid.beside(cell) {
            if owners[next] == Owner::Nobody && open(next) {
                owners[next] = owners[cell];
                front.push_back(next);
            }
        }
    }
}
