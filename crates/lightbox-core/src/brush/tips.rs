//! Tips for the built-in presets.

use std::sync::Arc;

use glam::DVec2;

use super::Texture;
use super::noise::Noise;
use crate::geometry::turn;

const SIDE: u32 = 96;

/// `coverage` takes a point from -1 to 1 each way.
fn tip(coverage: impl Fn(DVec2) -> f64) -> Arc<Texture> {
    let point =
        |at: u32| (DVec2::new(f64::from(at % SIDE), f64::from(at / SIDE)) + 0.5) / f64::from(SIDE / 2) - 1.0;
    let texels = (0..SIDE * SIDE).map(|at| (coverage(point(at)).clamp(0.0, 1.0) * 255.0).round() as u8);
    Arc::new(Texture::new(SIDE, SIDE, texels.collect()).expect("the tip's size matches its texels"))
}

/// `count` dots strewn over a disc, with radii between `least` and `most` and varied strength.
fn dots(count: u32, least: f64, most: f64, faintest: f64) -> Arc<Texture> {
    let dot = |index: u32| {
        let noise = Noise::of(&[f64::from(index), f64::from(count)]);
        let radius = least + (most - least) * noise.unit(0) * noise.unit(0);
        (
            turn(noise.unit(1) * 360.0) * noise.unit(2).sqrt() * (1.0 - radius),
            radius,
            faintest + (1.0 - faintest) * noise.unit(3),
        )
    };
    let dots: Vec<_> = (0..count).map(dot).collect();
    let under = |point: DVec2, &(center, radius, strength): &(DVec2, f64, f64)| {
        ((radius - point.distance(center)) * f64::from(SIDE / 2) + 0.5).clamp(0.0, 1.0) * strength
    };
    tip(|point| dots.iter().map(|dot| under(point, dot)).fold(0.0, f64::max))
}

/// The ends of a few stiff hairs.
pub fn bristles() -> Arc<Texture> {
    dots(46, 0.025, 0.075, 0.25)
}

/// The face of a broken stick: solid in the middle and crumbling at the rim.
pub fn crumbs() -> Arc<Texture> {
    dots(130, 0.04, 0.22, 0.35)
}

/// A rounded square: the end of a felt nib, or of a stick of chalk.
pub fn block() -> Arc<Texture> {
    tip(|point| (0.3 - (point.abs() - 0.68).max(DVec2::ZERO).length()) * f64::from(SIDE / 2))
}
