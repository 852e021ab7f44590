//! Puts a run of dabs where the pose and the view take them.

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
        }
    }

    #[inline(always)]
    pub fn place(
        &mut self,
        stamps: &Stamps,
        run: usize,
        ink: &Ink,
        (view, lens): (&View, &Lens),
        corner: DVec2,
    ) {
        let (dabs, details, at_density) = stamps.run(run);
        let (points, last) = (&*stamps.points, stamps.points.len() - 1);
        let scatters = stamps.walk.brush.settings.scatter > 0.0;
        let (mut centers, mut density) = ([DVec2::ZERO; RUN], [1.0; RUN]);
        self.radius = Lanes::ZERO;
        for (lane, dab) in dabs.iter().enumerate().take(RUN) {
            let segment = dab.segment as usize;
            let (from, to, t) = (&points[segment], &points[last.min(segment + 1)], dab.t as f32);
            let width = from.width.abs() + (to.width.abs() - from.width.abs()) * t;
            centers[lane] = from.position + (to.position - from.position) * dab.t;
            self.radius.0[lane] = dab.radius * width;
            self.flow.0[lane] = dab.flow;
            density[lane] = stamps.density[segment];
            if scatters {
                let turn = (from.turn + (to.turn - from.turn) * t) * width;
                centers[lane] += (turn * dab.offset.x
                    + turn.perp() * (dab.offset.y * 1f32.copysign(from.width)))
                .as_dvec2();
            }
        }
        if !at_density {
            density = [1.0; RUN];
        }
        let (radii, margin) = ink.tip.as_ref().map_or((1.0, 0.5), |tip| (tip.reach, 2.0));
        for (lane, center) in centers.into_iter().enumerate() {
            let center = view.transform.transform_point2(center);
            self.x.0[lane] = (snap(center.x) - corner.x) as f32;
            self.y.0[lane] = (snap(center.y) - corner.y) as f32;
        }
        for (lane, density) in density.into_iter().enumerate() {
            let radius = self.radius.0[lane] * lens.scale.abs();
            // A dab under a pixel wide fades, since it cannot shrink.
            let flow = thickened(self.flow.0[lane], density) * at_most(radius * 2.5, 1.0);
            self.radius.0[lane] = radius;
            self.flow.0[lane] = flow;
            self.reach.0[lane] = if radius > 0.0 { radius * radii + margin } else { 0.0 };
            self.slope.0[lane] = flow / (radius * ink.softness + 1.0);
            self.floor.0[lane] = 1.0 - at_most(flow, 1.0);
            // A hair high, so that rounding leaves no ink beyond the reach.
            self.base.0[lane] = 1.000_001 - self.reach.0[lane] * self.slope.0[lane] * 0.999_999;
        }
        for (lane, (dab, detail)) in dabs.iter().zip(details).enumerate().take(RUN) {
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
fn at_most(value: f32, most: f32) -> f32 {
    if value < most { value } else { most }
}

/// Rounds to 1/4096 px, so that offsets within a tile are exact in f32, and a move by whole pixels or a quarter
/// turn gives the same pixels. A first, far finer rounding removes the noise of f64 that would decide ties.
#[inline(always)]
fn snap(coordinate: f64) -> f64 {
    const FINE: f64 = (3u64 << 25) as f64;
    const COARSE: f64 = (3u64 << 39) as f64;
    coordinate + FINE - FINE + COARSE - COARSE
}
