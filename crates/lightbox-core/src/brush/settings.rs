//! The numbers of a brush, described in one table.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Curves;
use crate::document::{is_default, is_one, one};
use crate::{Invalid, limits};

/// What a dab's angle is measured from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Aim {
    /// The canvas's x axis, as it lies in the bind pose.
    #[default]
    Fixed,
    /// The direction of the stroke.
    Path,
    /// The direction in which the pen leans.
    Tilt,
}

/// One number of a brush: its name in scripts, its range, and the way to it.
pub struct Setting {
    pub name: &'static str,
    pub range: RangeInclusive<f64>,
    pub get: fn(&BrushSettings) -> f64,
    pub get_mut: fn(&mut BrushSettings) -> &mut f64,
}

/// The numbers and curves of a brush.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct BrushSettings {
    /// The diameter at full pressure, in pixels.
    pub size: f64,
    /// The step between dabs, as a share of the current diameter (of its height, if flattened). A step is at least 0.5 px.
    #[serde(default = "default_spacing")]
    pub spacing: f64,
    /// The share of the radius that is solid. An image tip ignores it.
    #[serde(default = "default_hardness")]
    pub hardness: f64,
    /// The alpha of each dab.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub flow: f64,
    /// The most that the whole stroke covers.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub opacity: f64,
    /// The height of a dab as a share of its width.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub roundness: f64,
    /// The direction of a dab's width, in degrees from its aim.
    #[serde(default, skip_serializing_if = "is_default")]
    pub angle: f64,
    /// The width of the spread of dabs about the path, in sizes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scatter: f64,
    /// The most that a dab shrinks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub size_jitter: f64,
    /// The most that a dab fades.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flow_jitter: f64,
    /// The most that a dab turns either way, in degrees.
    #[serde(default, skip_serializing_if = "is_default")]
    pub angle_jitter: f64,
    /// The most that a dab's hue shifts either way, in degrees.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hue_jitter: f64,
    /// The most that a dab's saturation shifts either way.
    #[serde(default, skip_serializing_if = "is_default")]
    pub saturation_jitter: f64,
    /// The most that a dab's value shifts either way.
    #[serde(default, skip_serializing_if = "is_default")]
    pub value_jitter: f64,
    /// How much the paper shows through.
    #[serde(default, skip_serializing_if = "is_default")]
    pub grain: f64,
    /// The width of one texel of the paper, in pixels.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub grain_size: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub aim: Aim,
    #[serde(default, skip_serializing_if = "is_default")]
    pub curves: Curves,
}

fn default_spacing() -> f64 {
    0.1
}

fn default_hardness() -> f64 {
    0.9
}

macro_rules! setting {
    ($field:ident, $name:literal, $range:expr) => {
        Setting { name: $name, range: $range, get: |brush| brush.$field, get_mut: |brush| &mut brush.$field }
    };
}

pub const SETTINGS: &[Setting] = &[
    setting!(size, "size", 0.01..=limits::BRUSH_SIZE),
    setting!(spacing, "spacing", 0.0..=100.0),
    setting!(hardness, "hardness", 0.0..=1.0),
    setting!(flow, "flow", 0.0..=1.0),
    setting!(opacity, "opacity", 0.0..=1.0),
    setting!(roundness, "roundness", 0.01..=1.0),
    setting!(angle, "angle", -360.0..=360.0),
    setting!(scatter, "scatter", 0.0..=100.0),
    setting!(size_jitter, "sizeJitter", 0.0..=1.0),
    setting!(flow_jitter, "flowJitter", 0.0..=1.0),
    setting!(angle_jitter, "angleJitter", 0.0..=360.0),
    setting!(hue_jitter, "hueJitter", 0.0..=180.0),
    setting!(saturation_jitter, "saturationJitter", 0.0..=1.0),
    setting!(value_jitter, "valueJitter", 0.0..=1.0),
    setting!(grain, "grain", 0.0..=1.0),
    setting!(grain_size, "grainSize", 0.1..=64.0),
];

impl BrushSettings {
    /// A plain round brush of this diameter.
    pub fn round(size: f64) -> Self {
        Self {
            size,
            spacing: default_spacing(),
            hardness: default_hardness(),
            flow: 1.0,
            opacity: 1.0,
            roundness: 1.0,
            angle: 0.0,
            scatter: 0.0,
            size_jitter: 0.0,
            flow_jitter: 0.0,
            angle_jitter: 0.0,
            hue_jitter: 0.0,
            saturation_jitter: 0.0,
            value_jitter: 0.0,
            grain: 0.0,
            grain_size: 1.0,
            aim: Aim::Fixed,
            curves: Curves::default(),
        }
    }

    pub fn check(&self) -> Result<(), Invalid> {
        for setting in SETTINGS {
            Invalid::outside(setting.range.clone(), setting.name, (setting.get)(self))?;
        }
        self.curves.check().map_err(|error| error.within("curves"))
    }

    #[inline]
    pub(super) fn roundness_at(&self, pressure: f64, tilt: f64) -> f64 {
        (self.roundness * self.curves.roundness.factor(pressure, tilt)).clamp(0.01, 1.0)
    }

    /// The greatest diameter that any pressure and tilt give.
    pub(crate) fn widest(&self) -> f64 {
        let most = |curve: &Option<super::Curve>| {
            curve.as_ref().map_or(1.0, |curve| curve.0.iter().map(|point| point[1]).fold(0.0, f64::max))
        };
        self.size * most(&self.curves.size.pressure) * most(&self.curves.size.tilt)
    }

    /// The diameter before jitter, in pixels. `tilt` runs from 0 (upright) to 1 (flat).
    #[inline]
    pub fn diameter(&self, pressure: f64, tilt: f64) -> f64 {
        self.size * self.curves.size.outputs(pressure, tilt, [pressure, 1.0]).iter().product::<f64>()
    }
}
