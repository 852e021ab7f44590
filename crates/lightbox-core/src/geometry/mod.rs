//! Plane geometry in f64. Units are pixels with y down; angles are degrees, clockwise on screen.

mod angle;
mod assign;
pub mod contour;
mod grid;
mod index;
mod mean_value;
mod rect;
mod segment;
mod stretch;
mod trace;
mod triangles;

pub use angle::{degrees_between, degrees_of, nearest_turn, turn, turn_between};
pub(crate) use assign::{assign, assign_near};
pub(crate) use grid::Grid;
pub use index::SegmentIndex;
pub use mean_value::mean_value_shares;
pub use rect::Rect;
pub use segment::{Nearest, Segment, nearest_on};
pub use stretch::Stretch;
pub(crate) use trace::{simplified, trace};
pub use triangles::Triangles;

/// Exactly `from` at 0, and wherever `from` equals `to`.
pub fn lerp(from: f64, to: f64, t: f64) -> f64 {
    from + (to - from) * t
}

/// The length of the straight steps from each point to the next.
pub fn length_through(points: &[glam::DVec2]) -> f64 {
    points.array_windows().map(|[from, to]| from.distance(*to)).sum()
}

/// Rises smoothly from 0 at 0 to 1 at 1, and is level beyond.
pub fn smoothstep(t: f64) -> f64 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
