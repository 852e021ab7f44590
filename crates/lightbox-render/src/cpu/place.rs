//! Puts a run of dabs where the pose and the view take them.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, f64x8};
use glam::{DVec2, Vec2};
use lightbox_core::brush::RUN;
use lightbox_core::evaluate::{Stamps, thickened};

use super::block::Lanes;
use crate::View;
use crate::look::{Ink, mip_level};
use crate::view::Lens;

/// A run of dabs in the pixels of one tile. A lane with no dab has no reach.
pub(super) struct PlacedRun {
    pub x: Lanes,
    pub y: Lanes,
    pub radius: Lanes,
    pub flow: Lanes,
    /// The distance from the centre at which a dab ends.
    pub reach: Lanes,
    /// A disc leaves bare `base + slope * distance` of a pixel, and no less than `floor`.
    pub base: Lanes,
    pub slope: Lanes,
    pub floor: Lanes,
    /// Filled in only for dabs that have details.
    pub details: [PlacedDetail; RUN],
    /// What `pose` hands to `place`: each place on the path, and the density there; and the width and, for scatter, the x
    /// and y of the turn at the control points before and after it.
    centers: [[f64; RUN]; 2],
    widths: [Lanes; 2],
    turns: [[Lanes; 2]; 2],
    density: Lanes,
}

#[derive(Clone, Copy, Default)]
pub(super) struct PlacedDetail {
    /// The dab's centre in bind space.
    pub center: Vec2,
    /// Dot products with these take an offset in pixels to bind space.
    pub to_bind: [Vec2; 2],
    /// And with these, to along the dab's width and along its height: in texels of a tip, or else as if it were round.
    pub to_dab: [Vec2; 2],
    /// One over its roundness.
    pub flatness: f32,
    /// Pixels to a unit of bind space.
    pub scale: f32,
    pub mip: usize,
    /// Red, green, blue and 1, each times the dab's priority.
    pub tint: [f32; 4],
}

impl PlacedRun {
    pub fn new() -> Self {
        let zero = Lanes::ZERO;
        let details = [PlacedDetail::default(); RUN];
        Self {
            x: zero,
            y: zero,
            radius: zero,
            flow: zero,
            reach: zero,
            slope: zero,
            floor: zero,
            base: zero,
            details,
            centers: [[0.0; RUN]; 2],
            widths: [zero; 2],
            turns: [[zero; 2]; 2],
            density: zero,
        }
    }

    /// The first of two steps. Taking it for several runs before the second lets the processor overlap their work.
    #[inline(always)]
    pub fn pose(&mut self, stamps: &Stamps, run: usize) {
        let (dabs, places, at_density) = stamps.run(run);
        let (dabs, offsets) = dabs.run(places.start / RUN);
        let (points, last) =
            (&*stamps.points, stamps.points.len().checked_sub(1).expect("a stroke has a point"));
        let density = &stamps.density[..=last];
        for lane in 0..RUN {
            let segment = last.min(dabs.segment[lane] as usize);
            let (from, to) = (&points[segment], &points[last.min(segment + 1)]);
            let center = from.position + (to.position - from.position) * dabs.t[lane];
            (self.centers[0][lane], self.centers[1][lane]) = (center.x, center.y);
            (self.widths[0].0[lane], self.widths[1].0[lane]) = (from.width, to.width);
            self.density.0[lane] = density[segment];
            if offsets.is_some() {
                (self.turns[0][0].0[lane], self.turns[0][1].0[lane]) = (from.turn.x, to.turn.x);
                (self.turns[1][0].0[lane], self.turns[1][1].0[lane]) = (from.turn.y, to.turn.y);
            }
        }
        if !at_density {
            self.density = Lanes::ONE;
        }
    }

    #[inline(always)]
    pub fn place<S: Simd>(
        &mut self,
        simd: S,
        stamps: &Stamps,
        run: usize,
        ink: &Ink,
        (view, lens): (&View, &Lens),
        corner: DVec2,
    ) {
        let ((radii, margin), transform) =
            (ink.tip.as_ref().map_or((1.0, 0.5), |tip| (tip.reach, 2.0)), view.transform);
        let (dabs, places, _) = stamps.run(run);
        let (dabs, offsets) = dabs.run(places.start / RUN);
        let ([mut x, mut next_x], [mut y, mut next_y]) =
            (halves(simd, &self.centers[0]), halves(simd, &self.centers[1]));
        let ([first, second], [before, after]) =
            (halves(simd, &dabs.t), [self.widths[0].load(simd), self.widths[1].load(simd)]);
        let t = simd.narrow_f64x8(first, second);
        let width = before.abs() + (after.abs() - before.abs()) * t;
        if let Some([along, across]) = offsets {
            let (cos, sin) =
                (between(simd, &self.turns[0], t) * width, between(simd, &self.turns[1], t) * width);
            let (along, across) = (
                f32x16::load_array_ref(simd, along),
                f32x16::load_array_ref(simd, across) * f32x16::splat(simd, 1.0).copysign(before),
            );
            let (right, down) = (
                simd.widen_f32x16(cos * along - sin * across),
                simd.widen_f32x16(sin * along + cos * across),
            );
            (x, next_x, y, next_y) = (x + right.0, next_x + right.1, y + down.0, next_y + down.1);
        }
        for (axis, placed) in [&mut self.x, &mut self.y].into_iter().enumerate() {
            let [across, down, shift] =
                [transform.x_axis[axis], transform.y_axis[axis], transform.translation[axis]];
            let (first, second) = (x * across + y * down, next_x * across + next_y * down);
            placed.store(
                simd.narrow_f64x8(snap(first, shift, corner[axis]), snap(second, shift, corner[axis])),
            );
        }
        let radius = f32x16::load_array_ref(simd, &dabs.radius) * width * lens.scale.abs();
        // A dab under a pixel wide fades, since it cannot shrink.
        let flow = thickened(f32x16::load_array_ref(simd, &dabs.flow), self.density.load(simd))
            * (radius * 2.5).min(1.0);
        let reach = radius.simd_gt(0.0).select(radius * radii + margin, f32x16::splat(simd, 0.0));
        let slope = flow / (radius * ink.softness + 1.0);
        self.radius.store(radius);
        self.flow.store(flow);
        self.reach.store(reach);
        self.slope.store(slope);
        self.floor.store(1.0 - flow.min(1.0));
        // A hair high, so that rounding leaves no ink beyond the reach.
        self.base.store(1.000_001 - reach * slope * 0.999_999);
        if stamps.walk.has_details() {
            self.place_details(stamps, run, ink, lens);
        }
    }

    #[inline(always)]
    fn place_details(&mut self, stamps: &Stamps, run: usize, ink: &Ink, lens: &Lens) {
        let ((dabs, places, _), points, last) = (stamps.run(run), &*stamps.points, stamps.points.len() - 1);
        for (lane, (dab, detail)) in
            dabs.among(places.clone()).zip(&dabs.details[places]).enumerate().take(RUN)
        {
            let (from, placed, radius) =
                (&points[dab.segment as usize], &mut self.details[lane], self.radius.0[lane]);
            let here = from.toward(&points[last.min(dab.segment as usize + 1)], dab.t);
            let (turn, width) = (lens.turn(here.turn), here.width * lens.scale);
            let (side, scale) = (1f32.copysign(width), width.abs().max(1e-6));
            let (x, undo) = (turn * scale.recip(), stamps.unstretch[dab.segment as usize]);
            let y = x.perp() * side;
            (placed.center, placed.scale) = (detail.center, scale);
            placed.to_bind = [x * undo.x_axis.x + y * undo.y_axis.x, x * undo.x_axis.y + y * undo.y_axis.y];
            if ink.tinted {
                placed.tint = (detail.color.to_unit().with_w(1.0) * detail.priority).into();
            }
            if !ink.shaped {
                continue;
            }
            // No dab is thinner than half a pixel; one that would be fades instead.
            placed.flatness = at_most(detail.roundness.recip(), (radius * 4.0).max(1.0));
            self.flow.0[lane] *= detail.roundness * placed.flatness;
            let axis = turn * detail.axis.x + turn.perp() * (detail.axis.y * side);
            placed.to_dab = [axis, axis.perp() * (side * placed.flatness)];
            if let Some(tip) = &ink.tip {
                placed.mip =
                    mip_level(dab.radius * (from.width * lens.scale).abs() * tip.texel, tip.mips.len());
                let (finest, mip) = (&tip.mips[0], &tip.mips[placed.mip]);
                let texels = Vec2::new(mip.width as f32, mip.height as f32)
                    / (Vec2::new(finest.width as f32, finest.height as f32) * (radius * tip.texel));
                placed.to_dab = [placed.to_dab[0] * texels.x, placed.to_dab[1] * texels.y];
                self.reach.0[lane] = at_most(self.reach.0[lane], radius * mip.extent * 1.001);
            }
        }
    }
}

#[inline(always)]
fn halves<S: Simd>(simd: S, all: &[f64; RUN]) -> [f64x8<S>; 2] {
    [f64x8::load_array_ref(simd, &all.as_chunks().0[0]), f64x8::load_array_ref(simd, &all.as_chunks().0[1])]
}

#[inline(always)]
fn between<S: Simd>(simd: S, [from, to]: &[Lanes; 2], t: f32x16<S>) -> f32x16<S> {
    from.load(simd) + (to.load(simd) - from.load(simd)) * t
}

#[inline(always)]
fn at_most(value: f32, most: f32) -> f32 {
    if value < most { value } else { most }
}

/// Shifts a coordinate into the picture and takes it from the corner of a tile.
///
/// It is rounded to 1/4096 px, so that offsets within a tile are exact in f32, and a move by whole pixels or a quarter
/// turn gives the same pixels. A first, far finer rounding removes the noise of f64 that would decide ties.
#[inline(always)]
fn snap<S: Simd>(coordinate: f64x8<S>, shift: f64, corner: f64) -> f64x8<S> {
    const FINE: f64 = (3u64 << 25) as f64;
    const COARSE: f64 = (3u64 << 39) as f64;
    coordinate + (shift + FINE) + (COARSE - FINE) - (COARSE + corner)
}
