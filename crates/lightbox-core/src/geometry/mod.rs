//! Plane geometry in f64. Units are pixels with y down; angles are degrees, clockwise on screen.

mod angle;
pub mod contour;
mod rect;
mod segment;
mod stretch;

pub use angle::{degrees_of, turn};
pub use rect::Rect;
pub use segment::{Nearest, Segment, nearest_on};
pub use stretch::Stretch;

/// Exactly `from` at 0, and wherever `from` equals `to`.
pub fn lerp(from: f64, to: f64, t: f64) -> f64 {
    from + (to - from) * t
}
