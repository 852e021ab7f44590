use glam::{DAffine2, DMat2, DVec2};

use super::value_at;
use crate::Document;
use crate::document::{Channel, CurveId};
use crate::geometry::turn;

/// What part of the canvas a render or an export shows. It moves on every frame, whatever the step.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Camera {
    /// From the middle of the canvas to the middle of the picture.
    pub pan: DVec2,
    pub zoom: f64,
    /// Degrees that the camera is turned clockwise.
    pub roll: f64,
}

impl Camera {
    /// Nothing if the document has no camera key.
    pub fn at(document: &Document, frame: u32) -> Option<Self> {
        document.pose_track.curves_of(None).next()?;
        Some(Self::of(
            Channel::CAMERA.map(|channel| value_at(&document.pose_track, &CurveId::camera(channel), frame)),
        ))
    }

    /// In the order of `Channel::CAMERA`.
    pub fn of([x, y, zoom, roll]: [f64; 4]) -> Self {
        Self { pan: DVec2::new(x, y), zoom, roll }
    }

    pub fn values(&self) -> [f64; 4] {
        [self.pan.x, self.pan.y, self.zoom, self.roll]
    }

    /// From a canvas of `size` to the picture, which has that size too.
    pub fn transform(&self, size: glam::UVec2) -> DAffine2 {
        let (middle, heading) = (size.as_dvec2() / 2.0, turn(-self.roll) * self.zoom);
        let matrix = DMat2::from_cols(heading, heading.perp());
        DAffine2::from_mat2_translation(matrix, middle - matrix * (middle + self.pan))
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::of(Channel::CAMERA.map(Channel::rest))
    }
}

impl Document {
    /// From the canvas to the camera's picture at a frame. Nothing if there is no camera.
    pub fn lens(&self, frame: u32) -> Option<DAffine2> {
        Camera::at(self, frame).map(|camera| camera.transform(self.canvas.size()))
    }
}
