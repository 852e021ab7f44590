use glam::{DAffine2, DVec2, UVec2, Vec2};

use lightbox_core::geometry::Rect;

/// The most pixels along one side of a picture, and in all of it.
const LONGEST_SIDE: f64 = 32_768.0;
const MOST_PIXELS: f64 = (1 << 29) as f64;

/// Which part of the canvas a picture shows. It never touches the document.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// From canvas to picture: a move, turn, mirror and even scale.
    pub transform: DAffine2,
    pub size: UVec2,
    /// Whether colours come multiplied by their alpha, as a window wants them.
    pub premultiplied: bool,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "a scale of {scale} gives a picture of {} x {} px; it must be at least 1 px and at most {LONGEST_SIDE} px a side, \
     and at most {MOST_PIXELS} px in all",
    size.x, size.y
)]
pub struct ViewError {
    scale: f64,
    size: DVec2,
}

impl View {
    /// The whole of a canvas of `size`, `scale` times as large.
    pub fn whole(size: UVec2, scale: f64) -> Result<Self, ViewError> {
        let size = (size.as_dvec2() * scale).round();
        if size.cmpge(DVec2::ONE).all()
            && size.max_element() <= LONGEST_SIDE
            && size.x * size.y <= MOST_PIXELS
        {
            Ok(Self {
                transform: DAffine2::from_scale(DVec2::splat(scale)),
                size: size.as_uvec2(),
                premultiplied: false,
            })
        } else {
            Err(ViewError { scale, size })
        }
    }

    /// The same view of what a camera sees. `lens` takes the canvas to the camera's picture.
    pub fn through(self, lens: Option<DAffine2>) -> Self {
        lens.map_or(self, |lens| Self { transform: self.transform * lens, ..self })
    }

    /// Picture pixels to a canvas pixel.
    pub fn scale(&self) -> f64 {
        self.transform.matrix2.x_axis.length()
    }

    /// The part of this picture of `size` that starts at `corner`.
    pub(crate) fn part(&self, corner: UVec2, size: UVec2) -> Self {
        Self { transform: DAffine2::from_translation(-corner.as_dvec2()) * self.transform, size, ..*self }
    }

    /// The box in the picture that holds all that is painted for `bounds`, which is on the canvas.
    #[inline]
    pub(crate) fn reach(&self, bounds: Rect, fringe: f64) -> Rect {
        bounds.transformed(&self.transform).grown(fringe)
    }
}

/// What a view does to the turn and width of a control point.
#[derive(Clone, Copy)]
pub(crate) struct Lens {
    x_axis: Vec2,
    y_axis: Vec2,
    /// Negative for a mirrored view.
    pub scale: f32,
}

impl Lens {
    pub fn new(view: &View) -> Self {
        let (matrix, scale) = (view.transform.matrix2, view.scale());
        Self {
            x_axis: (matrix.x_axis / scale).as_vec2(),
            y_axis: (matrix.y_axis / scale).as_vec2(),
            scale: scale.copysign(matrix.determinant()) as f32,
        }
    }

    #[inline(always)]
    pub fn turn(&self, turn: Vec2) -> Vec2 {
        self.x_axis * turn.x + self.y_axis * turn.y
    }
}
