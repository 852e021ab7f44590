//! Builds up the coverage of dabs.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::block::{Block, Blocks, Lanes, Plane, saturate};
use super::open::Open;
use super::place::PlacedRun;
use super::texture::sample;
use crate::look::{Capsule, Ink, Tip};

/// Keeps a long product clear of denormal numbers, which are slow. One minus this is still 1.
const NEXT_TO_NOTHING: f32 = 1e-10;

/// What the shapes of one coverage group have built up. Outside `touched` it is all as new.
pub(super) struct Coverage {
    pub touched: Blocks,
    /// The share of each pixel that is still bare.
    pub keep: Plane<Lanes>,
    pub sums: Plane<Sums>,
    work: Box<[Hit; BATCH * 256]>,
    /// The alpha of each dab of a run on one block.
    sampled: [Lanes; 16],
}

/// Sums over the dabs on a pixel, for the brushes that need them.
#[derive(Clone, Copy)]
pub(super) struct Sums {
    /// x and y in bind space, and 1, each times the dab's alpha.
    pub bind: [Lanes; 3],
    /// Red, green, blue and 1, each times the dab's alpha and priority.
    pub tint: [Lanes; 4],
    /// The strongest run, and the strongest once each is masked by its erasures. Taking each run apart means
    /// that where a stroke bends over its own erased part, neither part takes the other's mask.
    pub strongest: [Lanes; 2],
}

impl Sums {
    pub const NONE: Self =
        Self { bind: [Lanes::ZERO; 3], tint: [Lanes::ZERO; 4], strongest: [Lanes::ZERO; 2] };
}

/// The most runs that are stamped together.
pub(super) const BATCH: usize = 8;

/// Some runs of one stroke, and the blocks that each may reach.
pub(super) struct Batch<'a> {
    pub runs: &'a [PlacedRun; BATCH],
    pub blocks: &'a [Blocks],
    pub open: &'a Open,
}

/// A block, the place in the batch of a run that reaches it, and a bit for each dab that does.
type Hit = (Block, u8, u16);

#[inline(always)]
fn next_lane(lanes: &mut u32) -> usize {
    let lane = lanes.trailing_zeros() as usize & 15;
    *lanes &= *lanes - 1;
    lane
}

/// The share of each pixel that a disc leaves bare.
#[inline(always)]
fn disc<S: Simd>(run: &PlacedRun, lane: usize, dx: f32x16<S>, dy: f32x16<S>) -> f32x16<S> {
    ((dx * dx + dy * dy).sqrt() * run.slope.0[lane] + run.base.0[lane]).min(1.0).max(run.floor.0[lane])
}

impl Coverage {
    pub fn new() -> Self {
        Self {
            touched: Blocks::default(),
            keep: Plane::filled(Lanes::ONE),
            sums: Plane::filled(Sums::NONE),
            work: Box::new([(Block::new(0, 0), 0, 0); BATCH * 256]),
            sampled: [Lanes::ZERO; 16],
        }
    }

    /// Fills `work` and gives its length. Listing first, with no branch, lets the processor see where each block's
    /// dabs end long before it gets there.
    #[inline(always)]
    fn list<S: Simd>(&mut self, simd: S, batch: &Batch) -> usize {
        let (mut count, work) = (0, &mut *self.work);
        for (index, (run, &blocks)) in batch.runs.iter().zip(batch.blocks).enumerate() {
            for block in blocks {
                let lanes = batch.open.dabs_on(simd, run, block);
                work[count % (BATCH * 256)] = (block, index as u8, lanes as u16);
                count += usize::from(lanes != 0);
            }
        }
        count
    }

    /// Stamps discs of one colour, with no grain and no erasure.
    #[inline(always)]
    pub fn stamp_plain<S: Simd>(&mut self, simd: S, batch: &Batch) {
        let count = self.list(simd, batch);
        for &(block, run, lanes) in &self.work[..count] {
            let ([x, y], run) = (block.centers(simd), &batch.runs[usize::from(run) % BATCH]);
            let (mut keep, mut lanes) = (self.keep[block].load(simd), u32::from(lanes));
            self.touched.add_if(block, true);
            while lanes != 0 {
                let lane = next_lane(&mut lanes);
                keep *= disc(run, lane, x - run.x.0[lane], y - run.y.0[lane]);
            }
            self.keep[block].store(keep.max(NEXT_TO_NOTHING));
        }
    }

    /// Stamps any dabs. `erasures` is given, though perhaps empty, when any stroke of the group is masked.
    #[inline(always)]
    pub fn stamp_rich<S: Simd>(&mut self, simd: S, batch: &Batch, ink: &Ink, erasures: Option<&[Capsule]>) {
        let (zero, count) = (f32x16::splat(simd, 0.0), self.list(simd, batch));
        for &(block, run, lanes) in &self.work[..count] {
            let run = &batch.runs[usize::from(run) % BATCH];
            self.touched.add_if(block, true);
            let ([x, y], mut lanes) = (block.centers(simd), u32::from(lanes));
            if let Some(tip) = &ink.tip {
                // A loop of their own has registers enough to keep several samples under way.
                let mut lanes = lanes;
                while lanes != 0 {
                    let lane = next_lane(&mut lanes);
                    self.sampled[lane].store(image(
                        simd,
                        run,
                        lane,
                        tip,
                        x - run.x.0[lane],
                        y - run.y.0[lane],
                    ));
                }
            }
            let (mut keep, sums, mut own_bind) =
                (self.keep[block].load(simd), &mut self.sums[block], [zero; 3]);
            while lanes != 0 {
                let lane = next_lane(&mut lanes);
                let (dx, dy, detail) = (x - run.x.0[lane], y - run.y.0[lane], &run.details[lane]);
                let alpha = match &ink.tip {
                    Some(_) => self.sampled[lane].load(simd),
                    None if ink.shaped => ellipse(run, lane, ink, dx, dy),
                    None => 1.0 - disc(run, lane, dx, dy),
                };
                keep *= 1.0 - alpha;
                let [to_x, to_y] = detail.to_bind;
                own_bind[0] += (dx * to_x.x + detail.center.x + dy * to_x.y) * alpha;
                own_bind[1] += (dx * to_y.x + detail.center.y + dy * to_y.y) * alpha;
                own_bind[2] += alpha;
                if ink.tinted {
                    for (sum, channel) in sums.tint.iter_mut().zip(detail.tint) {
                        sum.store(sum.load(simd) + alpha * channel);
                    }
                }
            }
            self.keep[block].store(keep.max(NEXT_TO_NOTHING));
            if ink.grain.is_some() {
                for (sum, own) in sums.bind.iter_mut().zip(own_bind) {
                    sum.store(sum.load(simd) + own);
                }
            }
            if let Some(erasures) = erasures {
                let strength = own_bind[2].min(1.0);
                let left = strength * unerased(simd, erasures, own_bind, run.details[0].scale);
                for (strongest, own) in sums.strongest.iter_mut().zip([strength, left]) {
                    strongest.store(strongest.load(simd).max(own));
                }
            }
        }
    }
}

/// The alpha of a dab that has a tip.
#[inline(always)]
fn image<S: Simd>(
    simd: S,
    run: &PlacedRun,
    lane: usize,
    tip: &Tip,
    dx: f32x16<S>,
    dy: f32x16<S>,
) -> f32x16<S> {
    let ([along, across], mip) = (run.details[lane].to_dab, &tip.mips[run.details[lane].mip]);
    let x = dx * along.x + dy * along.y + (mip.width + 1) as f32 / 2.0;
    let y = dx * across.x + dy * across.y + (mip.height + 1) as f32 / 2.0;
    (sample(simd, mip, x, y) * (run.flow.0[lane] * (1.0 / 255.0))).min(1.0)
}

/// The alpha of a dab that is flattened.
#[inline(always)]
fn ellipse<S: Simd>(run: &PlacedRun, lane: usize, ink: &Ink, dx: f32x16<S>, dy: f32x16<S>) -> f32x16<S> {
    let ([along, across], radius) = (run.details[lane].to_dab, run.radius.0[lane]);
    let (u, v) = (dx * along.x + dy * along.y, dx * across.x + dy * across.y);
    // `level` is the radius of the ellipse through the pixel, and `step` how much it grows in one pixel.
    let (level, steep) = ((u * u + v * v + 1e-4).sqrt(), v * run.details[lane].flatness);
    let step = (u * u + steep * steep + 1e-4).sqrt() / level;
    let coverage = ((step * 0.5 + radius - level) / (step + radius * ink.softness))
        .min(run.reach.0[lane] - (dx * dx + dy * dy).sqrt());
    (saturate(coverage) * run.flow.0[lane]).min(1.0)
}

/// The share of a run's ink that erasures leave. `bind` is as in `Sums`; `scale` is pixels to a bind unit.
#[inline(always)]
fn unerased<S: Simd>(simd: S, erasures: &[Capsule], bind: [f32x16<S>; 3], scale: f32) -> f32x16<S> {
    let weight = bind[2].max(1e-20);
    let (x, y, inked) = (bind[0] / weight, bind[1] / weight, bind[2].simd_gt(0.0));
    let far = f32x16::splat(simd, f32::MAX);
    let least = [inked.select(x, far).reduce_min(), inked.select(y, far).reduce_min()];
    let most = [-inked.select(-x, far).reduce_min(), -inked.select(-y, far).reduce_min()];
    let mut erased = f32x16::splat(simd, 0.0);
    for capsule in erasures {
        let Capsule { start, along, stretch, bounds, .. } = *capsule;
        // Half a pixel of antialiasing, under the strongest squeeze, and some slack.
        let margin = 2.5 / scale;
        if (0..2).any(|axis| bounds[axis] - margin > most[axis] || bounds[axis + 2] + margin < least[axis]) {
            continue;
        }
        let (dx, dy) = (x - start[0], y - start[1]);
        let (dx, dy) = (dx * stretch[0] + dy * stretch[2], dx * stretch[1] + dy * stretch[3]);
        let t = saturate((dx * along[0] + dy * along[1]) * capsule.inverse_square);
        let (dx, dy) = (dx - t * along[0], dy - t * along[1]);
        let radius = (t * capsule.growth + capsule.radius) * scale;
        let inward = radius + radius.min(0.5) - (dx * dx + dy * dy).sqrt() * scale;
        erased = erased.max(inward / (radius * capsule.softness + 1.0));
    }
    1.0 - erased.min(1.0)
}
