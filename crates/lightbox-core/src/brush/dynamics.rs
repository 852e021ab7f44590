//! What one dab looks like: the brush's settings, steered by the pen and varied by seeded jitter.

use glam::{DVec2, Vec2, Vec3};

use super::noise::Noise;
use super::{Aim, Brush};
use crate::Color;
use crate::document::PenPoint;
use crate::geometry::turn;

/// One stamp of the brush, tied to a place between two control points of its stroke.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dab {
    /// How far the dab lies from control point `segment` toward the next.
    pub t: f64,
    pub segment: u32,
    pub radius: f32,
    /// Scatter, in bind space.
    pub offset: Vec2,
    pub flow: f32,
}

/// What a dab needs when it is more than a disc of one colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DabDetail {
    /// The dab's centre in bind space, where grain and erasures are looked up.
    pub center: Vec2,
    /// The direction of its width in bind space.
    pub axis: Vec2,
    pub roundness: f32,
    pub color: Color,
    /// Overlapping dabs mix their colours in proportion to alpha times this. It ranges widely, so one
    /// dab usually wins, and the mix does not depend on the order of stamping.
    pub priority: f32,
}

/// The noise channels. Saved documents depend on these numbers.
enum Channel {
    ScatterX,
    ScatterY,
    Size,
    Flow,
    Angle,
    Hue,
    Saturation,
    Value,
    Priority,
}

/// The brush as it touches the paper at one place.
pub(super) struct Touch<'a> {
    brush: &'a Brush,
    pen: PenPoint,
    noise: Noise,
}

impl<'a> Touch<'a> {
    /// `arc` tells apart the dabs of a path that passes one point twice.
    pub fn new(brush: &'a Brush, pen: PenPoint, arc: f64) -> Self {
        Self { brush, pen, noise: Noise::of(&[pen.position.x, pen.position.y, arc]) }
    }

    pub fn dab(&self, segment: usize, t: f64) -> Dab {
        let (settings, pressure, tilt) = (&self.brush.settings, self.pen.pressure, self.pen.lean());
        let less = |jitter: f64, channel: Channel| 1.0 - jitter * self.noise.unit(channel as u64);
        let flow = (settings.flow * settings.curves.flow.factor(pressure, tilt)).min(1.0);
        Dab {
            t,
            segment: segment as u32,
            radius: (settings.diameter(pressure, tilt) / 2.0 * less(settings.size_jitter, Channel::Size))
                as f32,
            offset: self.scatter().as_vec2(),
            flow: (flow * less(settings.flow_jitter, Channel::Flow)) as f32,
        }
    }

    /// `heading` is the direction of the path, of any length.
    pub fn detail(&self, heading: DVec2, color: Color) -> DabDetail {
        let (settings, pressure, tilt) = (&self.brush.settings, self.pen.pressure, self.pen.lean());
        let shift = |jitter: f64, channel: Channel| jitter * self.noise.signed(channel as u64);
        let aim = match settings.aim {
            Aim::Fixed => DVec2::X,
            Aim::Path => heading,
            Aim::Tilt => self.pen.tilt,
        };
        let steered: f64 = settings.curves.angle.outputs(pressure, tilt, [0.0; 2]).iter().sum();
        let angle = settings.angle + steered + shift(settings.angle_jitter, Channel::Angle);
        let mut detail = DabDetail {
            center: (self.pen.position + self.scatter()).as_vec2(),
            axis: aim.try_normalize().unwrap_or(DVec2::X).rotate(turn(angle)).as_vec2(),
            roundness: settings.roundness_at(pressure, tilt) as f32,
            color,
            priority: 1.0,
        };
        if self.brush.is_tinted() {
            let jitter = Vec3::new(
                shift(settings.hue_jitter / 360.0, Channel::Hue) as f32,
                shift(settings.saturation_jitter, Channel::Saturation) as f32,
                shift(settings.value_jitter, Channel::Value) as f32,
            );
            detail.color = Color::from_hsv(color.to_hsv() + jitter);
            detail.priority = libm::exp2(6.0 * self.noise.unit(Channel::Priority as u64)) as f32;
        }
        detail
    }

    fn scatter(&self) -> DVec2 {
        let settings = &self.brush.settings;
        if settings.scatter == 0.0 {
            return DVec2::ZERO;
        }
        let spread = settings.scatter * settings.curves.scatter.factor(self.pen.pressure, self.pen.lean());
        let [x, y] = [Channel::ScatterX, Channel::ScatterY].map(|channel| self.noise.signed(channel as u64));
        DVec2::new(x, y) * (spread * settings.size / 2.0)
    }
}
