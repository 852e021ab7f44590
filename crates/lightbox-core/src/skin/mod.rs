//! Ties marks to bones, and moves them with those bones.

mod balance;
mod beneath;
mod bind;
mod blur;
mod lbs;
mod pieces;
mod refine;
mod unpose;
mod volume;

pub(crate) use balance::{Balance, Lever};
pub use beneath::Beneath;
pub(crate) use beneath::row_inside;
pub(crate) use bind::WeightField;
pub(crate) use blur::Blur;
pub use lbs::{blended_transform, moved, posed};
pub(crate) use pieces::{fill_piece, stroke_piece};
pub(crate) use refine::{refined, resampled_stroke, segment_ends, subdivided};
pub(crate) use unpose::{LEAST_AREA, unposed};
