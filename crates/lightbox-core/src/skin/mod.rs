//! Ties marks to bones, and moves them with those bones.

mod balance;
mod beneath;
mod bind;
mod blur;
mod crook;
mod fixes;
mod lattice;
mod lbs;
mod parts;
mod pieces;
mod posing;
mod refine;
mod severed;
mod unpose;
mod volume;

pub(crate) use balance::{Balance, Lever};
pub use beneath::Beneath;
pub(crate) use beneath::row_inside;
pub(crate) use bind::WeightField;
pub(crate) use blur::Blur;
pub(crate) use fixes::{summed_shifts, tinted};
pub use lbs::{blended_transform, moved, posed};
pub(crate) use parts::{LAP, SAME_PLACE, Split};
pub(crate) use pieces::{fill_piece, stroke_piece};
pub use posing::Posing;
pub(crate) use posing::{BENDING_STEP, LIFT};
pub(crate) use refine::{refined, resampled_stroke, segment_ends, subdivided};
pub(crate) use severed::Severed;
pub(crate) use unpose::{LEAST_AREA, unposed};
