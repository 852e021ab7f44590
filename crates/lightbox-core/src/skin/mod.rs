//! Ties marks to bones, and moves them with those bones.

mod bind;
mod lbs;
mod pieces;
mod refine;

pub use bind::DistanceField;
pub(crate) use bind::LEAST_AREA;
pub use lbs::{blended_transform, moved, posed};
pub(crate) use pieces::{fill_piece, stroke_piece};
pub(crate) use refine::subdivided;
