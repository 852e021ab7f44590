//! Builds up the coverage of regions, as the exact signed area in each pixel.

use glam::DVec2;
use lightbox_core::evaluate::{Region, Shape};

use super::block::{Block, Blocks, SIDE};
use super::stamp::Coverage;
use crate::{TILE, View};

const PIXELS: usize = TILE as usize;
const EDGE: f64 = TILE as f64;

/// For each row of a tile, how much more each pixel is wound round than the one to its left.
pub(super) struct Winding {
    rows: Box<[[f64; PIXELS]; PIXELS]>,
    /// The blocks that the regions so far may cover.
    under: Blocks,
    /// For each row of blocks, the column of pixels from which `rows` is all zero.
    ends: [usize; SIDE],
}

impl Winding {
    pub fn new() -> Self {
        Self { rows: Box::new([[0.0; PIXELS]; PIXELS]), under: Blocks::default(), ends: [0; SIDE] }
    }

    pub fn clear(&mut self) {
        for (rows, end) in
            self.rows.chunks_exact_mut(4).zip(std::mem::take(&mut self.ends)).filter(|(_, end)| *end > 0)
        {
            rows.iter_mut().for_each(|row| row[..end].fill(0.0));
        }
        self.under = Blocks::default();
    }

    /// `under` holds the blocks that the region may cover.
    pub fn add(&mut self, (shape, region): (&Shape, &Region), under: Blocks, view: &View, corner: DVec2) {
        self.under = self.under.or(under);
        let in_tile = |point: DVec2| view.transform.transform_point2(point) - corner;
        for (run, &bounds) in shape.runs.iter().enumerate() {
            let bounds = view.reach(bounds, 0.01);
            let (min, max, chain) = (bounds.min - corner, bounds.max - corner, region.chain(run));
            if max.y <= 0.0 || min.y >= EDGE || min.x >= EDGE {
                continue;
            }
            if max.x <= 0.0 {
                // Left of the tile, only where a chain starts and ends matters.
                self.add_edge(in_tile(chain[0]), in_tile(chain[chain.len() - 1]));
            } else {
                chain.windows(2).for_each(|ends| self.add_edge(in_tile(ends[0]), in_tile(ends[1])));
            }
        }
    }

    fn add_edge(&mut self, from: DVec2, to: DVec2) {
        let (top, bottom, sign) = if from.y < to.y { (from, to, 1.0) } else { (to, from, -1.0) };
        if top.y >= bottom.y || bottom.y <= 0.0 || top.x.min(bottom.x) >= EDGE {
            return;
        }
        let slope = (bottom.x - top.x) / (bottom.y - top.y);
        for row in top.y as usize..bottom.y.min(EDGE - 1.0) as usize + 1 {
            let (upper, lower) = (top.y.max(row as f64), bottom.y.min(row as f64 + 1.0));
            let (a, b) = (top.x + (upper - top.y) * slope, top.x + (lower - top.y) * slope);
            let (left, right, height) = (a.min(b), a.max(b), (lower - upper) * sign);
            let (end, mut before) = (((right + 2.0).max(1.0) as usize).min(PIXELS), 0.0);
            self.ends[row / 4] = self.ends[row / 4].max(end);
            if right <= 0.0 {
                self.rows[row][0] += height;
                continue;
            }
            for column in (left as usize).min(PIXELS)..end {
                let share = share_right_of(column as f64 + 1.0 - right, column as f64 + 1.0 - left);
                self.rows[row][column] += (share - before) * height;
                before = share;
            }
        }
    }

    /// Writes what the regions so far cover, outside `hidden`.
    #[inline(always)]
    pub fn resolve(&self, coverage: &mut Coverage, hidden: Blocks) {
        let wanted = self.under.and_not(hidden);
        for (band, rows) in self.rows.chunks_exact(4).enumerate().filter(|(band, _)| self.ends[*band] > 0) {
            let (mut sums, mut keep) = ([0.0f64; 4], [1.0; 16]);
            for column in 0..SIDE {
                // Past the last edge, each block is like the one before.
                if column * 4 < self.ends[band] + 4 {
                    let mut winding = [0.0; 16];
                    for (lane, winding) in winding.iter_mut().enumerate() {
                        sums[lane / 4] += rows[lane / 4][column * 4 + lane % 4];
                        *winding = sums[lane / 4];
                    }
                    // Rounding hides the order of the sum. The odd offset keeps tidy areas clear of ties.
                    for (keep, winding) in keep.iter_mut().zip(winding) {
                        *keep = 1.0 - (winding.abs().min(1.0) * 4096.0 + 0.499_7).floor() as f32 / 4096.0;
                    }
                }
                let block = Block::new(column, band);
                if wanted.has(block) {
                    coverage.keep[block].0 = keep;
                    coverage.touched.add_if(block, keep != [1.0; 16]);
                }
            }
        }
    }
}

/// The share of a pixel that lies right of an edge which passes from `near` to `far` of its right side.
fn share_right_of(near: f64, far: f64) -> f64 {
    let (low, high) = (near.clamp(0.0, 1.0), far.clamp(0.0, 1.0));
    if far - near < 1e-12 {
        low
    } else {
        ((high - low) * (high + low) / 2.0 + (far.max(1.0) - near.max(1.0))) / (far - near)
    }
}
