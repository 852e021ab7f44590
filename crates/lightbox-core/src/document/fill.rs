use std::sync::Arc;

use glam::{DAffine2, DVec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::geometry::contour::Contour;
use crate::{Color, Invalid};

/// A painted region. It is stored geometry, never recomputed from the lines round it.
#[derive(Clone, Debug, PartialEq)]
pub struct Fill {
    /// Filled by the nonzero rule, with holes running against their outlines, so that a part which
    /// bends over another stays filled.
    pub contours: Arc<[Contour]>,
    pub paint: Paint,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Paint {
    Flat(Color),
    Gradient(Arc<Gradient>),
}

/// Colours that change across a fill, and ride it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Gradient {
    pub shape: GradientShape,
    /// `[a, b, c, d, e, f]`, as in SVG: takes the gradient's own space to the canvas.
    #[schemars(with = "[f64; 6]")]
    pub transform: DAffine2,
    /// `[offset, colour]`, with offsets rising from 0 to 1. The end colours carry on beyond the ends.
    pub stops: Vec<(f64, Color)>,
}

/// How the offset varies over a gradient's own space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum GradientShape {
    /// The offset is x.
    Linear,
    /// The offset is 0 at the focus, which lies inside the unit circle, and 1 on that circle.
    Radial {
        #[schemars(with = "[f64; 2]")]
        focus: DVec2,
    },
}

impl Gradient {
    /// How near the unit circle a focus may lie.
    pub const FARTHEST_FOCUS: f64 = 0.99;

    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless(self.transform.is_finite(), "transform", "must be finite")?;
        if let GradientShape::Radial { focus } = self.shape {
            let inside = focus.length() <= Self::FARTHEST_FOCUS + 1e-9;
            Invalid::unless(inside, "shape.radial.focus", "must lie within 0.99 of the centre")?;
        }
        Invalid::outside(1..=1024, "stops", self.stops.len())
            .map_err(|_| Invalid::new("stops", "needs from 1 to 1024 stops"))?;
        Invalid::in_each("stops", &self.stops, |stop| Invalid::outside(0.0..=1.0, "[0]", stop.0))?;
        Invalid::unless(self.stops.is_sorted_by(|a, b| a.0 <= b.0), "stops", "the offsets must rise")
    }
}

impl Paint {
    /// The paint of a fill that `transform` has moved.
    pub fn transformed(&self, transform: impl FnOnce() -> DAffine2) -> Self {
        match self {
            Self::Flat(_) => self.clone(),
            Self::Gradient(gradient) => {
                let transform = transform() * gradient.transform;
                Self::Gradient(Arc::new(Gradient { transform, ..Gradient::clone(gradient) }))
            }
        }
    }
}

impl Fill {
    pub(crate) fn check(&self) -> Result<(), Invalid> {
        Invalid::unless(!self.contours.is_empty(), "contours", "needs an outline")?;
        Invalid::in_each("contours", self.contours.iter(), |contour| {
            Invalid::unless(contour.len() >= 3, "", "a contour needs at least three points")?;
            Invalid::in_each("", contour, |&point| Invalid::bad_point("", point))
        })?;
        match &self.paint {
            Paint::Flat(_) => Ok(()),
            Paint::Gradient(gradient) => gradient.check().map_err(|error| error.within("gradient")),
        }
    }
}
