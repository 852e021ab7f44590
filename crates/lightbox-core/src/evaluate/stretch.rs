//! Keeps a stroke's density when a pose stretches or squeezes it.
//!
//! Dabs stay where they were seeded, so a segment stretched `s` times has them `s` times as far apart.
//! Slight stretch is made up by flow alone. Beyond that, dabs halfway between the others fade in, until
//! at twice the length they are as strong as the rest; then dabs at the quarters do the same, and so on.

use std::ops::{Add, Mul};

use crate::brush::{Dabs, Walk};
use crate::document::Placed;

/// The stretch up to which flow alone makes up for it.
const FLOW_ONLY: f32 = 1.3;
/// At most `2^MOST_LEVELS` dabs stand where one did.
const MOST_LEVELS: u32 = 7;
/// And at most about this many in-fill dabs in one stroke.
const MOST_INFILL: usize = 1 << 21;

/// The flow at which one dab builds up as `count` dabs of `flow` do.
///
/// This is `1 - (1 - flow)^count` to second order, for a dab's mean coverage. Unlike that power it falls
/// smoothly to 0 at full flow. A result above 1 steepens the dab's edge; its alpha still stops at 1.
#[inline(always)]
pub fn thickened<T: Copy + Mul<Output = T> + Mul<f32, Output = T> + Add<f32, Output = T>>(
    flow: T,
    count: T,
) -> T {
    flow * count * ((count + -1.0) * flow * -0.4 + 1.0)
}

/// The density of each segment, and the in-fill dabs.
pub(super) fn make_up_for_stretch(walk: &Walk, points: &[Placed]) -> (Vec<f32>, Dabs) {
    let least = least_density(walk);
    let mut density = Vec::with_capacity(points.len());
    density.extend(points.windows(2).zip(&walk.lengths).map(|(pair, &length)| {
        let at_rest = length as f32 * (pair[0].width.abs() + pair[1].width.abs()) / 2.0;
        let stretch = (pair[0].position.distance_squared(pair[1].position) as f32).sqrt() / at_rest;
        if at_rest > 1e-6 { stretch.max(least) } else { 1.0 }
    }));
    density.push(1.0);
    let most_levels = (MOST_INFILL / walk.whole_count()).max(2).ilog2().min(MOST_LEVELS);
    let mut infill = Dabs::default();
    for (segment, density) in density.iter_mut().enumerate().filter(|(_, stretch)| **stretch > FLOW_ONLY) {
        let (mut levels, mut stretch) = (1, density.min((1 << most_levels) as f32));
        while stretch > 2.0 {
            (levels, stretch) = (levels + 1, stretch / 2.0);
        }
        let fade = ((stretch - FLOW_ONLY) / (2.0 - FLOW_ONLY)).max(0.0);
        *density = stretch - fade;
        for level in 1..=levels - u32::from(fade == 0.0) {
            let first = infill.count();
            walk.add_infill(segment, level, &mut infill);
            let count = if level == levels { fade } else { *density };
            infill.change_flow(first, |flow| thickened(flow, count));
        }
    }
    (density, infill)
}

/// Squeezed dabs pile up, and fade to match. Opaque ones that hardly overlap must not, or they turn grey.
fn least_density(walk: &Walk) -> f32 {
    let settings = &walk.brush.settings;
    let step_in_diameters = settings.spacing.max(0.5 / settings.size).max(1.0 / walk.whole_count() as f64);
    ((3.0 * step_in_diameters).min(1.0) * settings.flow) as f32
}
