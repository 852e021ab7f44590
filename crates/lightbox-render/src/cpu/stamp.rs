//! Builds up the coverage of dabs.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::block::{Block, Blocks, Lanes, Plane, saturate};
use super::place::PlacedRun;
use super::texture::sample;
use crate::look::{Capsule, Ink};

/// Keeps a long product clear of denormal numbers, which are slow. One minus this is still 1.
const NEXT_TO_NOTHING: f32 = 1e-10;

/// What the shapes of one coverage group have built up. Outside `touched` it is all as new.
pub(super) struct Coverage {
    pub touched: Blocks,
    /// The share of each pixel that is still bare.
    pub keep: Plane<Lanes>,
    pub sums: Plane<Sums>,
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

/// One bit for each dab that reaches a pixel centre of the block.
#[inline(always)]
fn dabs_on<S: Simd>(simd: S, run: &PlacedRun, block: Block) -> u32 {
    let (x, y) = block.corner();
    let dx = ((run.x.load(simd) - (x as i32 + 2) as f32).abs() - 1.5).max(0.0);
    let dy = ((run.y.load(simd) - (y as i32 + 2) as f32).abs() - 1.5).max(0.0);
    let reach = run.reach.load(simd);
    (dx * dx + dy * dy).simd_lt(reach * reach).to_bitmask() as u32
}

#[inline(always)]
fn next_lane(lanes: &mut u32) -> usize {
    let lane = lanes.trailing_zeros() as usize & 15;
    *lanes &= *lanes - 1;
    lane
}

#[inline(always)]
fn disc<S: Simd>(run: &PlacedRun, lane: usize, dx: f32x16<S>, dy: f32x16<S>) -> f32x16<S> {
    let inward = run.reach.0[lane] - (dx * dx + dy * dy).sqrt();
    (inward * run.slope.0[lane]).max(0.0).min(run.peak.0[lane])
}

impl Coverage {
    pub fn new() -> Self {
        Self { touched: Blocks::default(), keep: Plane::filled(Lanes::ONE), sums: Plane::filled(Sums::NONE) }
    }

    /// Stamps discs of one colour, with no grain and no erasure.
    #[inline(always)]
    pub fn stamp_plain<S: Simd>(&mut self, simd: S, run: &PlacedRun, blocks: Blocks) {
        for block in blocks {
            let mut lanes = dabs_on(simd, run, block);
            if lanes == 0 {
                continue;
            }
            self.touched.add_if(block, true);
            let [x, y] = block.centers(simd);
            let mut keep = self.keep[block].load(simd);
            while lanes != 0 {
                let lane = next_lane(&mut lanes);
                keep *= 1.0 - disc(run, lane, x - run.x.0[lane], y - run.y.0[lane]);
            }
            self.keep[block].store(keep.max(NEXT_TO_NOTHING));
        }
    }

    /// Stamps any dabs. `erasures` is given, though perhaps empty, when any stroke of the group is masked.
    #[inline(always)]
    pub fn stamp_rich<S: Simd>(
        &mut self,
        simd: S,
        run: &PlacedRun,
        blocks: Blocks,
        ink: &Ink,
        erasures: Option<&[Capsule]>,
    ) {
        let zero = f32x16::splat(simd, 0.0);
        for block in blocks {
            let mut lanes = dabs_on(simd, run, block);
            if lanes == 0 {
                continue;
            }
            self.touched.add_if(block, true);
            let [x, y] = block.centers(simd);
            let (mut keep, sums, mut own_bind) =
                (self.keep[block].load(simd), &mut self.sums[block], [zero; 3]);
            while lanes != 0 {
                let lane = next_lane(&mut lanes);
                let (dx, dy, detail) = (x - run.x.0[lane], y - run.y.0[lane], &run.details[lane]);
                let alpha =
                    if ink.shaped { shaped(simd, run, lane, ink, dx, dy) } else { disc(run, lane, dx, dy) };
                keep *= 1.0 - alpha;
                if ink.grain.is_some() || erasures.is_some() {
                    let [to_x, to_y] = detail.to_bind;
                    let bind = [
                        (dx * to_x.x + dy * to_x.y + detail.center.x) * alpha,
                        (dx * to_y.x + dy * to_y.y + detail.center.y) * alpha,
                        alpha,
                    ];
                    for ((sum, own), term) in sums.bind.iter_mut().zip(&mut own_bind).zip(bind) {
                        sum.store(sum.load(simd) + term);
                        *own += term;
                    }
                }
                if ink.tinted {
                    for (sum, channel) in sums.tint.iter_mut().zip(detail.tint) {
                        sum.store(sum.load(simd) + alpha * channel);
                    }
                }
            }
            self.keep[block].store(keep.max(NEXT_TO_NOTHING));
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

/// The alpha of a dab that is an ellipse or an image.
#[inline(always)]
fn shaped<S: Simd>(
    simd: S,
    run: &PlacedRun,
    lane: usize,
    ink: &Ink,
    dx: f32x16<S>,
    dy: f32x16<S>,
) -> f32x16<S> {
    let (detail, radius, reach) = (&run.details[lane], run.radius.0[lane], run.reach.0[lane]);
    // No dab is thinner than half a pixel; one that would be fades instead.
    let roundness = detail.roundness.max((0.25 / radius).min(1.0));
    let flow = run.flow.0[lane] * (detail.roundness / roundness);
    let [along, across] = detail.to_dab;
    let (u, v) = (dx * along.x + dy * along.y, (dx * across.x + dy * across.y) * roundness.recip());
    let squared = dx * dx + dy * dy;
    let coverage = if let Some(tip) = &ink.tip {
        let per_texel = (radius * tip.texel).recip();
        let (width, height) = (tip.mips[0].width as f32, tip.mips[0].height as f32);
        let value = sample(
            simd,
            &tip.mips[detail.mip],
            u * (per_texel / width) + 0.5,
            v * (per_texel / height) + 0.5,
        );
        squared.simd_lt(reach * reach).select(value, f32x16::splat(simd, 0.0))
    } else {
        // `level` is the radius of the ellipse through the pixel, and `step` how much it grows in one pixel.
        let (level, steep) = ((u * u + v * v + 1e-4).sqrt(), v * roundness.recip());
        let step = (u * u + steep * steep + 1e-4).sqrt() / level;
        ((step * 0.5 + radius - level) / (step + radius * ink.softness)).min(reach - squared.sqrt())
    };
    (saturate(coverage) * flow).min(1.0)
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
