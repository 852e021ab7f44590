use glam::{DMat2, DVec2};
use serde::{Deserialize, Serialize};

/// A scale along one direction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stretch {
    /// A unit vector.
    pub along: DVec2,
    pub factor: f64,
}

impl Stretch {
    pub const NONE: Self = Self { along: DVec2::X, factor: 1.0 };
    /// Beyond these, undoing a stretch would magnify small errors.
    pub const FACTORS: (f64, f64) = (0.25, 128.0);

    /// The stretch of a `step` that is now `length` long. Rounding errors count as none.
    pub fn of(step: DVec2, length: f64) -> Self {
        let factor = length / step.length();
        match step.try_normalize() {
            Some(along) if step.length() > 1e-6 && (factor - 1.0).abs() > 1e-5 => {
                Self { along, factor: factor.max(Self::FACTORS.0).min(Self::FACTORS.1) }
            }
            _ => Self::NONE,
        }
    }

    pub fn inverse(self) -> Self {
        Self { factor: self.factor.recip(), ..self }
    }

    pub fn matrix(self) -> DMat2 {
        let more = self.along * (self.factor - 1.0);
        DMat2::IDENTITY + DMat2::from_cols(more * self.along.x, more * self.along.y)
    }
}

impl Default for Stretch {
    fn default() -> Self {
        Self::NONE
    }
}
