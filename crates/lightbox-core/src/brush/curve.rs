//! Curves by which the pen's pressure and tilt steer a brush.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Invalid;
use crate::geometry::lerp;

/// `[input, output]` points with rising inputs from 0 to 1, joined by straight lines and level beyond
/// the ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Curve(pub Vec<[f64; 2]>);

impl Curve {
    pub fn at(&self, input: f64) -> f64 {
        let points = &self.0;
        let after = points.partition_point(|point| point[0] <= input);
        match (after.checked_sub(1).map(|before| points[before]), points.get(after)) {
            (Some([x0, y0]), Some(&[x1, y1])) => lerp(y0, y1, (input - x0) / (x1 - x0)),
            (Some([_, output]), None) | (None, Some(&[_, output])) => output,
            (None, None) => 1.0,
        }
    }

    /// Checks the inputs, and that the outputs lie from `least` to `most`.
    pub fn check(&self, least: f64, most: f64) -> Result<(), Invalid> {
        Invalid::unless(!self.0.is_empty(), "", "a curve needs at least one point")?;
        Invalid::in_each("", &self.0, |&[input, output]| {
            Invalid::outside(0.0..=1.0, "[0]", input)?;
            Invalid::outside(least..=most, "[1]", output)
        })?;
        Invalid::unless(self.0.is_sorted_by(|a, b| a[0] < b[0]), "", "the inputs must rise")
    }
}

/// The curves that steer one setting.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PenCurves {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pressure: Option<Curve>,
    /// The input is 0 for an upright pen and 1 for one that lies flat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tilt: Option<Curve>,
}

impl PenCurves {
    pub fn is_empty(&self) -> bool {
        self.pressure.is_none() && self.tilt.is_none()
    }

    /// The outputs for pressure and tilt, with `neutral` standing in for a missing curve.
    #[inline]
    pub(super) fn outputs(&self, pressure: f64, tilt: f64, neutral: [f64; 2]) -> [f64; 2] {
        [
            self.pressure.as_ref().map_or(neutral[0], |curve| curve.at(pressure)),
            self.tilt.as_ref().map_or(neutral[1], |curve| curve.at(tilt)),
        ]
    }

    #[inline]
    pub(super) fn factor(&self, pressure: f64, tilt: f64) -> f64 {
        self.outputs(pressure, tilt, [1.0; 2]).iter().product()
    }
}

/// Each output multiplies its setting, but for `angle`, where it adds degrees.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Curves {
    /// With no pressure curve, pressure scales the size linearly.
    #[serde(skip_serializing_if = "PenCurves::is_empty")]
    pub size: PenCurves,
    #[serde(skip_serializing_if = "PenCurves::is_empty")]
    pub flow: PenCurves,
    #[serde(skip_serializing_if = "PenCurves::is_empty")]
    pub roundness: PenCurves,
    #[serde(skip_serializing_if = "PenCurves::is_empty")]
    pub scatter: PenCurves,
    #[serde(skip_serializing_if = "PenCurves::is_empty")]
    pub angle: PenCurves,
}

impl Curves {
    pub(super) fn check(&self) -> Result<(), Invalid> {
        let ranges = [
            ("size", &self.size, 0.0, 8.0),
            ("flow", &self.flow, 0.0, 8.0),
            ("roundness", &self.roundness, 0.0, 8.0),
            ("scatter", &self.scatter, 0.0, 8.0),
            ("angle", &self.angle, -360.0, 360.0),
        ];
        for (setting, curves, least, most) in ranges {
            for (input, curve) in [("pressure", &curves.pressure), ("tilt", &curves.tilt)] {
                if let Some(curve) = curve {
                    curve.check(least, most).map_err(|error| error.within(input).within(setting))?;
                }
            }
        }
        Ok(())
    }
}
