//! How the canvas lies in the window. Screen coordinates are physical pixels within the canvas area.

use glam::{DAffine2, DMat2, DVec2, UVec2};
use lightbox_core::geometry::turn;
use lightbox_render::View;

const ZOOMS: (f64, f64) = (1.0 / 64.0, 64.0);
/// The gap round a fitted canvas, in points.
const MARGIN: f64 = 24.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    size: UVec2,
    /// Physical pixels to a point of the interface.
    pub pixels_per_point: f64,
    /// The camera that the canvas is seen through, if any.
    pub lens: Option<DAffine2>,
    /// The place on the canvas that lies in the middle.
    center: DVec2,
    zoom: f64,
    degrees: f64,
    mirrored: bool,
    /// Whether the canvas keeps fitting the area, as it does until the user moves the view.
    fitted: bool,
    /// Puts off fitting, so that the art stays under the pen.
    pub is_held: bool,
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            size: UVec2::ONE,
            pixels_per_point: 1.0,
            lens: None,
            center: DVec2::ZERO,
            zoom: 1.0,
            degrees: 0.0,
            mirrored: false,
            fitted: true,
            is_held: false,
        }
    }
}

impl Viewport {
    /// Takes the size of the area and of the canvas.
    pub fn lay_out(&mut self, size: UVec2, canvas: UVec2) {
        self.size = size.max(UVec2::ONE);
        if self.fitted && !self.is_held {
            let room = (self.size.as_dvec2() - 2.0 * MARGIN * self.pixels_per_point).max(DVec2::ONE);
            self.zoom = (room / canvas.as_dvec2()).min_element().clamp(ZOOMS.0, ZOOMS.1);
            self.center = canvas.as_dvec2() / 2.0;
        }
    }

    pub fn view(&self) -> View {
        View { transform: self.to_screen(), size: self.size, premultiplied: true }
    }

    pub fn to_screen(&self) -> DAffine2 {
        self.lens.map_or(self.page_to_screen(), |lens| self.page_to_screen() * lens)
    }

    /// From the picture that an export would give.
    pub fn page_to_screen(&self) -> DAffine2 {
        let (heading, side) = (turn(self.degrees) * self.zoom, if self.mirrored { -1.0 } else { 1.0 });
        let matrix = DMat2::from_cols(heading * side, heading.perp());
        // On whole pixels, a view at 100% shows exactly the pixels of an export.
        DAffine2::from_mat2_translation(matrix, (self.middle() - matrix * self.center).round())
    }

    pub fn to_canvas(&self, screen: DVec2) -> DVec2 {
        self.to_screen().inverse().transform_point2(screen)
    }

    /// The length on the canvas of so many points of the interface.
    pub fn canvas_length(&self, points: f64) -> f64 {
        points * self.pixels_per_point
            / self.zoom
            / self.lens.map_or(1.0, |lens| lens.matrix2.x_axis.length())
    }

    pub fn middle(&self) -> DVec2 {
        self.size.as_dvec2() / 2.0
    }

    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    pub fn degrees(&self) -> f64 {
        self.degrees
    }

    pub fn is_mirrored(&self) -> bool {
        self.mirrored
    }

    /// Stands the canvas upright and fits it, at the next `lay_out`.
    pub fn fit(&mut self) {
        (self.fitted, self.is_held, self.degrees) = (true, false, 0.0);
    }

    /// Makes up for a move of the area's middle. A view that is fitted stays so.
    pub fn shift(&mut self, screen: DVec2) {
        self.center -= self.page_to_screen().matrix2.inverse() * screen;
    }

    pub fn pan(&mut self, screen: DVec2) {
        self.shift(screen);
        self.fitted = false;
    }

    /// Zooms by `factor`, keeping what lies at `screen` there.
    pub fn zoom_about(&mut self, screen: DVec2, factor: f64) {
        self.pan(self.middle() - screen);
        self.zoom = (self.zoom * factor).clamp(ZOOMS.0, ZOOMS.1);
        self.pan(screen - self.middle());
    }

    pub fn actual_size(&mut self) {
        (self.zoom, self.fitted) = (1.0, false);
    }

    /// Turns the view clockwise about its middle.
    pub fn turn_to(&mut self, degrees: f64) {
        (self.degrees, self.fitted) = ((degrees + 180.0).rem_euclid(360.0) - 180.0, false);
    }

    /// Flips the view left to right on the screen.
    pub fn mirror(&mut self) {
        (self.mirrored, self.degrees) = (!self.mirrored, 0.0 - self.degrees);
    }
}
